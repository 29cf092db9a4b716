import { HiveletError } from '../../errors';
import { Arena } from '../../memory';
import { inputAddress, outputAddress, threadMemory } from '../../memory/addresses';
import { kernel } from '../../memory/kernel';
import { decodeText } from '../../memory/raw-bytes';
import { Batch, type BatchColumn, type ColumnSource, rowRange, Selected } from '../../vectors/batch';
import type { ReadRequest } from '../format';
import { badLineFilter, type LineFilter } from '../json/bad-lines';
import { TypeMisfit } from '../misfit';
import { type LineFormatSpec, type LineReading, lineReading } from '../serde/lines';
import type { FieldColumn } from '../spec';
import { CellColumn } from './cell-column';
import type { SpanSpelling } from './line-splitter';
import { RowReader } from './row-reader';
import { LF, type TextWindow } from './window';

/** From a line that the kernel gives up on, this many are decoded whole, so that batches never become tiny. */
const DECODED_LINES = 64;
const SPAN_BYTES = 2 ** 20;

/** The formats that are read a whole line at a time. */
export class LineRows extends RowReader<LineFormatSpec> {
  private readonly memory = new Arena(threadMemory);
  private readonly fields: readonly FieldColumn[];
  private readonly reading: LineReading;
  private readonly sources: readonly ColumnSource[];
  private readonly withoutBadLines: LineFilter | undefined;
  // The lines of the current batch, and where their values lie.
  private lines: Int32Array = new Int32Array(0);
  private spans = this.lines;

  constructor(request: ReadRequest<LineFormatSpec>) {
    super(request, { delimiter: LF, quoted: false }, request.file.format);
    this.fields = request.columns.filter((column) => column.kind === 'field');
    this.reading = lineReading(request, this.fields, this.memory);
    this.sources = this.reading.splitter?.columns.map((spelling, place) => this.sourceOf(spelling, place)) ?? [];
    const { format } = request.file;
    this.withoutBadLines = format.kind === 'json' ? badLineFilter(format, request, this.scanner) : undefined;
  }

  override select(rowCount: number, window: TextWindow): Int32Array {
    const { format } = this.request.file;
    if (this.withoutBadLines) return this.withoutBadLines(super.select(rowCount, window), window);
    if (format.kind === 'json' && format.bare) this.checkUtf8(rowCount, window);
    return super.select(rowCount, window);
  }

  override release(): void {
    super.release();
    this.memory.release();
  }

  protected *batchesOf(lines: Int32Array): Generator<Batch> {
    const rows = this.withoutBlanks(lines);
    const { splitter } = this.reading;
    if (!splitter) return yield this.decodedBatch(rows);
    const spansPerLine = 2 * this.fields.length;
    const most = Math.min(rows.length, Math.ceil(SPAN_BYTES / (4 * spansPerLine + 1)));
    for (let done = 0; done < rows.length; ) {
      this.spans = this.arena.reset().int32s(spansPerLine * most);
      const offered = rows.subarray(done, done + most);
      this.lines = offered.subarray(0, splitter.split(this.scanner, offered, this.spans));
      const places = rowRange(0, this.lines.length, this.arena);
      if (places.length > 0)
        yield this.batchOf(
          this.sources.map((source) => new Selected(source, places, this.arena)),
          this.lines,
        );
      done += places.length;
      if (places.length === offered.length) continue;
      yield this.decodedBatch(rows.subarray(done, done + DECODED_LINES));
      done += DECODED_LINES;
    }
  }

  /** An empty line of a bare JSON file is no row. Leaving it out here keeps the lines after it in the kernel. */
  private withoutBlanks(rows: Int32Array): Int32Array {
    const { scanner, request } = this;
    const { format } = request.file;
    if (format.kind !== 'json' || !format.bare || !scanner.hasOddRow(1)) return rows;
    let count = 0;
    for (const row of rows) if (scanner.rowStart(row + 1) - scanner.rowStart(row) > 1) rows[count++] = row;
    return rows.subarray(0, count);
  }

  private sourceOf(spelling: SpanSpelling, place: number): ColumnSource {
    const { scanner, fields } = this;
    return new CellColumn(scanner, {
      ...spelling,
      find: (places, allocator) => {
        const [starts, ends] = [allocator.int32s(places.length), allocator.int32s(places.length)];
        kernel.gatherSpans(
          outputAddress(this.spans),
          fields.length,
          place,
          inputAddress(places),
          places.length,
          outputAddress(starts),
          outputAddress(ends),
        );
        return { starts, ends };
      },
      parse: (start, end, line) => this.onLine(this.lines[line], spelling.parse, decodeText(scanner.bytes, start, end)),
    });
  }

  private decodedBatch(rows: Int32Array): Batch {
    const { scanner, reading, fields, arena } = this;
    const textOf = (row: number): string =>
      decodeText(scanner.bytes, scanner.rowStart(row), scanner.rowStart(row + 1) - 1);
    const decoded = Array.from(rows, (row) => this.onLine(row, reading.decode, textOf(row)));
    const types = fields.map(({ type }) => type);
    const { columns } = Batch.fromRows(
      types,
      decoded.filter((values) => values !== undefined),
      arena,
    );
    return this.batchOf(
      columns,
      rows.filter((_, i) => decoded[i]),
    );
  }

  private batchOf(fields: readonly BatchColumn[], rows: Int32Array): Batch {
    let place = 0;
    const columns = this.request.columns.map(({ kind }) =>
      kind === 'field' ? fields[place++] : this.offsets.gather(rows, this.arena),
    );
    return new Batch(rows.length, columns);
  }

  /** Adds the row's file and line to any error. */
  private onLine<T>(row: number, read: (text: string) => T, text: string): T {
    try {
      return read(text);
    } catch (error) {
      if (!(error instanceof HiveletError)) throw error;
      const details = { ...error.details, position: this.window.positionOf(this.scanner.rowStart(row)) };
      throw error instanceof TypeMisfit
        ? new TypeMisfit(error.misfit, error.message, details)
        : error.withDefaults(details);
    }
  }
}
