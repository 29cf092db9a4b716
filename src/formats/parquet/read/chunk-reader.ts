// Reads one leaf of one row group, a stretch of rows at a time, holding only the pages that the stretch lies in.
import { type Allocator, Arena } from '../../../memory';
import { copy, inputAddress, zeroed } from '../../../memory/addresses';
import { kernel } from '../../../memory/kernel';
import type { DataType } from '../../../types';
import { ConstantVector, DictionaryVector, type EncodedVector } from '../../../vectors';
import { builderOf } from '../../../vectors/builder';
import { damaged } from '../../columnar/errors';
import { Holdings } from '../../columnar/holdings';
import { spreadInt32s, spreadVector } from '../../columnar/nulls';
import type { Chunk } from '../metadata/footer';
import type { LeafNode } from '../metadata/schema';
import type { PageHeader } from '../metadata/structures';
import { countLevel, DataPage, type EntryLevels, type PageEntries } from './data-page';
import { decoderOf, type StoredValues } from './encodings';
import type { Leaf, LeafVector } from './leaves';
import { contradictoryLevels, nullsOf } from './levels';
import type { ChunkPages } from './pages';

/** Entries that are passed over are decoded this many at a time. */
const SKIPPED_ENTRIES = 8192;

export interface LeafRows extends EntryLevels {
  /** A value, which may be NULL, for each entry that does not stand for an empty list above the leaf. */
  values(): EncodedVector;
}

export class ChunkReader {
  private page: DataPage | undefined;
  /** The memory of the pages that the last stretch lies in. The last is that of `page`. */
  private readonly held: Holdings[] = [];
  private readonly dictionaryMemory: Holdings;
  /** The dictionary's entries, and the same followed by a NULL. */
  private dictionary: { readonly entries: LeafVector; readonly withNull: LeafVector } | undefined;
  /** How many entries the pages after `page` have. */
  private entriesLeft: number;
  private nextRow = 0;

  constructor(
    private readonly node: LeafNode,
    private readonly leaf: Leaf,
    private readonly chunk: Chunk,
    private readonly rowCount: number,
    private readonly pages: ChunkPages,
    private readonly memory: Allocator,
  ) {
    this.entriesLeft = chunk.valueCount;
    this.dictionaryMemory = new Holdings(memory);
  }

  /** Stretches are read in rising order, and each is valid until the next is read. */
  read(start: number, end: number, allocator: Allocator): LeafRows {
    this.releasePassedPages();
    if (start > this.nextRow) this.skip(start - this.nextRow);
    const parts: PageEntries[] = [];
    this.advance(end - start, false, (page, entries) => parts.push(page.read(entries, allocator)));
    this.nextRow = end;
    if (end === this.rowCount && (this.page?.left || this.entriesLeft > 0)) {
      throw damaged(`the column ${this.node.name} has more rows than the footer says`);
    }
    const joinLevels = (kind: keyof EntryLevels): Uint8Array | null =>
      parts[0][kind] &&
      joined(
        parts.map((part) => part[kind] as Uint8Array),
        (length) => allocator.bytes(length),
      );
    const levels = { repetitions: joinLevels('repetitions'), definitions: joinLevels('definitions') };
    const values = parts.map((part) => part.values).filter(({ length }) => length > 0);
    return { ...levels, values: () => this.vectorOf(values, nullsOf(levels, this.node.levels, allocator), allocator) };
  }

  close(): void {
    for (const memory of [...this.held.splice(0), this.dictionaryMemory]) memory.release();
  }

  private skip(rows: number): void {
    const scratch = new Arena(this.memory);
    try {
      this.advance(rows, true, (page, entries) => {
        this.releasePassedPages();
        // What is left of a page need not be decoded, since nothing after it depends on it.
        if (entries === page.left) page.left = 0;
        else
          for (let left = entries; left > 0; left -= SKIPPED_ENTRIES)
            page.read(Math.min(left, SKIPPED_ENTRIES), scratch.reset());
      });
    } finally {
      scratch.release();
    }
  }

  /** Has `consume` take the entries of so many rows, page by page. Only the next row's start shows that a list has ended. */
  private advance(rows: number, isSkipping: boolean, consume: (page: DataPage, entries: number) => void): void {
    const mayGoOn = (): boolean => this.node.levels.repetition > 0 && this.entriesLeft > 0;
    for (let left = rows; left > 0 || this.page?.left || mayGoOn(); ) {
      if (!this.page?.left) {
        left -= this.turnPage(isSkipping ? left : 0);
        continue;
      }
      const entries = this.page.entriesOf(left);
      if (entries === 0) return;
      left -= this.page.rowsIn(entries);
      consume(this.page, entries);
    }
  }

