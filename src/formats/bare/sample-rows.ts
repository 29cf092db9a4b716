// Splits a sample into rows with csv-parse. It is lenient: finding fault with quotes is left to the scanner.
import { CsvError, parse } from 'csv-parse/sync';
import { HiveletError } from '../../errors';
import type { FileSample } from './sample';
import type { ReadOptions } from './table';

export interface SampleRow {
  readonly cells: readonly string[];
  /** Offsets in the file. */
  readonly start: number;
  readonly end: number;
}

/** The characters that have a meaning in a file. */
export interface Syntax {
  readonly delimiter: string;
  /** The spaces that follow a delimiter are no part of the cell. */
  readonly spaced: boolean;
  /** Empty if nothing encloses cells. */
  readonly quote: string;
  readonly escape?: string;
  readonly comment?: string;
}

const LINE_ENDS = ['\r\n', '\n', '\r'];
const MOST_RESTARTS = 20;
/** It cannot be in text, so it and one letter can stand in for an escape and the character after it. */
const MASK = '\0';

/** The part of the syntax that the user decides. */
export function syntaxOf({
  quote = '"',
  escape: given,
  comment,
  delimiter = '',
}: ReadOptions): Omit<Syntax, 'delimiter'> {
  const refuse = (message: string): never => {
    throw new HiveletError('usage', message);
  };
  const isUsable = (text: string): boolean =>
    /^[!-~]$/.test(text) && !/[a-z\d]/i.test(text) && !delimiter.includes(text);
  const hasQuote = quote !== '' && quote.toLowerCase() !== 'none';
  if (hasQuote && !isUsable(quote)) refuse('--quote takes none, or one ASCII mark that is not the delimiter');
  if (given !== undefined && !isUsable(given)) refuse('--escape takes one ASCII mark that is not the delimiter');
  if (comment !== undefined && !/^[^\r\n]+$/.test(comment)) refuse('--comment cannot be empty, or hold a line end');
  // A quote is always its own escape.
  return { spaced: false, quote: hasQuote ? quote : '', escape: given === quote ? undefined : given, comment };
}

/** The rows up to a quote that the sample does not close. */
export function parseRows(text: Buffer, offset: number, syntax: Syntax): SampleRow[] {
  const { delimiter, spaced, quote, escape: escapeMark, comment } = syntax;
  const specials = `${escapeMark}${quote}${delimiter[0]}\r\n`;
  const unmasked = (cell: string): string =>
    cell.replace(/\0([A-E])/g, (_, letter) => specials[letter.charCodeAt(0) - 65]);
  const rows: SampleRow[] = [];
  try {
    parse(escapeMark ? masked(text.subarray(offset), specials) : text.subarray(offset), {
      delimiter,
      quote: quote || false,
      escape: quote || null,
      comment,
      comment_no_infix: true,
      record_delimiter: LINE_ENDS,
      relax_column_count: true,
      relax_quotes: true,
      ltrim: spaced,
      on_record: (cells: string[], { bytes }): null => {
        const start = rows.at(-1)?.end ?? offset;
        rows.push({ cells: escapeMark ? cells.map(unmasked) : cells, start, end: offset + bytes });
        return null;
      },
    });
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
  }
  return rows;
}

/** The rows of a sample from which those with broken quotes will be set aside: it goes on at the line after each. */
export function parseSoundRows({ text, whole }: FileSample, offset: number, syntax: Syntax): SampleRow[] {
  const sound: SampleRow[] = [];
  // Where text follows a closing quote, csv-parse gives the cell with its quotes.
  const isBroken = ({ cells, start, end }: SampleRow): boolean =>
    cells.some((cell) => cell[0] === syntax.quote) && !text.subarray(start, end).includes(syntax.quote.repeat(3));
  for (let start = offset, restarts = 0; restarts < MOST_RESTARTS; restarts++) {
    const rows = parseRows(text, start, syntax);
    // The first row is the header, which cannot be set aside.
    const broken = rows.findIndex((row) => row.start > offset && isBroken(row));
    for (const row of broken < 0 ? rows : rows.slice(0, broken)) sound.push(row);
    const stop = broken < 0 ? (rows.at(-1)?.end ?? start) : rows[broken].start;
    const mayCloseLater = broken < 0 && !whole && stop > text.length / 2;
    start = text.indexOf('\n', stop) + 1;
    if (mayCloseLater || start === 0 || sound.length === 0) break;
  }
  return sound;
}

/** csv-parse knows escapes only between quotes, so it is given a copy of the same length in which they are hidden. */
function masked(text: Buffer, specials: string): Buffer {
  const copy = Buffer.from(text);
  for (let at = copy.indexOf(specials[0]); at >= 0; at = copy.indexOf(specials[0], at + 2)) {
    const special = specials.indexOf(String.fromCharCode(copy[at + 1]));
    if (special >= 0) copy.write(MASK + String.fromCharCode(65 + special), at);
  }
  return copy;
}

export const isFilled = (cell: string): boolean => cell.trim() !== '';
export const filledCount = ({ cells }: SampleRow): number => cells.filter(isFilled).length;

/** Whether a row has that many cells, not counting the empty ones that delimiters at its end add. */
export function hasWidth({ cells }: SampleRow, width: number): boolean {
  return cells.length >= width && cells.slice(width).every((cell) => cell === '');
}
