import { HiveletError } from '../../errors';
import { typeName } from '../../types';
import type { Batch, ColumnSource } from '../../vectors/batch';
import { constantVector } from '../../vectors/builder';
import { csvCellParser } from '../bare/cells';
import type { ReadRequest } from '../format';
import { TypeMisfit } from '../misfit';
import type { CsvSpec, FieldColumn } from '../spec';
import { CellColumn } from './cell-column';
import { RowReader } from './row-reader';
import { isLineEnd, type Window } from './window';

const SPACE = 0x20;

/** A bare CSV file. Its types were guessed, so each cell that is converted is also checked. */
export class CsvRows extends RowReader<CsvSpec> {
  private readonly sources: readonly ColumnSource[];

  constructor(request: ReadRequest<CsvSpec>) {
    const { delimiter, nullText, dataOffset } = request.file.format;
    const nullBytes = nullText === undefined ? undefined : Buffer.from(nullText);
    super(request, { delimiter: delimiter.charCodeAt(0), quoted: true, nullText: nullBytes }, { dataOffset });
    this.sources = request.columns.map((column) => (column.kind === 'field' ? this.sourceOf(column) : this.offsets));
  }

  override select(rowCount: number, window: Window): Int32Array {
    this.checkUtf8(rowCount, window);
    const rows = this.scanner.select(rowCount);
    return this.scanner.hasOddRow(this.request.file.format.width)
      ? rows.filter((row) => this.admits(row, window))
      : rows;
  }

  protected batchesOf(rows: Int32Array): Batch[] {
    return [this.lazyBatch(this.sources, rows)];
  }

  private admits(row: number, window: Window): boolean {
    const { scanner, request } = this;
    const { width, strict, delimiter } = request.file.format;
    const [start, next] = [scanner.rowStart(row), scanner.rowStart(row + 1)];
    const cells = scanner.cellCount(row);
    if (cells === width && next - start > cells) return true;

    const tell = (topic: string, what: string): void =>
      request.notice(`${topic} in ${request.file.path}`, start + window.shift, () => {
        const { file, line } = window.positionOf(start);
        return `${file}:${line}: ${what}`;
      });
    const isFiller = (byte: number): boolean => byte === delimiter.charCodeAt(0) || (byte === SPACE && !strict);
    if (scanner.bytes.subarray(start, next - 1).every(isFiller)) {
      const endsFile = window.fileEnd !== undefined && scanner.bytes.subarray(start, window.fileEnd).every(isLineEnd);
      if (!strict && !endsFile) tell('empty rows', 'skipped this empty row, and any later ones');
      return strict;
    }

    const shape = `the row has ${cells} ${cells === 1 ? 'cell' : 'cells'}, but the table has ${width} columns`;
    if (cells > width || strict) {
      const hint = cells > width ? 'quote any cell that holds the separator, or check --delimiter' : undefined;
      throw new HiveletError('data', shape, { position: window.positionOf(start), hint });
    }
    tell('short rows', `${shape}: padded it with NULL, like any later short row`);
    return true;
  }

  private sourceOf({ index, type }: FieldColumn): ColumnSource {
    const { scanner, request } = this;
    const column = request.file.format.columns[index];
    const { position, decimalMark, dateFormat, name } = column;
    if (position < 0) return { gather: (rows, allocator) => constantVector(type, null, rows.length, allocator) };
    const parseText = csvCellParser(column, type);
    return new CellColumn(scanner, {
      type,
      find: (rows, allocator) => scanner.find(rows, position, false, allocator),
      decimalMark,
      dateOrder: column.dateOrder ?? 'unknown',
      strict: true,
      plain: dateFormat === undefined || (type.kind !== 'date' && type.kind !== 'timestamp'),
      parse: (start, end, row) => {
        const text = scanner.bytes.toString(undefined, start, end);
        const value = parseText(text);
        if (value !== undefined) return value;
        const message = `column ${name} was read as ${typeName(type)}, but holds '${text}'`;
        const details = { position: this.window.positionOf(scanner.rowStart(row)) };
        throw new TypeMisfit({ path: request.file.path, column: name, text }, message, details);
      },
    });
  }
}
