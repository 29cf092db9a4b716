// Finds how a CSV file is laid out: its delimiter, what lies above its header, and where its rows start.
import { isUtf8 } from 'node:buffer';
import { CsvError, parse } from 'csv-parse/sync';
import { HiveletError } from '../../errors';
import { LIMITS } from '../../errors/limits';
import { readMoment } from './dates';
import { readNumeral } from './numbers';
import type { Sample } from './sample';
import type { ReadOptions } from './table';

export interface Dialect {
  readonly delimiter: string;
  readonly spaced: boolean;
  /** How many rows lie above the header. */
  readonly skippedRows: number;
  /** As the file spells it, or blank if it has none. It has no cells if the file is empty. */
  readonly header: readonly string[];
  readonly dataOffset: number;
  readonly rows: readonly (readonly string[])[];
  readonly notices: readonly string[];
}

interface Row {
  readonly cells: readonly string[];
  /** Offsets in the file. */
  readonly start: number;
  readonly end: number;
}

/** One way to read the sample. */
interface Reading {
  readonly delimiter: string;
  readonly spaced: boolean;
  readonly rows: readonly Row[];
  /** The index of the header, or of the first row of data if there is none. */
  readonly first: number;
  /** The share of the rows below it that are as wide as it is. */
  readonly regularity: number;
}

/** On a tie the first wins: text holds commas far more often than tabs or semicolons. */
const DELIMITERS = ['\t', ';', ',', '|'];
const BOM = Buffer.from('\ufeff');
const REGULAR_ENOUGH = 0.7;
/** Well past the limit, since a header's names may hold the other delimiters. */
const VAST_HEADER_CELLS = 10 * LIMITS.columns;
const LINE_ENDS = ['\r\n', '\n', '\r'];

const isFilled = (cell: string): boolean => cell.trim() !== '';
const filledCount = ({ cells }: Row): number => cells.filter(isFilled).length;
const isDatum = (cell: string): boolean =>
  !!(readNumeral(cell, '.') ?? readNumeral(cell, ',') ?? readMoment(cell, 'day'));

export const delimiterName = (delimiter: string): string => (delimiter === '\t' ? 'tab' : delimiter);

/** Nothing if the sample ends too soon to tell. */
export function findDialect(name: string, sample: Sample, options: ReadOptions): Dialect | undefined {
  const { text } = sample;
  const afterBom = text.subarray(0, BOM.length).equals(BOM) ? BOM.length : 0;
  // Excel reads and writes a first line that names the delimiter.
  const declaration = /^"?sep=([^\r\n"])"?(?:\r\n|\n|\r)/i.exec(text.toString('latin1', afterBom, afterBom + 16));
  const start = afterBom + (declaration && options.skipRows === undefined ? declaration[0].length : 0);
  const usual = /\.(tsv|tab)(\.gz)?$/i.test(name) ? '\t' : ',';
  const given = options.delimiter ?? declaration?.[1] ?? (options.strict ? usual : undefined);
  const candidates = given
    ? [given]
    : DELIMITERS.filter((delimiter) => delimiter === usual || text.includes(delimiter));
  if (options.skipRows === undefined) refuseVastHeader(name, text, start, candidates);
  const readings = candidates.map((delimiter) => readingOf(text, start, delimiter, options));
  const [best, rival] = readings.filter((reading) => widthOf(reading) > 1).sort(compareReadings);
  const reading = best ?? readings[candidates.indexOf(given ?? usual)];
  const { delimiter, spaced, rows, first } = reading;
  const dataRows = rows.slice(options.header === false ? first : first + 1);
  if (
    dataRows.length === 0 &&
    !sample.whole &&
    (rows.length <= first || sample.hurried || text.length < LIMITS.rowBytes / 64)
  ) {
    return undefined;
  }
  if (rows.length <= first) {
    refuseUnreadHeader(name, text, rows.at(-1)?.end ?? start);
    return { delimiter, spaced, skippedRows: 0, header: [], dataOffset: text.length, rows: [], notices: [] };
  }
  const { cells, start: headerStart, end } = rows[first];
  if (options.header !== false) checkHeader(name, text, rows[first], delimiter);
  return {
    delimiter,
    spaced,
    skippedRows: first,
    header: options.header === false ? cells.map(() => '') : cells,
    dataOffset: options.header === false ? headerStart : end,
    rows: dataRows.map((row) => row.cells),
    notices: doubtsAbout(reading, rival, options).map((doubt) => `${name}: ${doubt}`),
  };
}

/** Parsing millions of cells would take many seconds, only to find that they are too many. */
function refuseVastHeader(name: string, text: Buffer, start: number, delimiters: readonly string[]): void {
  if (text.length <= VAST_HEADER_CELLS) return;
  const [line] = text.toString('latin1', start).split(/[\r\n]/, 1);
  const unquoted = line.replace(/"[^"]*"?/g, '');
  if (delimiters.some((delimiter) => unquoted.split(delimiter, VAST_HEADER_CELLS).length === VAST_HEADER_CELLS)) {
    throw new HiveletError('limit', `${name} has far more columns than the limit of ${LIMITS.columns}`);
  }
}

function widthOf({ rows, first }: Reading): number {
  return rows[first]?.cells.length ?? 0;
}

function compareReadings(a: Reading, b: Reading): number {
  const byWidth = a.rows.length === 1 ? widthOf(b) - widthOf(a) : 0;
  return b.regularity - a.regularity || a.first - b.first || byWidth;
}

