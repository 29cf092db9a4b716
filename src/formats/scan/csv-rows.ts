import { isUtf8 } from 'node:buffer';
import { HiveletError } from '../../errors';
import { type DataType, typeName } from '../../types';
import { ConstantVector } from '../../vectors';
import type { Batch, ColumnSource } from '../../vectors/batch';
import { csvCellParser, meansMissing } from '../bare/cells';
import { RejectJournal } from '../bare/reject-journal';
import type { ReadRequest } from '../format';
import { TypeMisfit } from '../misfit';
import type { CsvColumn, CsvSpec, FieldColumn } from '../spec';
import { CellColumn } from './cell-column';
import { CsvScanner } from './csv-scanner';
import { RowReader } from './row-reader';
import { isLineEnd, type TextWindow } from './window';

const SPACE = 0x20;

const misfitMessage = ({ name }: CsvColumn, type: DataType, text: string): string =>
  `column ${name} was read as ${typeName(type)}, but holds '${text}'`;

/** A bare CSV file. Its types were guessed, so each cell that is converted is also checked. */
export class CsvRows extends RowReader<CsvSpec> {
  private readonly sources: readonly ColumnSource[];
  private readonly journal: RejectJournal | undefined;
  /** With `--rejects`, the columns of a given type. All are checked, so that every query sees the same rows. */
  private readonly checked: readonly ColumnSource[];
  /** Why each bad row of the window is bad. */
  private readonly faults = new Map<number, string>();

  constructor(
    request: ReadRequest<CsvSpec>,
    override readonly scanner = new CsvScanner(request.file.format),
  ) {
    const { dataOffset, rejects, columns } = request.file.format;
    super(request, scanner.dialect, { dataOffset }, scanner);
    this.sources = request.columns.map((column) => (column.kind === 'field' ? this.sourceOf(column) : this.offsets));
    this.journal = rejects && new RejectJournal(rejects.journal, request.file.name);
    this.checked = (rejects?.checked ?? []).map(({ index, type }) =>
      this.cellsOf(columns[index], type, (text, row) => {
        this.faults.set(row, misfitMessage(columns[index], type, text));
        return null;
      }),
    );
  }

  override select(rowCount: number, window: TextWindow): Int32Array {
    const { scanner, journal } = this;
    this.window = window;
    if (!journal) this.checkUtf8(rowCount, window);
    let rows = scanner.select(rowCount);
    if (scanner.hasOddRow(this.request.file.format.width) || scanner.isIrregular) {
      rows = rows.filter((row) => this.admits(row));
    }
    return journal ? this.withoutBadRows(rows, rowCount, journal) : rows;
  }

  protected batchesOf(rows: Int32Array): Batch[] {
    return [this.lazyBatch(this.sources, rows)];
  }

  private admits(row: number): boolean {
    const { scanner, window } = this;
    const { width, strict, delimiter, trailingDelimiter, strayQuotes } = this.request.file.format;
    if (scanner.isComment(row)) return false;
    const [start, next] = [scanner.rowStart(row), scanner.rowStart(row + 1)];
    if (scanner.brokenRows.has(row)) {
      if (strayQuotes === 'reject') return this.refuse(row, 'a quote in the row encloses no cell');
      this.tell('stray quotes', row, `read a stray quote as text, like any later one; --quote '"' or none settles it`);
    }
    // With one column, nothing tells a cell of several lines from rows between two stray quotes.
    if (width === 1 && strayQuotes === 'text' && scanner.holdsLineEnd(start, next - 1)) {
      this.tell('joined lines', row, 'read the lines between two quotes as one cell; --quote none reads them as rows');
    }
    const cells = scanner.cellCount(row);
    const fits = cells === width || (trailingDelimiter && cells > width && scanner.isEmptyFrom(row, width));
    if (fits && next - start > cells) return true;

    const isFiller = (byte: number): boolean => byte === delimiter.charCodeAt(0) || (byte === SPACE && !strict);
    if (scanner.bytes.subarray(start, next - 1).every(isFiller)) {
      const endsFile = window.fileEnd !== undefined && scanner.bytes.subarray(start, window.fileEnd).every(isLineEnd);
      if (!strict && !endsFile) this.tell('empty rows', row, 'skipped this empty row, and any later ones');
      return strict;
    }

    const shape = `the row has ${cells} ${cells === 1 ? 'cell' : 'cells'}, but the table has ${width} columns`;
    const ifComment = scanner.bytes[start] === 0x23 ? "if it is a comment, give --comment '#'" : undefined;
    if (cells < width && !strict) {
      const padding = `${shape}: padded it with NULL, like any later short row`;
      this.tell('short rows', row, ifComment ? `${padding}; ${ifComment}` : padding);
      return true;
    }
    const ifLong = 'quote any cell that holds the separator, check --delimiter, or set such rows aside with --rejects';
    return this.refuse(
      row,
      shape,
      ifComment ?? scanner.escapeHint(start, next) ?? (cells > width ? ifLong : undefined),
    );
  }

