// Whether a file of tabs has quoting. Most have none, and their quotes are text; spreadsheets quote as in CSV.
// Where the sample leaves it open, quotes are taken to enclose cells, and the scanner reads the stray ones as text.
import { hasWidth, isFilled, parseRows, type SampleRow, type Syntax } from './sample-rows';

const ENCLOSED = /^"((?:[^"]|"")*)"$/;

/** The sample's rows, and the quote that they were read with. */
export function readTabbedRows(text: Buffer, offset: number, syntax: Syntax, whole: boolean): [SampleRow[], string] {
  const quoted = parseRows(text, offset, syntax);
  if (!text.includes('"', offset)) return [quoted, syntax.quote];
  const lines = parseRows(text, offset, { ...syntax, quote: '' });
  const header = lines.findIndex(({ cells }) => cells.length > 1);
  if (header < 0) return [quoted, syntax.quote];
  const width = lines[header].cells.length;
  const wholeRows = (rows: readonly SampleRow[]): number => rows.filter((row) => hasWidth(row, width)).length;
  const isRegular = lines.slice(header).every((row) => hasWidth(row, width) || !row.cells.some(isFilled));
  const hasQuotedHeader = lines[header].cells.some((cell) => cell.startsWith('"'));
  if (!isRegular && (hasQuotedHeader || wholeRows(lines) <= wholeRows(quoted))) return [quoted, syntax.quote];

  // The last line of a sample may be the first of a quoted cell that has several.
  const cells = (whole ? lines : lines.slice(0, -1)).flatMap((row) => row.cells.filter((cell) => cell.includes('"')));
  const showsQuoting =
    lines[header].cells.every((cell) => ENCLOSED.test(cell)) ||
    cells.some((cell) => ENCLOSED.exec(cell)?.[1].includes('""'));
  const hasStray = cells.some((cell) => !ENCLOSED.test(cell));
  if (isRegular && !showsQuoting && hasStray && cells.some((cell) => cell.startsWith('"'))) return [lines, ''];
  const unquoted = (cell: string): string => ENCLOSED.exec(cell)?.[1].replaceAll('""', '"') ?? cell;
  return [lines.map((row) => ({ ...row, cells: row.cells.map(unquoted) })), syntax.quote];
}