function readingOf(text: Buffer, start: number, delimiter: string, options: ReadOptions, spaced = false): Reading {
  const rows = parseRows(text, start, delimiter, spaced);
  const first = options.skipRows ?? (options.strict ? 0 : firstRowOf(rows, options.header !== false));
  if (!spaced && !options.strict && options.delimiter === undefined && isSpaced(rows.slice(first), delimiter)) {
    return readingOf(text, start, delimiter, options, true);
  }
  return { delimiter, spaced, rows, first, regularity: regularityBelow(rows, first) };
}

/** The rows up to a quote that the sample does not close. It is for the scanner to find fault with quotes. */
function parseRows(text: Buffer, offset: number, delimiter: string, spaced: boolean): Row[] {
  const rows: Row[] = [];
  try {
    parse(text.subarray(offset), {
      delimiter,
      record_delimiter: LINE_ENDS,
      relax_column_count: true,
      relax_quotes: true,
      ltrim: spaced,
      on_record: (cells: string[], { bytes }): null => {
        rows.push({ cells, start: rows.at(-1)?.end ?? offset, end: offset + bytes });
        return null;
      },
    });
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
  }
  return rows;
}

/** A space follows each delimiter of the header, and most of those below it. */
function isSpaced(rows: readonly Row[], delimiter: string): boolean {
  const laterCells = ({ cells }: Row): string[] => cells.slice(1).filter((cell) => cell !== '');
  const spacedShare = (cells: string[]): number => cells.filter((cell) => cell[0] === ' ').length / cells.length;
  if (delimiter === '\t' || rows.length === 0 || spacedShare(laterCells(rows[0])) !== 1) return false;
  return spacedShare(rows.flatMap(laterCells)) >= REGULAR_ENOUGH;
}

function regularityBelow(rows: readonly Row[], first: number): number {
  const below = rows.slice(first + 1).filter((row) => filledCount(row) > 0);
  if (below.length === 0) return 1;
  return below.filter(({ cells }) => cells.length === rows[first].cells.length).length / below.length;
}

/** Skips empty rows, and a title: rows with at most one filled cell, above what can only be a header. */
function firstRowOf(rows: readonly Row[], hasHeader: boolean): number {
  const belowTitle = rows.findIndex((row) => filledCount(row) > 1);
  if (hasHeader && belowTitle > 0 && looksLikeHeader(rows, belowTitle)) return belowTitle;
  const firstFilled = rows.findIndex((row) => filledCount(row) > 0);
  return firstFilled < 0 ? rows.length : firstFilled;
}

/** A full row of text, above rows of its width. Empty cells at its end are those of a trailing delimiter. */
function looksLikeHeader(rows: readonly Row[], index: number): boolean {
  const names = rows[index].cells.slice(0, filledCount(rows[index]));
  const hasRows = rows.slice(index + 1).some((row) => filledCount(row) > 0);
  const isFull = rows.every((row) => filledCount(row) <= names.length);
  return (
    hasRows &&
    isFull &&
    names.every((name) => isFilled(name) && !isDatum(name.trim())) &&
    regularityBelow(rows, index) >= REGULAR_ENOUGH
  );
}

function doubtsAbout(reading: Reading, rival: Reading | undefined, options: ReadOptions): string[] {
  const { delimiter, spaced, rows, first, regularity } = reading;
  const doubts: string[] = [];
  if (rival?.regularity === regularity && rival.first === first) {
    const [chosen, other] = [delimiter, rival.delimiter].map(delimiterName);
    doubts.push(`cells are split at '${chosen}', but '${other}' would fit as well; choose with --delimiter`);
  }
  if (spaced) doubts.push(`the spaces after each '${delimiter}' are dropped; --delimiter '${delimiter}' keeps them`);
  if (options.header === false || options.strict || options.skipRows !== undefined) return doubts;
  if (rows.slice(0, first).some((row) => filledCount(row) > 0)) {
    doubts.push(`skipped a title, and took row ${first + 1} for the header; --skip-rows 0 keeps the title`);
  }
  const names = filledCount(rows[first]);
  const fuller = rows.findIndex((row, index) => index > first && filledCount(row) > names + 1);
  if (fuller > 0 && looksLikeHeader(rows, fuller)) {
    doubts.push(
      `row ${fuller + 1} looks more like a header than row ${first + 1}; if it is, use --skip-rows ${fuller}`,
    );
  } else if (rows[first].cells.every((cell) => isDatum(cell.trim()))) {
    doubts.push('the header looks like data; if it is, use --no-header');
  }
  return doubts;
}

function lineAt(text: Buffer, offset: number): number {
  return text.toString('latin1', 0, offset).split(/\r\n|\n|\r/).length;
}

function refuseUnreadHeader(file: string, text: Buffer, offset: number): void {
  if (!text.includes('"', offset)) return;
  throw new HiveletError('data', 'a quote is never closed', { position: { file, line: lineAt(text, offset) } });
}

/** The scanner starts below the header, so its checks are made here. */
function checkHeader(file: string, text: Buffer, { cells, start, end }: Row, delimiter: string): void {
  const position = { file, line: lineAt(text, start) };
  if (!isUtf8(text.subarray(start, end))) {
    throw new HiveletError('data', 'the header is not UTF-8 text', {
      position,
      hint: 'name its encoding with --encoding',
    });
  }
  // Where text follows a closing quote, csv-parse gives the cell with its quotes.
  const swallowed = cells.find((cell) => cell.startsWith('"') && (cell.includes(delimiter) || /[\r\n]/.test(cell)));
  if (swallowed !== undefined && !text.subarray(start, end).includes('"""')) {
    throw new HiveletError('data', 'text follows a closing quote in the header', { position });
  }
}

export function isValue(cell: string | undefined, nullText: string | undefined): cell is string {
  return cell !== undefined && cell !== nullText && isFilled(cell);
}
