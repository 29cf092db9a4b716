// What a CSV file is read as, where its author may have meant something else.
import { readRangeAtOnce } from '../../storage';
import { meansMissing } from './cells';
import { type CsvDialect, isValue } from './dialect';
import type { Guess } from './guess';
import type { BareFile } from './sample';

const TAIL_BYTES = 1024;
const TOTALS_ROW = /[\r\n]"?((?:grand )?totals?|sum):?"?[,;\t|][^\r\n]*\d[^\r\n]*[\s,;|]*$/i;
const NAME_OF_DATE = /(?<![a-z])(date|DATE)(?![a-z])|Date(?![a-z])|_(at|on)$/;

export function totalsNotices(file: BareFile): string[] {
  if (file.isPipe || file.compression || file.encoding) return [];
  const label = TOTALS_ROW.exec(readRangeAtOnce(file, Math.max(0, file.size - TAIL_BYTES), TAIL_BYTES).toString())?.[1];
  return label
    ? [`${file.name}: the last row starts with '${label}', and is read as data; WHERE can leave it out`]
    : [];
}

/** A row of units, or a second header, would otherwise turn columns of numbers into text without a word. */
export function unitsNotices(
  table: string,
  names: readonly string[],
  [first, ...rest]: CsvDialect['rows'],
  nullTexts: readonly string[],
): string[] {
  if (rest.length < 2 || first.some((cell) => /\d/.test(cell ?? ''))) return [];
  const holdsNumbers = (position: number): boolean =>
    rest.every((row) => /^\s*-?[\d.,]+\s*$/.test(row[position] ?? ''));
  const spoilt = names.findIndex(
    (_, position) => isValue(first[position], nullTexts) && !meansMissing(first[position]) && holdsNumbers(position),
  );
  if (spoilt < 0) return [];
  return [
    `${table}: the first row has '${first[spoilt]}' where ${names[spoilt]} has numbers, and is read as data; WHERE can leave it out`,
  ];
}

export function doubtfulNumberNotices(table: string, names: readonly string[], guesses: readonly Guess[]): string[] {
  return guesses.flatMap(({ doubtfulNumber }, index) => {
    if (!doubtfulNumber) return [];
    const { text, plain } = doubtfulNumber;
    return [`${table}: '${text}' in ${names[index]} is read as ${plain}; if that is wrong, keep the text with --types`];
  });
}

/** A spreadsheet saves a date that has lost its format as a count of days. These run from 1954 to 2064. */
export function serialDateNotices(
  table: string,
  names: readonly string[],
  guesses: readonly Guess[],
  cells: readonly (readonly string[])[],
): string[] {
  return names.flatMap((name, index) => {
    const [first] = cells[index];
    const isSerial = (cell: string): boolean => /^[2-5]\d{4}([.,]\d+)?$/.test(cell);
    if (!first || guesses[index].spelling.declared || !NAME_OF_DATE.test(name) || !cells[index].every(isSerial))
      return [];
    return [
      `${table}: '${first}' in ${name} is read as a number; if it is a spreadsheet's date, add it to 1899-12-30 with date_add`,
    ];
  });
}
