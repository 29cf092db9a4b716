import { isUtf8 } from 'node:buffer';
import { HiveletError } from '../../errors';
import { BIGINT } from '../../types';
import { Batch, type ColumnSource, Selected } from '../../vectors/batch';
import { vectorFromReader } from '../../vectors/row-values';
import type { ReadRequest } from '../format';
import type { FormatSpec, LineSpec } from '../spec';
import { type ScanDialect, Scanner } from './scanner';
import type { TextWindow } from './window';

/** Turns the rows of an indexed window into batches. Each text format says which rows count and how cells are spelt. */
export abstract class RowReader<Spec extends FormatSpec = FormatSpec> {
  readonly scanner: Scanner;
  readonly quoted: boolean;
  readonly dataOffset: number;
  readonly headerLines: number;
  readonly footerLines: number;
  protected readonly arena = this.request.arena;
  /** The window that batches are now being made from. */
  protected window!: TextWindow;

  constructor(
    protected readonly request: ReadRequest<Spec>,
    dialect: ScanDialect,
    extent: Partial<LineSpec> & { readonly dataOffset?: number },
    scanner = new Scanner(dialect),
  ) {
    this.scanner = scanner;
    this.quoted = dialect.quoted;
    this.dataOffset = extent.dataOffset ?? 0;
    this.headerLines = extent.headerLines ?? 0;
    this.footerLines = extent.footerLines ?? 0;
  }

  /** Which of the window's first `rowCount` rows are rows of the table. */
  select(rowCount: number, _window: TextWindow): Int32Array {
    return this.scanner.select(rowCount);
  }

  *batches(rows: Int32Array, window: TextWindow): Iterable<Batch> {
    this.window = window;
    for (let start = 0; start < rows.length; start += this.request.batchRows) {
      this.arena.reset();
      yield* this.batchesOf(rows.subarray(start, start + this.request.batchRows));
    }
  }

  release(): void {
    this.scanner.release();
  }

  protected abstract batchesOf(rows: Int32Array): Iterable<Batch>;

  protected lazyBatch(sources: readonly ColumnSource[], rows: Int32Array): Batch {
    return new Batch(
      rows.length,
      sources.map((source) => new Selected(source, rows, this.arena)),
    );
  }

  protected readonly offsets: ColumnSource = {
    gather: (rows, allocator) =>
      vectorFromReader(BIGINT, rows.length, (i) => this.scanner.rowStart(rows[i]) + this.window.shift, allocator),
  };

  protected checkUtf8(rowCount: number, window: TextWindow): void {
    const { scanner } = this;
    const isValid = (from: number, to: number): boolean =>
      isUtf8(scanner.bytes.subarray(scanner.rowStart(from), scanner.rowStart(to)));
    if (isValid(0, rowCount)) return;
    let row = 0;
    while (isValid(row, row + 1)) row++;
    throw new HiveletError('data', 'the text is not UTF-8', {
      position: window.positionOf(scanner.rowStart(row)),
      hint: 'name its encoding with --encoding, such as --encoding windows-1252',
    });
  }
}
