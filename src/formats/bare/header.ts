// Tells the header of a CSV file from what may lie above it: comment lines, empty rows and a title.
import { readMoment } from './dates';
import { readNumeral } from './numbers';
import { filledCount, hasWidth, isFilled, parseRows, type SampleRow, type Syntax } from './sample-rows';

export const REGULAR_ENOUGH = 0.7;

export function isDatum(cell: string): boolean {
  const text = cell.trim();
  return !!(readNumeral(text, '.') ?? readNumeral(text, ',') ?? readMoment(text, 'day'));
}

/** The lines that start with `#` at the top of a file: where the last one starts, and where it ends. */
export function leadingHashLines(text: Buffer, offset: number): { last: number; end: number } | undefined {
  const line = /[\r\n]*(#[^\r\n]*(?:\r\n|\n|\r))/y;
  const rest = text.toString('latin1', offset);
  let found: { last: number; end: number } | undefined;
  for (let match = line.exec(rest); match; match = line.exec(rest)) {
    found = { last: offset + line.lastIndex - match[1].length, end: offset + line.lastIndex };
  }
  return found;
}

/** Whether the last such line is the table's first row, as in `#id,name` or `# x,y`, and no comment. */
export function startsTable(line: Buffer, below: readonly SampleRow[], syntax: Syntax, hasHeader: boolean): boolean {
  const [row] = parseRows(line, 0, syntax);
  const [next, ...rest] = below.filter((other) => filledCount(other) > 0);
  if (!next) return true;
  if (!row || !hasWidth(next, row.cells.length)) return false;
  const isProse = /^#+\s+\S|^##/.test(row.cells[0]);
  if (!hasHeader) return !isProse;
  if (next.cells.some(isDatum)) return true;
  const hasSpacedCommas = row.cells.slice(1).some((cell) => cell.startsWith(' '));
  if (isProse && (row.cells.length === 1 || hasSpacedCommas)) return false;
  // Text above a column of numbers or dates is that column's name, so the header is the next row.
  const namesData = (name: string, position: number): boolean =>
    isFilled(name) && rest.length > 0 && rest.every(({ cells }) => isDatum(cells[position] ?? ''));
  return !(isProse && next.cells.some(namesData));
}

/** The share of the rows below this one that are as wide as it is. */
export function regularityBelow(rows: readonly SampleRow[], first: number): number {
  const below = rows.slice(first + 1).filter((row) => filledCount(row) > 0);
  if (below.length === 0) return 1;
  return below.filter((row) => hasWidth(row, rows[first].cells.length)).length / below.length;
}

/** Skips empty rows, and a title: rows with at most one filled cell, above what can only be a header. */
export function firstRowOf(rows: readonly SampleRow[], hasHeader: boolean): number {
  const belowTitle = rows.findIndex((row) => filledCount(row) > 1);
  if (hasHeader && belowTitle > 0) {
    // A data frame of one column leaves the names of its index blank, so its header has one filled cell too.
    const last = filledCount(rows[belowTitle]) - 1;
    if (isFilled(rows[belowTitle - 1].cells[last] ?? '')) return belowTitle - 1;
    if (looksLikeHeader(rows, belowTitle)) return belowTitle;
  }
  const firstFilled = rows.findIndex((row) => filledCount(row) > 0);
  return firstFilled < 0 ? rows.length : firstFilled;
}

/** A full row of text, above rows of its width. It may lack the name of an index, and end in a delimiter. */
export function looksLikeHeader(rows: readonly SampleRow[], index: number): boolean {
  const { cells } = rows[index];
  const width = cells.findLastIndex(isFilled) + 1;
  return (
    rows.slice(index + 1).some((row) => filledCount(row) > 0) &&
    rows.every((row) => filledCount(row) <= width) &&
    cells.slice(0, width).every((name, position) => (isFilled(name) ? !isDatum(name) : position === 0)) &&
    regularityBelow(rows, index) >= REGULAR_ENOUGH
  );
}
