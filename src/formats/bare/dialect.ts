// Finds how a CSV file is laid out: its delimiter, what lies above its header, and where its rows start.
import { isUtf8 } from 'node:buffer';
import { HiveletError } from '../../errors';
import { LIMITS } from '../../errors/limits';
import { withoutCompressionExtension } from '../compression';
import {
  firstRowOf,
  isDatum,
  leadingHashLines,
  looksLikeHeader,
  REGULAR_ENOUGH,
  regularityBelow,
  startsTable,
} from './header';
import type { FileSample } from './sample';
import {
  filledCount,
  hasWidth,
  isFilled,
  parseRows,
  parseSoundRows,
  type SampleRow,
  type Syntax,
  syntaxOf,
} from './sample-rows';
import { readTabbedRows } from './tab-quotes';
import type { ReadOptions } from './table';

export interface CsvDialect {
  readonly syntax: Syntax;
  /** Most rows end in a delimiter that the header lacks. */
  readonly trailingDelimiter: boolean;
  /** How many rows lie above the header. */
  readonly skippedRows: number;
  /** As the file spells it, or blank if it has none. It has no cells if the file is empty. */
  readonly header: readonly string[];
  readonly dataOffset: number;
  readonly rows: readonly (readonly string[])[];
  readonly notices: readonly string[];
}

/** One way to read the sample. */
interface Reading {
  readonly syntax: Syntax;
  /** How many lines of comments were skipped unasked, above the rows. */
  readonly commentLines: number;
  readonly rows: readonly SampleRow[];
  /** The index of the header, or of the first row of data if there is none. */
  readonly first: number;
  /** The share of the rows below it that are as wide as it is. */
  readonly regularity: number;
}

/** On a tie the first wins: text holds commas far more often than tabs or semicolons. */
const DELIMITERS = ['\t', ';', ',', '|'];
const BOM = Buffer.from('\ufeff');
/** Well past the limit, since a header's names may hold the other delimiters. */
const VAST_HEADER_CELLS = 10 * LIMITS.columns;

export const delimiterName = (delimiter: string): string => (delimiter === '\t' ? 'tab' : delimiter);

/** Whether quotes are in doubt. They are in a file of tabs, unless the user has spoken. */
export const doubtsQuotes = (delimiter: string, { quote, strict }: ReadOptions): boolean =>
  delimiter === '\t' && quote === undefined && !strict;

/** Nothing if the sample ends too soon to tell. */
export function findDialect(name: string, sample: FileSample, options: ReadOptions): CsvDialect | undefined {
  const { text } = sample;
  const afterBom = text.subarray(0, BOM.length).equals(BOM) ? BOM.length : 0;
  // Excel reads and writes a first line that names the delimiter.
  const declaration = /^"?sep=([^\r\n"])"?(?:\r\n|\n|\r)/i.exec(text.toString('latin1', afterBom, afterBom + 16));
  const start = afterBom + (declaration && options.skipRows === undefined ? declaration[0].length : 0);
  const usual = /\.(tsv|tab)$/i.test(withoutCompressionExtension(name)) ? '\t' : ',';
  const given = options.delimiter ?? declaration?.[1] ?? (options.strict ? usual : undefined);
  const candidates = given
    ? [given]
    : DELIMITERS.filter((delimiter) => delimiter === usual || text.includes(delimiter));
  if (options.skipRows === undefined) refuseVastHeader(name, text, start, candidates);
  const readings = candidates.map((delimiter) =>
    readingOf(sample, start, { ...syntaxOf(options), delimiter }, options),
  );
  const [best, rival] = readings.filter((reading) => widthOf(reading) > 1).sort(compareReadings);
  const reading = best ?? readings[candidates.indexOf(given ?? usual)];
  const { syntax, rows, first, commentLines } = reading;
  const dataRows = rows.slice(options.header === false ? first : first + 1);
  if (
    dataRows.length === 0 &&
    !sample.whole &&
    (rows.length <= first || sample.hurried || text.length < LIMITS.rowBytes / 64)
  ) {
    return undefined;
  }
  if (rows.length <= first) {
    refuseUnreadHeader(name, text, rows.at(-1)?.end ?? start, syntax);
    const nothing = { skippedRows: 0, header: [], rows: [], notices: [] };
    return { ...nothing, syntax, trailingDelimiter: false, dataOffset: text.length };
  }
  const { cells, start: headerStart, end } = rows[first];
  if (options.header !== false) checkHeader(name, text, rows[first], syntax);
  const filled = dataRows.filter((row) => filledCount(row) > 0);
  const trailing = filled.filter((row) => row.cells.length > cells.length && hasWidth(row, cells.length));
  return {
    syntax,
    // In a row here and there, an empty cell too many more likely comes of a delimiter that lacks its quotes.
    trailingDelimiter: !options.strict && 2 * trailing.length > filled.length,
    skippedRows: commentLines + first,
    header: options.header === false ? cells.map(() => '') : cells,
    dataOffset: options.header === false ? headerStart : end,
    // The cells of a row that will be set aside say nothing about types.
    rows: dataRows
      .filter((row) => !options.rejects || !row.cells.slice(cells.length).some(isFilled))
      .map((row) => row.cells),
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
  return b.regularity - a.regularity || a.commentLines + a.first - (b.commentLines + b.first) || byWidth;
}

