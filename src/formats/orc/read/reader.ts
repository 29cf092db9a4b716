import type { ByteRange } from '../../../storage';
import { BIGINT, structOf } from '../../../types';
import type { StructVector } from '../../../vectors';
import type { Batch, Flow } from '../../../vectors/batch';
import { batchRowsFor } from '../../columnar/batch-size';
import { readingFile } from '../../columnar/errors';
import type { ColumnBounds, FileReader, ReadRequest } from '../../format';
import type { OrcSpec } from '../../spec';
import type { FileColumn } from '../schema';
import { allFilled, type ColumnReader } from './column';
import { constantReader, findChild, positionalLevelsOf, type ReaderFactory, readerFor } from './evolution';
import type { OrcFile } from './file';
import { StructReader } from './nested';
import { rangesOfOrcSplits } from './ranges';
import { type Split, strideOf } from './splits';
import { bytesPerRow, isComparable, rulesOut } from './statistics';
import { Stripe } from './stripe';

interface Filter {
  readonly column: FileColumn;
  readonly bounds: ColumnBounds;
}

/** A thread stays in a stripe from one split to the next, so it loads the dictionaries and the index only once. */
interface OpenStripe {
  readonly index: number;
  readonly stripe: Stripe;
  readonly root: ColumnReader;
  readonly stride: number;
  /** The row after the last that was read. */
  nextRow: number;
}

export class OrcReader implements FileReader {
  private readonly factories: ReaderFactory[] = [];
  private readonly columns: FileColumn[] = [];
  private readonly filters: Filter[] = [];
  private readonly batchRows: number;
  private stripeStatistics: Uint8Array[][] | undefined = undefined;
  private current: OpenStripe | undefined = undefined;

  constructor(
    private readonly request: ReadRequest<OrcSpec, readonly Split[]>,
    private readonly file: OrcFile,
  ) {
    const rowBytes = this.reading(() => this.matchColumns());
    this.batchRows = batchRowsFor(request, rowBytes);
  }

  *read(split: number): Flow {
    const batches = this.batchesOf((this.request.shared as readonly Split[])[split]);
    for (let next = this.reading(() => batches.next()); !next.done; next = this.reading(() => batches.next())) {
      yield next.value;
    }
  }

  ranges(): Promise<ByteRange[][]> {
    const { source, shared = [] } = this.request;
    return rangesOfOrcSplits(this.file, source, shared, this.columns, (stripe) => this.rulesOutStripe(stripe));
  }

  close(): void {}

  private reading<T>(action: () => T): T {
    return readingFile(this.file.name, 'ORC', action);
  }

  /** Gives about how many bytes a row of the wanted columns takes. */
  private matchColumns(): number {
    const { request, file } = this;
    const levels = positionalLevelsOf(file.root, request.file.format.positionalLevels);
    let rowBytes = 0;
    for (const wanted of request.columns) {
      if (wanted.kind === 'offset') {
        this.factories.push(({ location }) => constantReader(BIGINT, location.offset));
        continue;
      }
      const column = findChild(file.root, wanted.name, levels > 0 ? wanted.index : undefined);
      this.factories.push(readerFor(column, wanted, levels - 1));
      if (!column) continue;
      this.columns.push(column);
      rowBytes += bytesPerRow(file, column);
      if (!isComparable(column, wanted.type)) continue;
      for (const bounds of request.bounds) if (bounds.index === wanted.index) this.filters.push({ column, bounds });
    }
    return rowBytes;
  }

  private *batchesOf(split: Split): Generator<Batch> {
    if (this.rulesOutStripe(split.stripe)) {
      if (split.start === 0) this.request.noteSkipped?.('stripes');
      return;
    }
    const current = this.open(split.stripe);
    const { root, stride } = current;
    const { arena } = this.request;
    for (let start = split.start; start < split.end; ) {
      // A batch is some whole row groups, or a part of one.
      const groupsEnd = this.endOfWantedGroups(current, start, split.end);
      if (groupsEnd === start) {
        this.request.noteSkipped?.('rowGroups');
        start += stride;
        continue;
      }
      if (root.isIndexed) root.startGroup(start / stride, start === current.nextRow);
      else this.passOver(root, start - current.nextRow);
      while (start < groupsEnd) {
        const count = Math.min(this.batchRows, groupsEnd - start);
        start += count;
        current.nextRow = start;
        yield (root.next(allFilled(count), arena.reset())() as StructVector).fields;
      }
    }
  }

  private passOver(root: ColumnReader, rows: number): void {
    root.next(allFilled(rows), this.request.arena);
  }

  private endOfWantedGroups({ stripe, stride }: OpenStripe, start: number, limit: number): number {
    const groups = Math.max(1, Math.floor(this.batchRows / stride));
    let end = start;
    while (end < Math.min(limit, start + groups * stride) && !this.rulesOutGroup(stripe, end / stride)) end += stride;
    return Math.min(end, limit);
  }

  private rulesOutStripe(index: number): boolean {
    return this.filters.some(({ column, bounds }) => {
      if (rulesOut(this.file, column, this.file.statistics[column.id], bounds)) return true;
      if (this.file.stripes.length === 1) return false;
      this.stripeStatistics ??= this.file.stripeStatistics();
      return rulesOut(this.file, column, this.stripeStatistics.at(index)?.[column.id], bounds);
    });
  }

  private rulesOutGroup(stripe: Stripe, group: number): boolean {
    return this.filters.some(
      ({ column, bounds }) =>
        stripe.isIndexed(column.id) && rulesOut(this.file, column, stripe.statisticsOf(column.id, group), bounds),
    );
  }

  private open(index: number): OpenStripe {
    if (this.current?.index === index) return this.current;
    const { file, request } = this;
    request.memory.release();
    const location = file.stripes[index];
    const stripe = new Stripe(file, location, request.memory);
    const columns = this.factories.map((open) => open(stripe));
    const root = new StructReader(stripe, file.root, structOf([]), columns);
    this.current = { index, stripe, root, stride: strideOf(file, location), nextRow: 0 };
    return this.current;
  }
}
