import type { Allocator } from '../../memory';
import { copy, inputAddress, outputAddress, threadMemory } from '../../memory/addresses';
import { viewOf } from '../../memory/bytes';
import { kernel } from '../../memory/kernel';
import type { NullMask } from '../../vectors';
import { LF, type TextWindow } from './window';

export interface ScanDialect {
  readonly delimiter: number;
  /** A line end may lie inside a cell, so a piece cannot tell by itself where its first row starts. */
  readonly quoted: boolean;
  readonly escape?: number;
  readonly nullText?: Uint8Array;
}

/** What indexing a stretch of text found. */
export interface Indexed {
  readonly rowCount: number;
  /** Where indexing stopped because text follows a closing quote, or 0. */
  readonly strayTextAt: number;
}

/** Where one column's cells lie in the scanner's `bytes`. */
export interface Cells {
  readonly starts: Int32Array;
  readonly ends: Int32Array;
}

/** The kernel reads and writes whole blocks, a little past what it is given. */
const PADDING = 128;

// A window's memory is made of areas as large as its text: the text, a mirror for unescaped cells, and three lists of
// 32-bit numbers. That is room for the worst case, in which every byte ends a row; untouched pages cost nothing.
const [CUTS, ROW_CUTS, SELECTION, AREAS] = [2, 6, 10, 14];

/** Up to this size a thread keeps a window's memory for its next file, as that is in the processor's cache. */
const KEPT_BYTES = 16 * 2 ** 20;
/** A window this large ends in a long row, whose cells are not worth indexing until it is whole. */
const LONG_ROW_BYTES = 2 * 2 ** 20;
let spareMemory: Buffer | undefined;
let shape: Int32Array | undefined;

/** A window of text, and an index of its rows and cells. Every place in it is an offset into `bytes`. */
export class Scanner {
  /** Where the window's text starts. The byte before it belongs to the window too, as what came before its first row. */
  readonly text = PADDING;
  bytes: Buffer = Buffer.alloc(0);
  view = viewOf(this.bytes);
  private memory: Buffer | undefined;
  private area = 0;
  protected cuts: Int32Array = new Int32Array(0);
  protected rowCuts = this.cuts;
  protected selection = this.cuts;
  // Of the selected rows.
  private fewestCells = 0;
  private mostCells = 0;
  private fewestBytes = 0;

  constructor(readonly dialect: ScanDialect) {}

  /** Makes the window hold this many bytes. Its text may be lost. */
  reserve(bytes: number): void {
    const area = Math.ceil(bytes / PADDING + 3) * PADDING;
    if (area <= this.area) return;
    this.release();
    if (spareMemory && spareMemory.length >= AREAS * area) [this.memory, spareMemory] = [spareMemory, undefined];
    else this.memory = threadMemory.bytes(AREAS * area);
    const { buffer, byteOffset } = this.memory;
    const list = (first: number): Int32Array => new Int32Array(buffer, byteOffset + first * area, area);
    this.area = area;
    this.bytes = this.memory.subarray(0, CUTS * area);
    this.view = viewOf(this.bytes);
    [this.cuts, this.rowCuts, this.selection] = [CUTS, ROW_CUTS, SELECTION].map(list);
  }

  release(): void {
    const { memory } = this;
    this.memory = undefined;
    this.area = 0;
    if (!memory) return;
    const isWorthKeeping = memory.length <= KEPT_BYTES && memory.length > (spareMemory?.length ?? 0);
    const unwanted = isWorthKeeping ? spareMemory : memory;
    if (isWorthKeeping) spareMemory = memory;
    if (unwanted) threadMemory.free(unwanted);
  }

  index(start: number, end: number, endsFile = false): Indexed {
    const until = end - start > LONG_ROW_BYTES ? this.endOfLastLine(start, end) : end;
    return this.indexRegular(start, until) ?? this.indexIrregular(start, until, endsFile);
  }

  /** Takes in and indexes rows whose ends are known, which may hold line ends. A line feed lies at each of `ends`. */
  loadRecords(records: Uint8Array, ends: Int32Array): void {
    const { delimiter, escape: escapeByte = -1 } = this.dialect;
    this.reserve(records.length);
    this.bytes[this.text - 1] = LF;
    copy(records, this.bytes, this.text);
    const [text, cuts, rowCuts] = this.addresses();
    kernel.indexRecords(text, this.text, inputAddress(ends), ends.length, delimiter, escapeByte, cuts, rowCuts);
  }

  private endOfLastLine(start: number, end: number): number {
    const text = this.bytes.subarray(start, end);
    return start + Math.max(text.lastIndexOf('\n'), text.lastIndexOf('\r')) + 1;
  }

