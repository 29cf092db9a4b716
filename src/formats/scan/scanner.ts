import { readFileSync } from 'node:fs';
import { packagePath } from '../../core/assets';
import { viewOf } from '../../core/bytes';
import type { Allocator } from '../../core/memory';
import type { DataType } from '../../core/types';
import { TextVector } from '../../core/vector';

// Node's type declarations leave WebAssembly out.
declare const WebAssembly: {
  Module: new (bytes: Uint8Array) => object;
  Instance: new (module: object) => { exports: unknown };
};

type Globals<Name extends string> = Record<Name, { readonly value: number }>;
type Arrays = 'ROWS' | 'STARTS' | 'ENDS' | 'NULLS' | 'NULL_TEXT' | 'FLOATS' | 'INTS' | 'LEFTOVERS';

/** What `../kernel` exports. */
interface Kernel extends Globals<Arrays | 'HEAP_BASE' | 'MAX_CELLS' | 'strayTextAt' | 'openQuoteAt' | 'sawOddRow'> {
  readonly memory: { readonly buffer: ArrayBuffer; grow(pages: number): void };
  setLayout(cuts: number, rowCuts: number, mirrorDistance: number): void;
  indexBlocks(start: number, end: number, delimiter: number, quoted: boolean): number;
  indexBytes(start: number, end: number, delimiter: number, quoted: boolean, escapeByte: number): number;
  selectRows(rowCount: number, width: number, selection: number): number;
  locateCells(count: number, position: number, quoted: boolean, takesRest: boolean, nullLength: number): number;
  convertNumbers(count: number, decimalMark: number, scale: number, limit: number, strict: boolean): number;
  convertDates(count: number): number;
  convertTimestamps(count: number): number;
}

export interface Dialect {
  readonly delimiter: number;
  /** CSV's rules for quotes and empty cells apply. */
  readonly quoted: boolean;
  readonly escape?: number;
  readonly nullText?: Uint8Array;
}

/** What indexing a stretch of text found. The addresses are 0 where there is nothing to report. */
export interface Indexed {
  readonly rowCount: number;
  readonly strayTextAt: number;
  readonly openQuoteAt: number;
}

const WASM_PAGE = 65_536;
/** The kernel reads and writes whole blocks, a little past what it is given. */
const PADDING = 128;

let kernelModule: object | undefined;
const idle: Scanner[] = [];

/** The compiled kernel. Threads that share it also share its optimised code. */
export function compiledKernel(shared?: object): object {
  kernelModule ??= shared ?? new WebAssembly.Module(readFileSync(packagePath('dist/scan.wasm')));
  return kernelModule;
}

/** An instance of the kernel, with a window of text in its memory and an index of that text's rows and cells. */
export class Scanner {
  readonly kernel = new WebAssembly.Instance(compiledKernel()).exports as Kernel;
  /** The address of the window. The byte before it belongs to the window too, as what came before its first row. */
  readonly text = Math.ceil(this.kernel.HEAP_BASE.value / PADDING + 1) * PADDING;
  bytes: Buffer = Buffer.alloc(0);
  /** The kernel's arrays for one batch of cells. */
  cells!: Record<'rows' | 'starts' | 'ends' | 'ints' | 'leftovers', Int32Array> & {
    nulls: Uint8Array;
    floats: Float64Array;
  };
  private view = viewOf(this.bytes);
  private capacity = -1;
  private cuts: Int32Array = new Int32Array(0);
  private rowCuts: Int32Array = new Int32Array(0);
  private selection: Int32Array = new Int32Array(0);
  private dialect: Dialect = { delimiter: 0, quoted: false };

  /** WebAssembly memory is slow to make and never shrinks, so scanners are used again. */
  static acquire(dialect: Dialect): Scanner {
    const scanner = idle.pop() ?? new Scanner();
    scanner.dialect = dialect;
    scanner.reserve(0);
    if (dialect.nullText) scanner.bytes.set(dialect.nullText, scanner.kernel.NULL_TEXT.value);
    return scanner;
  }

  release(): void {
    idle.push(this);
  }

