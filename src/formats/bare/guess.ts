// The type of a CSV column, from the cells that have been seen. The guess always fits all of them.
import { BOOLEAN, DATE, type DataType, isNumeric, STRING, TIMESTAMP } from '../../types';
import type { CsvColumn } from '../spec';
import { formattedMomentReader, looksLikeDate, type Moment, readMoment } from './dates';
import { type DecimalMark, type Numeral, numberType, readNumeral } from './numbers';
import type { ReadOptions } from './table';

export interface Guess {
  readonly type: DataType;
  readonly spelling: Partial<CsvColumn>;
  /** A cell that is a date, in an order that is not known. */
  readonly ambiguousDate?: string;
  /** A cell that may be another number, or no number at all, and how it is read. */
  readonly doubtfulNumber?: { readonly text: string; readonly plain: string };
}

/** What is known of the file as a whole. */
export interface Habits extends Pick<ReadOptions, 'strict' | 'dateFormat'> {
  readonly delimiter: string;
  /** The decimal mark, if some column leaves no doubt of it. */
  readonly decimalMark?: DecimalMark;
}

export const TEXT_GUESS: Guess = { type: STRING, spelling: {} };

/** Lists of codes, such as `101,102,103`, and some IP addresses look like numbers with marks between their thousands. */
const couldBeList = (cell: string): boolean => /^[1-9]\d\d(?:([,.])[1-9]\d\d(?:\1[1-9]\d\d)*)?$/.test(cell);

/** The cells are trimmed, and none is empty. */
export function guessColumn(cells: readonly string[], habits: Habits): Guess {
  if (cells.length === 0) return TEXT_GUESS;
  if (cells.every((cell) => /^(true|false)$/i.test(cell))) return { type: BOOLEAN, spelling: {} };
  if (cells.every(couldBeList) && cells.some((cell) => cell.length > '101,102'.length)) return TEXT_GUESS;
  return guessFormatted(cells, habits) ?? guessNumber(cells, habits) ?? guessMoment(cells, habits);
}

/** How the cells spell a type that the user has chosen. */
export function guessSpelling(cells: readonly string[], type: DataType, habits: Habits): Guess {
  const isMoment = type.kind === 'date' || type.kind === 'timestamp';
  const guess = isNumeric(type)
    ? guessNumber(cells, habits)
    : isMoment
      ? (guessFormatted(cells, habits) ?? guessMoment(cells, habits))
      : undefined;
  const unsettled = isMoment && guess?.type.kind === 'string' ? { dateFormat: habits.dateFormat } : {};
  return {
    ...guess,
    type,
    spelling: { decimalMark: habits.decimalMark ?? '.', ...guess?.spelling, ...unsettled, declared: true },
  };
}

/** The decimal mark of a file, if its columns show one and do not show both. */
export function evidentDecimalMark(columns: readonly (readonly string[])[]): DecimalMark | undefined {
  const shows = (mark: DecimalMark, other: DecimalMark): boolean =>
    columns.some(
      (cells) =>
        cells.some((cell) => cell.includes(mark)) &&
        readAll(cells, (cell) => readNumeral(cell, mark)) &&
        !readAll(cells, (cell) => readNumeral(cell, other)),
    );
  const comma = shows(',', '.');
  return comma === shows('.', ',') ? undefined : comma ? ',' : '.';
}

function readAll<T>(cells: readonly string[], read: (cell: string) => T | undefined): T[] | undefined {
  const results: T[] = [];
  for (const cell of cells) {
    const result = read(cell);
    if (result === undefined) return undefined;
    results.push(result);
  }
  return results;
}

function guessNumber(cells: readonly string[], { strict, delimiter, decimalMark }: Habits): Guess | undefined {
  const withPoint = readAll(cells, (cell) => readNumeral(cell, '.'));
  if (strict) return withPoint?.some(({ grouped }) => grouped) ? undefined : numberGuess(withPoint, '.');
  const marked = cells.findIndex((cell) => /[.,]/.test(cell));
  // Points alone, as in 10.200.100.100, are no sign of a decimal comma.
  const mayHaveComma = decimalMark === ',' || cells.some((cell) => cell.includes(','));
  const withComma = mayHaveComma ? readAll(cells, (cell) => readNumeral(cell, ',')) : undefined;
  const likelyMark = decimalMark ?? (delimiter === ';' ? ',' : '.');
  const mark = withComma && (!withPoint || likelyMark === ',') ? ',' : '.';
  const numerals = mark === ',' ? withComma : withPoint;
  const guess = numberGuess(numerals, mark);
  if (!guess || !numerals || marked < 0) return guess;
  const readsTwoWays =
    !decimalMark && withPoint && (withComma || delimiter === ';') && cells.every((cell) => readNumeral(cell, ','));
  // Where no semicolons show that decimal commas are the custom, `1,2` could be a list.
  const isDoubtful = readsTwoWays || (mark === ',' && delimiter !== ';');
  const doubted = isDoubtful ? marked : cells.findIndex((cell, index) => couldBeLabel(cell, numerals[index], cells));
  return doubted < 0
    ? guess
    : {
        ...guess,
        doubtfulNumber: {
          text: cells[doubted],
          plain: isDoubtful ? numerals[doubted].plain : String(Number(numerals[doubted].plain)),
        },
      };
}

/** A number that may be a list, or a version: `1.10` beside `1.1`. */
function couldBeLabel(cell: string, { grouped }: Numeral, cells: readonly string[]): boolean {
  // The items of a list would not start with a zero.
  return grouped
    ? /^\d+([,.])\d{3}(\1\d{3})*$/.test(cell) && !cells.some((other) => /[,.]0/.test(other))
    : /^\d+\.[1-9]0$/.test(cell) && cells.includes(cell.slice(0, -1));
}

function numberGuess(numerals: readonly Numeral[] | undefined, decimalMark: DecimalMark): Guess | undefined {
  const type = numerals && numberType(numerals, true);
  if (!numerals || !type) return undefined;
  const grouped = numerals.some((numeral) => numeral.grouped);
  const ragged = numerals.some(({ decimals }) => decimals !== numerals[0].decimals);
  return { type, spelling: { decimalMark, grouped, ragged } };
}

function momentGuess(moments: readonly Moment[] | undefined, spelling: Guess['spelling']): Guess | undefined {
  return moments && { type: moments.some(({ hasClock }) => hasClock) ? TIMESTAMP : DATE, spelling };
}

export function guessFormatted(cells: readonly string[], { dateFormat }: ReadOptions): Guess | undefined {
  if (dateFormat === undefined) return undefined;
  return momentGuess(readAll(cells, formattedMomentReader(dateFormat)), { dateFormat });
}

function guessMoment(cells: readonly string[], { strict }: Habits): Guess {
  const inOrder = (dateOrder: CsvColumn['dateOrder']): Guess | undefined =>
    momentGuess(
      readAll(cells, (cell) => (strict && !/^\d{4}-/.test(cell) ? undefined : readMoment(cell, dateOrder))),
      { dateOrder },
    );
  const unordered = inOrder(undefined);
  if (unordered) return unordered;
  const readings = [inOrder('day'), inOrder('month')].filter((guess) => guess !== undefined);
  if (readings.length === 1) return readings[0];
  return cells.every(looksLikeDate) ? { ...TEXT_GUESS, ambiguousDate: cells[0] } : TEXT_GUESS;
}
