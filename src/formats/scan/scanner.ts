import type { Allocator } from '../../memory';
import { inputAddress, outputAddress, threadMemory } from '../../memory/addresses';
import { viewOf } from '../../memory/bytes';
import { kernel } from '../../memory/kernel';
import type { NullMask } from '../../vectors';

export interface Dialect {
  readonly delimiter: number;
  /** CSV's rules for quotes and empty cells apply. */
  readonly quoted: boolean;
  readonly escape?: number;
  readonly nullText?: Uint8Array;
}

/** What indexing a stretch of text found. The places are 0 where there is nothing to report. */
export interface Indexed {
  readonly rowCount: number;
  readonly strayTextAt: number;
  readonly openQuoteAt: number;
}

/** Where one column's cells lie in the scanner's `bytes`. */
export interface Cells {
  readonly starts: Int32Array;
  readonly ends: Int32Array;
}

/** The kernel reads and writes whole blocks, a little past what it is given. */
const PADDING = 128;
const QUOTE = 0x22;

// A window's memory is made of areas as large as its text: the text, a mirror for unescaped cells, and three lists of
// 32-bit numbers. That is room for the worst case, in which every byte ends a row; untouched pages cost nothing.
const [CUTS, ROW_CUTS, SELECTION, AREAS] = [2, 6, 10, 14];

/** Up to this size a thread keeps a window's memory for its next file, as that is in the processor's cache. */
const KEPT_BYTES = 16 * 2 ** 20;
/** A window this large ends in a long row, whose cells are not worth indexing until it is whole. */
const LONG_ROW_BYTES = 2 * 2 ** 20;
let spareMemory: Buffer | undefined;
const shape = threadMemory.int32s(3);

/** A window of text, and an index of its rows and cells. Every place in it is an offset into `bytes`. */
export class Scanner {
  /** Where the window's text starts. The byte before it belongs to the window too, as what came before its first row. */
  readonly text = PADDING;
  bytes: Buffer = Buffer.alloc(0);
  view = viewOf(this.bytes);
  private memory: Buffer | undefined;
  private area = 0;
  private cuts: Int32Array = new Int32Array(0);
  private rowCuts = this.cuts;
  private selection = this.cuts;
  // Of the selected rows.
  private fewestCells = 0;
  private mostCells = 0;
  private fewestBytes = 0;

  constructor(private readonly dialect: Dialect) {}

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

  index(start: number, end: number): Indexed {
    const until = end - start > LONG_ROW_BYTES ? this.endOfLastLine(start, end) : end;
    return this.indexRegular(start, until) ?? this.diagnose(start, until);
  }

  private endOfLastLine(start: number, end: number): number {
    const text = this.bytes.subarray(start, end);
    return start + Math.max(text.lastIndexOf('\n'), text.lastIndexOf('\r')) + 1;
  }

  /** Gives nothing if the text has escapes, or quotes that do not enclose whole cells. */
  indexRegular(start: number, end: number): Indexed | undefined {
    const { delimiter, quoted, escape: escapeByte } = this.dialect;
    if (escapeByte !== undefined && this.bytes.subarray(start, end).includes(escapeByte)) return undefined;
    const hasQuotes = quoted && this.bytes.subarray(start, end).includes(QUOTE);
    const rowCount = kernel.indexBlocks(
      outputAddress(this.bytes),
      start,
      end,
      delimiter,
      hasQuotes,
      outputAddress(this.cuts),
      outputAddress(this.rowCuts),
    );
    return rowCount < 0 ? undefined : { rowCount, strayTextAt: 0, openQuoteAt: 0 };
  }

  /** Indexes with the plain loop, which copes with any text and can tell what is wrong with it. */
  diagnose(start: number, end: number): Indexed {
    const { bytes, cuts, rowCuts, selection: faults } = this;
    const { delimiter, quoted, escape: escapeByte = -1 } = this.dialect;
    const rowCount = kernel.indexBytes(
      outputAddress(bytes),
      start,
      end,
      delimiter,
      quoted,
      escapeByte,
      outputAddress(cuts),
      outputAddress(rowCuts),
      outputAddress(faults),
    );
    return { rowCount, strayTextAt: faults[0], openQuoteAt: faults[1] };
  }

  /** The real rows among the first `rowCount`. */
  select(rowCount: number): Int32Array {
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

  /** Takes the quotes off cells, and empties those that are NULL. */
  clean({ starts, ends }: Cells, allocator: Allocator): NullMask {
    const { quoted, nullText = NO_NULL_TEXT } = this.dialect;
    const nulls = allocator.bytes(starts.length);
    const cells = [outputAddress(this.bytes), outputAddress(starts), outputAddress(ends), starts.length] as const;
    const nullLength = nullText === NO_NULL_TEXT ? -1 : nullText.length;
    return kernel.cleanCells(
      ...cells,
      quoted ? this.mirror : 0,
      inputAddress(nullText),
      nullLength,
      outputAddress(nulls),
    )
      ? nulls
      : null;
  }

  /** Whether a cell that converts as it stands may yet be NULL. */
  get hasConvertibleNull(): boolean {
    return /^(-?\d|true|false)/i.test(Buffer.from(this.dialect.nullText ?? []).toString());
  }
}

const NO_NULL_TEXT = Uint8Array.of(0xff);