  /** Indexes in blocks, or gives nothing if the text needs the plain loop. */
  indexRegular(start: number, end: number): Indexed | undefined {
    const { escape: escapeByte } = this.dialect;
    if (escapeByte !== undefined && this.bytes.subarray(start, end).includes(escapeByte)) return undefined;
    return this.indexBlocks(start, end, -1, false);
  }

  protected indexBlocks(start: number, end: number, quote: number, isWary: boolean): Indexed | undefined {
    const [text, cuts, rowCuts] = this.addresses();
    const rowCount = kernel.indexBlocks(text, start, end, this.dialect.delimiter, quote, isWary, cuts, rowCuts);
    return rowCount < 0 ? undefined : { rowCount, strayTextAt: 0 };
  }

  /** Indexes with the plain loop, which copes with any text. */
  protected indexIrregular(start: number, end: number, _endsFile: boolean): Indexed {
    const { delimiter, escape: escapeByte = -1 } = this.dialect;
    const [text, cuts, rowCuts] = this.addresses();
    return {
      rowCount: kernel.indexEscapedRows(text, start, end, delimiter, escapeByte, cuts, rowCuts),
      strayTextAt: 0,
    };
  }

  /** In a format that has quotes, refuses an unfinished row that they have broken. This spoils the index. */
  checkQuotes(_window: TextWindow, _start: number, _end: number): void {}

  /** The real rows among the first `rowCount`. */
  select(rowCount: number): Int32Array {
    shape ??= threadMemory.int32s(3);
    const { bytes, cuts, rowCuts, selection } = this;
    const count = kernel.selectRows(
      outputAddress(bytes),
      outputAddress(cuts),
      outputAddress(rowCuts),
      rowCount,
      outputAddress(selection),
      outputAddress(shape),
    );
    [this.fewestCells, this.mostCells, this.fewestBytes] = shape;
    return selection.subarray(0, count);
  }

  /** Whether any selected row is blank, or not `width` cells wide. */
  hasOddRow(width: number): boolean {
    return this.fewestCells < width || this.mostCells > width || this.fewestBytes === 0;
  }

  /** The first three arguments of a kernel that takes the window's rows. */
  addresses(): [text: number, cuts: number, rowCuts: number] {
    return [outputAddress(this.bytes), outputAddress(this.cuts), outputAddress(this.rowCuts)];
  }

  /** How far above a cell lies the room for its unescaped copy. */
  get mirror(): number {
    return this.area;
  }

  /** Also defined for the row after the last. */
  rowStart(row: number): number {
    return this.cuts[this.rowCuts[row]] + 1;
  }

  cellCount(row: number): number {
    return this.rowCuts[row + 1] - this.rowCuts[row];
  }

  /** Whether a row has nothing but delimiters from this cell on. */
  isEmptyFrom(row: number, position: number): boolean {
    const [first, last] = [this.rowCuts[row] + position, this.rowCuts[row + 1]];
    return this.cuts[last] - this.cuts[first] === last - first;
  }

  /** One cell of each row, as the file spells it. */
  find(rows: Int32Array, position: number, takesRest: boolean, allocator: Allocator): Cells {
    const [starts, ends] = [allocator.int32s(rows.length), allocator.int32s(rows.length)];
    const cells = [
      outputAddress(this.cuts),
      outputAddress(this.rowCuts),
      inputAddress(rows),
      rows.length,
      position,
    ] as const;
    if (position < this.fewestCells && !takesRest)
      kernel.findSureCells(...cells, outputAddress(starts), outputAddress(ends));
    else kernel.findCells(...cells, takesRest, outputAddress(starts), outputAddress(ends));
    return { starts, ends };
  }

  /** Empties the cells that are NULL, and flags them. */
  clean({ starts, ends }: Cells, allocator: Allocator): NullMask {
    const { nullText = NO_NULL_TEXT } = this.dialect;
    const nulls = allocator.bytes(starts.length);
    const cells = [outputAddress(this.bytes), outputAddress(starts), outputAddress(ends), starts.length] as const;
    const nullLength = nullText === NO_NULL_TEXT ? -1 : nullText.length;
    return kernel.cleanCells(...cells, 0, inputAddress(nullText), nullLength, outputAddress(nulls)) ? nulls : null;
  }

  /** Whether a cell that converts as it stands may yet be NULL. */
  get hasConvertibleNull(): boolean {
    return isConvertible(this.dialect.nullText ?? NO_NULL_TEXT);
  }
}

export const isConvertible = (text: Uint8Array): boolean => /^(-?\d|true|false)/i.test(Buffer.from(text).toString());

const NO_NULL_TEXT = Uint8Array.of(0xff);