  /** Makes the window hold this many bytes. Its text stays, but every array over the old memory is void. */
  reserve(bytes: number): void {
    if (bytes <= this.capacity) return;
    const { kernel, text } = this;
    this.capacity = bytes;
    // Room for the worst case, in which every byte ends a row. Pages that are never touched cost nothing.
    const area = Math.ceil(bytes / PADDING + 2) * PADDING;
    const [cuts, rowCuts, selection, end] = [2, 6, 10, 14].map((areas) => text + areas * area);
    kernel.memory.grow(Math.max(0, Math.ceil((end - kernel.memory.buffer.byteLength) / WASM_PAGE)));
    kernel.setLayout(cuts, rowCuts, area);

    const { buffer } = kernel.memory;
    const batchArray = (name: Arrays): Int32Array => new Int32Array(buffer, kernel[name].value, kernel.MAX_CELLS.value);
    this.bytes = Buffer.from(buffer);
    this.view = viewOf(this.bytes);
    [this.cuts, this.rowCuts, this.selection] = [cuts, rowCuts, selection].map(
      (at) => new Int32Array(buffer, at, area),
    );
    this.cells = {
      rows: batchArray('ROWS'),
      starts: batchArray('STARTS'),
      ends: batchArray('ENDS'),
      ints: batchArray('INTS'),
      leftovers: batchArray('LEFTOVERS'),
      nulls: new Uint8Array(buffer, kernel.NULLS.value, kernel.MAX_CELLS.value),
      floats: new Float64Array(buffer, kernel.FLOATS.value, kernel.MAX_CELLS.value),
    };
  }

  index(start: number, end: number): Indexed {
    const { delimiter, quoted, escape: escapeByte } = this.dialect;
    const rowCount = escapeByte === undefined ? this.kernel.indexBlocks(start, end, delimiter, quoted) : -1;
    return rowCount < 0 ? this.diagnose(start, end) : { rowCount, strayTextAt: 0, openQuoteAt: 0 };
  }

  /** Indexes with the plain loop, which copes with any text and can tell what is wrong with it. */
  diagnose(start: number, end: number): Indexed {
    const { kernel } = this;
    const { delimiter, quoted, escape: escapeByte } = this.dialect;
    const rowCount = kernel.indexBytes(start, end, delimiter, quoted, escapeByte ?? -1);
    return { rowCount, strayTextAt: kernel.strayTextAt.value, openQuoteAt: kernel.openQuoteAt.value };
  }

  /** The real rows among the first `rowCount`, and whether any is blank or not `width` cells wide. */
  select(rowCount: number, width: number): { rows: Int32Array; anyOdd: boolean } {
    const count = this.kernel.selectRows(rowCount, width, this.selection.byteOffset);
    return { rows: this.selection.subarray(0, count), anyOdd: this.kernel.sawOddRow.value !== 0 };
  }

  /** Also defined for the row after the last. */
  rowStart(row: number): number {
    return this.cuts[this.rowCuts[row]] + 1;
  }

  cellCount(row: number): number {
    return this.rowCuts[row + 1] - this.rowCuts[row];
  }

  /** Fills `cells` with one cell of each row, and gives a mask of the NULLs if there are any. */
  locate(rows: Int32Array, position: number, takesRest: boolean, allocator: Allocator): Uint8Array | null {
    const { quoted, nullText } = this.dialect;
    this.cells.rows.set(rows);
    if (this.kernel.locateCells(rows.length, position, quoted, takesRest, nullText?.length ?? -1) === 0) return null;
    return copyInto(allocator.bytes(rows.length), this.cells.nulls);
  }

  /** The located cells as slices of the window. */
  slices(type: DataType, count: number, nulls: Uint8Array | null, allocator: Allocator): TextVector {
    const starts = copyInto(allocator.int32s(count), this.cells.starts);
    const ends = copyInto(allocator.int32s(count), this.cells.ends);
    return new TextVector(type, this.bytes, starts, ends, nulls, this.view);
  }
}

export function copyInto<T extends Uint8Array | Int32Array | Float64Array>(target: T, source: T): T {
  target.set(source.subarray(0, target.length));
  return target;
}
