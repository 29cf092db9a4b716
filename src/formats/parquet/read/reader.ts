import type { ByteRange } from '../../../storage';
import { BIGINT, sameType } from '../../../types';
import { ConstantVector } from '../../../vectors';
import { type Flow, settled } from '../../../vectors/batch';
import type { Decompressor } from '../../codecs';
import { batchRowsFor } from '../../columnar/batch-size';
import { onlyWidens } from '../../columnar/conversion';
import { readingFile } from '../../columnar/errors';
import type { FileReader, ReadRequest } from '../../format';
import type { FieldColumn, ParquetSpec } from '../../spec';
import { type Chunk, chunkOf, type Footer, startOf } from '../metadata/footer';
import type { LeafNode } from '../metadata/schema';
import type { Compression, RowGroup } from '../metadata/structures';
import { ChunkReader, type LeafRows } from './chunk-reader';
import { type Clock, clockOf } from './clock';
import { type Column, ColumnMatcher, lazyBatch, nullColumn, type Stretch } from './columns';
import { loadDecompressor } from './decompression';
import { type Leaf, leafOf } from './leaves';
import { ChunkPages } from './pages';
import { rangesOfGroup } from './ranges';
import { intersection, type LeafFilter, mayPass, passingPages, type RowRange } from './skipping';
import { holdsOnlyNulls } from './summary';

/** Gives batches whose columns are lazy: a page is fetched and decoded only when a row of it is asked for. */
export class ParquetReader implements FileReader {
  private readonly clock: Clock;
  private readonly matcher: ColumnMatcher;
  private readonly columns: readonly Column[];
  private readonly filters: LeafFilter[] = [];
  private readonly codecs = new Map<Compression, Decompressor | undefined>();

  // Of the row group that is being read.
  private group!: RowGroup;
  private chunks = new Map<LeafNode, Chunk>();
  private readonly readers = new Map<LeafNode, ChunkReader>();

  constructor(
    private readonly request: ReadRequest<ParquetSpec>,
    private readonly footer: Footer,
  ) {
    const { byPosition = false, areInt96sInstants } = request.file.format;
    this.clock = clockOf(footer, areInt96sInstants);
    this.matcher = new ColumnMatcher(this.clock, byPosition);
    this.columns = this.reading(() =>
      request.columns.map((wanted) => (wanted.kind === 'field' ? this.match(wanted) : this.offsets)),
    );
  }

  *read(split: number): Flow {
    const { request, codecs } = this;
    this.close();
    this.group = this.footer.rowGroups[split];
    if (this.group.rowCount === 0) return;
    this.chunks = this.reading(
      () => new Map([...this.matcher.leaves.keys()].map((node) => [node, chunkOf(this.group, node)])),
    );
    const ranges = this.reading(() => this.candidateRows());
    if (ranges.length === 0) {
      request.noteSkipped?.('rowGroups');
      return;
    }
    for (const { compression } of this.chunks.values()) {
      if (!codecs.has(compression)) codecs.set(compression, yield* settled(loadDecompressor(compression)));
    }
    const batchRows = this.batchRows();
    for (const [first, last] of ranges) {
      for (let start = first; start < last; start += batchRows) {
        const end = Math.min(start + batchRows, last);
        request.arena.reset();
        yield lazyBatch(this.columns, this.stretch(start, end), end - start);
      }
    }
  }

  ranges(): ByteRange[][] {
    const leaves = [...this.matcher.leaves.keys()];
    return this.footer.rowGroups.map((group) => rangesOfGroup(group, leaves, this.filters, this.request.arena.reset()));
  }

  close(): void {
    for (const reader of this.readers.values()) reader.close();
    this.readers.clear();
  }

  private readonly reading = <T>(action: () => T): T => readingFile(this.request.file.name, 'Parquet', action);

  /** Every row has the offset of its row group. */
  private readonly offsets: Column = ({ allocator }, count) => {
    const first = this.group.chunks.at(0)?.().metadata;
    return new ConstantVector(BIGINT, first ? startOf(first) : 0, count, allocator);
  };

  private match({ name, index, type }: FieldColumn): Column {
    const { footer, matcher } = this;
    const node = matcher.find(footer.columns, name, index);
    if (!node) return nullColumn(type);
    const column = matcher.match(node, type);
    if (!column && holdsOnlyNulls(footer, node)) return nullColumn(type);
    if (!column) throw matcher.mismatch(node, type);
    if (node.kind !== 'leaf' || !matcher.leaves.has(node)) return column;
    const leaf = leafOf(node.element, this.clock);
    // Before Arrow 4, which changed its name, the C++ library put negative decimals in the wrong order.
    const isMisordered = leaf.type.kind === 'decimal' && footer.createdBy?.startsWith('parquet-cpp version');
    if (!isMisordered && (sameType(leaf.type, type) || onlyWidens(leaf.type, type))) {
      for (const bounds of this.request.bounds) if (bounds.index === index) this.filters.push({ node, leaf, bounds });
    }
    return column;
  }

  private candidateRows(): RowRange[] {
    const { source, arena } = this.request;
    const { filters } = this;
    if (!filters.every((filter) => mayPass(filter, this.chunkOf(filter.node), arena.reset()))) return [];
    const passing = filters.map((filter) => passingPages(filter, this.chunkOf(filter.node), source, arena.reset()));
    return passing.reduce(intersection, [[0, this.group.rowCount]]);
  }

  private batchRows(): number {
    const bytes = [...this.chunks.values()].reduce(
      (sum, chunk) => sum + chunk.uncompressedBytes + 8 * chunk.valueCount,
      0,
    );
    return batchRowsFor(this.request, bytes / this.group.rowCount);
  }

  private stretch(start: number, end: number): Stretch {
    const { arena } = this.request;
    const done = new Map<LeafNode, LeafRows>();
    const cost = (node: LeafNode): number => (done.has(node) ? 0 : this.chunkOf(node).uncompressedBytes);
    return {
      allocator: arena,
      reading: this.reading,
      cheapest: (nodes) => nodes.reduce((best, node) => (cost(node) < cost(best) ? node : best)),
      read: (node) => {
        if (!done.has(node)) done.set(node, this.readerOf(node).read(start, end, arena));
        return done.get(node) as LeafRows;
      },
    };
  }

  private readerOf(node: LeafNode): ChunkReader {
    if (!this.readers.has(node)) {
      const { source, memory, file } = this.request;
      const chunk = this.chunkOf(node);
      const verifiesChecksums = !file.format.ignoresChecksums;
      const pages = new ChunkPages(
        { file: source, verifiesChecksums, memory },
        chunk,
        this.codecs.get(chunk.compression),
      );
      const leaf = this.matcher.leaves.get(node) as Leaf;
      this.readers.set(node, new ChunkReader(node, leaf, chunk, this.group.rowCount, pages, memory));
    }
    return this.readers.get(node) as ChunkReader;
  }

  private chunkOf(node: LeafNode): Chunk {
    return this.chunks.get(node) as Chunk;
  }
}
