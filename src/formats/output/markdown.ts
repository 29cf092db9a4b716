import { printable } from '../../errors/wording';
import { type Field, isNumeric } from '../../types';
import type { FileWriter } from '../format';
import { headed } from './headed';
import { type ShownRow, shownRows } from './shown';

/** What could open markup inside a cell. An underscore between letters cannot, and names are full of those. */
const MARKUP = /[\\`*[\]<>|~&$]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu;

const asText = (text: string): string => printable(text).replace(MARKUP, '\\$&');
const line = (cells: ShownRow): string => `| ${cells.map((cell) => cell ?? 'NULL').join(' | ')} |\n`;

export function markdownPrinter(fields: readonly Field[]): FileWriter {
  const names = line(fields.map(({ name }) => asText(name)));
  const alignments = line(fields.map(({ type }) => (isNumeric(type) ? '---:' : '---')));
  return headed(names + alignments, (batch, out) => out.text(shownRows(batch, asText).map(line).join('')));
}