  /** Takes in the next page, unless it is known to have no more than `unwantedRows`. Gives how many rows it passed over. */
  private turnPage(unwantedRows: number): number {
    const { pages, node } = this;
    if (this.entriesLeft === 0) throw damaged(`the column ${node.name} has fewer rows than the footer says`);
    const header = pages.readHeader();
    if (header.type === 'DICTIONARY_PAGE') {
      this.readDictionary(header);
      return 0;
    }
    const entries = header.type === 'INDEX_PAGE' ? 0 : ((header.dataV2 ?? header.data)?.valueCount ?? -1);
    if (entries < 0 || entries > this.entriesLeft) throw damaged('the header of a page is damaged');
    const isFirst = this.entriesLeft === this.chunk.valueCount;
    this.entriesLeft -= entries;
    const rows = node.levels.repetition === 0 || entries === 0 ? entries : Number.POSITIVE_INFINITY;
    if (rows <= unwantedRows) {
      pages.skipBody(header);
      return rows;
    }
    const memory = new Holdings(this.memory);
    this.held.push(memory);
    this.page = new DataPage(node, header, pages.readBody(header, memory), memory);
    if (isFirst && !this.page.isAtRow) throw damaged(`the column ${node.name} starts in the middle of a row`);
    return 0;
  }

  private releasePassedPages(): void {
    for (const memory of this.held.splice(0, this.held.length - 1)) memory.release();
  }

  private readDictionary(header: PageHeader): void {
    const memory = this.dictionaryMemory;
    const count = header.dictionary?.valueCount ?? -1;
    if (this.dictionary || count < 0 || count > 8 * header.uncompressedBytes)
      throw damaged('the header of a dictionary is damaged');
    const page = { element: this.node.element, bytes: this.pages.readBody(header, memory), maxCount: count, memory };
    const entries = this.leaf.decode(decoderOf('PLAIN', page)(count, memory), memory);
    const lastIsNull = (): Uint8Array => zeroed(memory.bytes(count + 1)).fill(1, count);
    let withNull: LeafVector | undefined;
    this.dictionary = {
      entries,
      get withNull(): LeafVector {
        withNull ??= spreadVector(entries, lastIsNull(), memory);
        return withNull;
      },
    };
  }

  /** `parts` are the values of some pages. They stay codes unless the writer gave its dictionary up among those pages. */
  private vectorOf(
    parts: readonly PageEntries['values'][],
    nulls: Uint8Array | null,
    allocator: Allocator,
  ): EncodedVector {
    const { type } = this.leaf;
    if (nulls && countLevel(nulls, 0) !== totalLength(parts)) throw contradictoryLevels();
    if (parts.length === 0) return new ConstantVector(type, null, nulls?.length ?? 0, allocator);
    if (parts.every((part) => part instanceof Int32Array)) {
      return this.coded(
        joined(parts, (length) => allocator.int32s(length)),
        nulls,
        allocator,
      );
    }
    const decode = (part: StoredValues | Int32Array): LeafVector =>
      part instanceof Int32Array
        ? (this.coded(part, null, allocator).flat() as LeafVector)
        : this.leaf.decode(part, allocator);
    const values = concatenated(type, parts.map(decode), allocator);
    return nulls ? spreadVector(values, nulls, allocator) : values;
  }

  private coded(codes: Int32Array, nulls: Uint8Array | null, allocator: Allocator): DictionaryVector {
    const { dictionary } = this;
    if (!dictionary || !kernel.areCodesBelow(inputAddress(codes), codes.length, dictionary.entries.length)) {
      throw damaged(`the column ${this.node.name} has a code that is not in its dictionary`);
    }
    if (!nulls) return new DictionaryVector(dictionary.entries, codes, allocator);
    return new DictionaryVector(
      dictionary.withNull,
      spreadInt32s(codes, nulls, dictionary.entries.length, allocator),
      allocator,
    );
  }
}

const totalLength = (parts: readonly { readonly length: number }[]): number =>
  parts.reduce((sum, { length }) => sum + length, 0);

function joined<T extends Uint8Array | Int32Array>(parts: readonly T[], allocate: (length: number) => T): T {
  if (parts.length === 1) return parts[0];
  const whole = allocate(totalLength(parts));
  let length = 0;
  for (const part of parts) {
    copy(part, whole, length);
    length += part.length;
  }
  return whole;
}

function concatenated(type: DataType, parts: readonly LeafVector[], allocator: Allocator): LeafVector {
  if (parts.length === 1) return parts[0];
  const builder = builderOf(type, allocator);
  builder.reserve(
    totalLength(parts),
    parts.reduce((sum, part) => sum + part.byteSize(), 0),
  );
  for (const part of parts) builder.append(part);
  return builder.vector() as LeafVector;
}