  /** A bad row is an error, unless bad rows are being set aside. */
  private refuse(row: number, fault: string, hint?: string): false {
    if (!this.journal) {
      throw new HiveletError('data', fault, { position: this.window.positionOf(this.scanner.rowStart(row)), hint });
    }
    this.faults.set(row, fault);
    return false;
  }

  private withoutBadRows(rows: Int32Array, rowCount: number, journal: RejectJournal): Int32Array {
    const { scanner, faults, window } = this;
    const { batchRows } = this.request;
    const textOf = (first: number, last = first): Buffer =>
      scanner.bytes.subarray(scanner.rowStart(first), scanner.rowStart(last + 1) - 1);
    if (!isUtf8(textOf(0, rowCount - 1))) {
      for (const row of rows) if (!isUtf8(textOf(row))) faults.set(row, 'the text is not UTF-8, and needs --encoding');
    }
    for (const column of this.checked) {
      for (let start = 0; start < rows.length; start += batchRows) {
        column.gather(rows.subarray(start, start + batchRows), this.arena.reset());
      }
    }
    if (faults.size === 0) return rows;

    const bad = [...faults.keys()].sort((a, b) => a - b);
    const { originalDelimiter, delimiter } = this.request.file.format;
    const spelt = (row: number): Buffer =>
      originalDelimiter ? Buffer.from(textOf(row).toString().split(delimiter).join(originalDelimiter)) : textOf(row);
    journal.append(bad.map((row) => ({ offset: scanner.rowStart(row) + window.shift, text: spelt(row) })));
    this.tell('bad rows', bad[0], `${faults.get(bad[0])}: set it aside, like any later bad row`);
    const good = rows.filter((row) => !faults.has(row));
    faults.clear();
    return good;
  }

  /** Of all the rows that a topic applies to, the user hears of the first. */
  private tell(topic: string, row: number, what: string): void {
    const { request, window } = this;
    const start = this.scanner.rowStart(row);
    request.notice(`${topic} in ${request.file.path}`, start + window.shift, () => {
      const { file, line } = window.positionOf(start);
      return `${file}:${line}: ${what}`;
    });
  }

  private sourceOf({ index, type }: FieldColumn): ColumnSource {
    const { path, format } = this.request.file;
    const column = format.columns[index];
    const { name, declared } = column;
    let toldOfMissing = false;
    return this.cellsOf(column, type, (text, row) => {
      const isMissing = meansMissing(text);
      if (isMissing && !declared && !format.strict) {
        const what = `'${text}' in ${name} is read as NULL, like any later mark of a missing value`;
        if (!toldOfMissing) this.tell(`missing ${name}`, row, `${what}; --types '${name}=string' keeps the text`);
        toldOfMissing = true;
        return null;
      }
      const position = this.window.positionOf(this.scanner.rowStart(row));
      const details = isMissing ? { position, hint: `--null '${text}' reads it as NULL` } : { position };
      throw new TypeMisfit({ path, column: name, text }, misfitMessage(column, type, text), details);
    });
  }

  private cellsOf(column: CsvColumn, type: DataType, onMisfit: (text: string, row: number) => null): ColumnSource {
    const { scanner } = this;
    const { position, decimalMark, dateFormat } = column;
    const { nullTexts } = this.request.file.format;
    if (position < 0) return { gather: (rows, allocator) => new ConstantVector(type, null, rows.length, allocator) };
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
        // Quotes keep a NULL marker as text, but only in a column that can hold text.
        return nullTexts?.includes(text.trim()) ? null : onMisfit(text, row);
      },
    });
  }
}