function readingOf(sample: FileSample, start: number, syntax: Syntax, options: ReadOptions): Reading {
  const { text, whole } = sample;
  const { delimiter } = syntax;
  const hasHeader = options.header !== false;
  const read = (offset: number): [SampleRow[], string] =>
    doubtsQuotes(delimiter, options)
      ? readTabbedRows(text, offset, syntax, whole)
      : [options.rejects ? parseSoundRows(sample, offset, syntax) : parseRows(text, offset, syntax), syntax.quote];
  const looksForComments = options.skipRows === undefined && options.comment === undefined && !options.strict;
  const hashes = looksForComments ? leadingHashLines(text, start) : undefined;
  let offset = hashes?.end ?? start;
  let [rows, quote] = read(offset);
  // A sample that ends among the comments is left without rows, so that it grows.
  if (
    hashes &&
    (whole || rows.length > 0) &&
    startsTable(text.subarray(hashes.last, offset), rows, syntax, hasHeader)
  ) {
    // If nothing else follows, the lines are all there is to the table.
    offset = rows.length === 0 ? start : hashes.last;
    [rows, quote] = read(offset);
  }
  const first = options.skipRows ?? (options.strict ? 0 : firstRowOf(rows, hasHeader));
  if (!syntax.spaced && !options.strict && options.delimiter === undefined && isSpaced(rows.slice(first), delimiter)) {
    return readingOf(sample, start, { ...syntax, spaced: true }, options);
  }
  const commentLines = lineAt(text, offset) - lineAt(text, start);
  return { syntax: { ...syntax, quote }, commentLines, rows, first, regularity: regularityBelow(rows, first) };
}

/** A space follows each delimiter of the header, and most of those below it. */
function isSpaced(rows: readonly SampleRow[], delimiter: string): boolean {
  const laterCells = ({ cells }: SampleRow): string[] => cells.slice(1).filter((cell) => cell !== '');
  const spacedShare = (cells: string[]): number => cells.filter((cell) => cell[0] === ' ').length / cells.length;
  if (delimiter === '\t' || rows.length === 0 || spacedShare(laterCells(rows[0])) !== 1) return false;
  return spacedShare(rows.flatMap(laterCells)) >= REGULAR_ENOUGH;
}

function doubtsAbout(reading: Reading, rival: Reading | undefined, options: ReadOptions): string[] {
  const { rows, first, regularity, commentLines } = reading;
  const { delimiter, spaced, quote } = reading.syntax;
  const doubts: string[] = [];
  if (rival?.regularity === regularity && rival.first + rival.commentLines === first + commentLines) {
    const [chosen, other] = [delimiter, rival.syntax.delimiter].map(delimiterName);
    doubts.push(`cells are split at '${chosen}', but '${other}' would fit as well; choose with --delimiter`);
  }
  if (spaced) doubts.push(`the spaces after each '${delimiter}' are dropped; --delimiter '${delimiter}' keeps them`);
  if (quote === '' && options.quote === undefined) {
    doubts.push(`quotes are read as text, since some enclose no cell; --quote '"' reads them as in CSV`);
  }
  if (commentLines > 0) {
    doubts.push("skipped the # lines at the top; --comment '#' skips later ones too, and --skip-rows 0 keeps them");
  }
  if (options.header === false || options.strict || options.skipRows !== undefined) return doubts;
  if (rows.slice(0, first).some((row) => filledCount(row) > 0)) {
    doubts.push(
      `skipped a title, and took row ${commentLines + first + 1} for the header; --skip-rows 0 keeps the title`,
    );
  }
  const names = filledCount(rows[first]);
  const fuller = rows.findIndex((row, index) => index > first && filledCount(row) > names + 1);
  if (fuller > 0 && looksLikeHeader(rows, fuller)) {
    const [taken, likelier] = [commentLines + first, commentLines + fuller];
    doubts.push(
      `row ${likelier + 1} looks more like a header than row ${taken + 1}; if it is, use --skip-rows ${likelier}`,
    );
  } else if (rows[first].cells.every(isDatum)) {
    doubts.push('the header looks like data; if it is, use --no-header');
  }
  return doubts;
}

function lineAt(text: Buffer, offset: number): number {
  return text.toString('latin1', 0, offset).split(/\r\n|\n|\r/).length;
}

function refuseUnreadHeader(file: string, text: Buffer, offset: number, { quote }: Syntax): void {
  if (quote === '' || !text.includes(quote, offset)) return;
  throw new HiveletError('data', 'a quote is never closed', { position: { file, line: lineAt(text, offset) } });
}

/** The scanner starts below the header, so its checks are made here. */
function checkHeader(file: string, text: Buffer, { cells, start, end }: SampleRow, { delimiter, quote }: Syntax): void {
  const position = { file, line: lineAt(text, start) };
  if (!isUtf8(text.subarray(start, end))) {
    throw new HiveletError('data', 'the header is not UTF-8 text', {
      position,
      hint: 'name its encoding with --encoding',
    });
  }
  // Where text follows a closing quote, csv-parse gives the cell with its quotes.
  const swallowed = cells.find(
    (cell) => quote !== '' && cell.startsWith(quote) && (cell.includes(delimiter) || /[\r\n]/.test(cell)),
  );
  if (swallowed !== undefined && !text.subarray(start, end).includes(quote.repeat(3))) {
    throw new HiveletError('data', 'text follows a closing quote in the header', { position });
  }
}

export const nullTextsOf = ({ nullText = [] }: ReadOptions): string[] => [nullText].flat();

export function isValue(cell: string | undefined, nullTexts: readonly string[]): cell is string {
  return cell !== undefined && isFilled(cell) && !nullTexts.includes(cell);
}
