// Where an RCFile's row groups lie, and what their keys say.
import { LIMITS } from '../../errors/limits';
import type { OpenFile } from '../../storage';
import { damaged } from '../columnar/errors';
import { COLUMN_COUNT, checkSync, type Header, readHeader, SYNC_BYTES, SYNC_ESCAPE } from '../hadoop/container';
import { FileInput, type Reading } from '../hadoop/input';
import { Cursor } from '../hadoop/writables';

export const FORMAT = 'RCFile';

export interface Layout {
  readonly header: Header;
  readonly columnCount: number;
  /** A split is the row groups from one of these offsets to the next. */
  readonly splitStarts: readonly number[];
}

/** A file has no index, but each group says how long it is, so they are found by hopping from one to the next. */
export function* readLayout(source: OpenFile, splitBytes: number): Reading<Layout> {
  const input = new FileInput(source, 0);
  const header = yield* readHeader(input);
  const columnCount = Number(header.metadata.get(COLUMN_COUNT));
  if (!Number.isInteger(columnCount) || columnCount < 0 || columnCount > LIMITS.columns) {
    throw damaged('its header lacks a count of columns');
  }
  const splitStarts: number[] = [];
  for (let nextSplit = 0; !input.isAtEnd; ) {
    if (input.offset >= nextSplit) {
      splitStarts.push(input.offset);
      nextSplit = input.offset + splitBytes;
    }
    const { storedKeyBytes, columnBytes } = yield* readGroupLengths(input, header);
    input.seek(input.offset + storedKeyBytes + columnBytes);
  }
  return { header, columnCount, splitStarts };
}

export interface GroupLengths {
  readonly keyBytes: number;
  readonly storedKeyBytes: number;
  /** Of all the columns, as they are stored. */
  readonly columnBytes: number;
}

export function* readGroupLengths(input: FileInput, header: Header): Reading<GroupLengths> {
  yield* input.fill(4 + SYNC_BYTES + 12);
  let total = input.int();
  if (total === SYNC_ESCAPE) {
    checkSync(input, header);
    total = input.int();
  }
  const [keyBytes, storedKeyBytes] = [input.int(), input.int()];
  // The total counts the key as it is unpacked, and the columns as they are stored.
  const columnBytes = total - keyBytes;
  for (const length of [storedKeyBytes, columnBytes, storedKeyBytes + columnBytes])
    input.checkLength(length, 'a row group');
  return { keyBytes, storedKeyBytes, columnBytes };
}

/** One column of one row group. */
export interface Chunk {
  /** From the end of the key. */
  readonly offset: number;
  readonly storedBytes: number;
  readonly bytes: number;
  readonly cellLengths: CellLengths;
}

export function parseKey(bytes: Buffer, columnCount: number, columnBytes: number): { rows: number; chunks: Chunk[] } {
  const key = new Cursor(bytes);
  const rows = key.vint();
  const chunks: Chunk[] = [];
  let offset = 0;
  while (chunks.length < columnCount) {
    const [storedBytes, plainBytes] = [key.vint(), key.vint()];
    const lengths = key.take(key.vint());
    // Even a query that reads no column relies on the count of rows, and the first column can vouch for it.
    if (chunks.length === 0) new CellLengths(lengths).check(rows, plainBytes);
    if (storedBytes < 0) throw damaged('a column has a negative length');
    chunks.push({ offset, storedBytes, bytes: plainBytes, cellLengths: new CellLengths(lengths) });
    offset += storedBytes;
  }
  if (key.remaining > 0 || offset !== columnBytes) throw damaged("a row group's key does not match its columns");
  return { rows, chunks };
}

/** The lengths of a column's cells are vints. A negative one is the complement of how often the last length repeats. */
export class CellLengths {
  private readonly cursor: Cursor;
  private length = 0;
  private repeats = 0;
  private place = 0;

  constructor(private readonly encoded: Buffer) {
    this.cursor = new Cursor(encoded);
  }

  /** Refuses lengths that are not those of so many cells, of so many bytes in all. */
  check(rows: number, bytes: number): void {
    let [count, total, length] = [0, 0, 0];
    for (const cursor = new Cursor(this.encoded); cursor.remaining > 0; ) {
      const number = cursor.vint();
      const cells = number < 0 ? ~number : 1;
      if (number >= 0) length = number;
      count += cells;
      total += cells * length;
    }
    if (count !== rows || total !== bytes) throw damaged("the lengths of a column's cells do not add up");
  }

  /** Notes where the next cells start and end, in a buffer that has the first of all at `origin`. */
  next(starts: Int32Array, ends: Int32Array, origin: number): void {
    for (let row = 0; row < starts.length; row++, this.repeats--) {
      while (this.repeats === 0) {
        const number = this.cursor.vint();
        if (number >= 0) this.length = number;
        this.repeats = number < 0 ? ~number : 1;
      }
      starts[row] = origin + this.place;
      this.place += this.length;
      ends[row] = origin + this.place;
    }
  }
}
