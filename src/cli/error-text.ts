import stringWidth from 'string-width';
import type { HiveletError, Position } from '../errors';
import { maskSecrets } from '../errors/secrets';
import { printable } from '../errors/wording';
import type { Palette } from './palette';

/** How much of a long line is shown on each side of the caret. */
const EXCERPT_REACH = 80;

/** The first line has the form that editors and CI systems know from compilers. */
export function errorLines(
  { message, details: { position, hint } }: HiveletError,
  colours: Palette,
  severity: 'error' | 'warning' = 'error',
): string[] {
  const label = (severity === 'error' ? colours.red : colours.yellow)(`${severity}:`);
  const place = position && [printable(position.file), position.line, position.column].filter(Boolean).join(':');
  return [
    `${place ? `${colours.bold(place)}: ` : ''}${label} ${printable(message)}`,
    ...(position ? excerptLines(position, colours) : []),
    ...(hint ? [`${colours.cyan('hint:')} ${printable(hint)}`] : []),
  ];
}

function excerptLines({ excerpt, line, column, width = 1 }: Position, colours: Palette): string[] {
  if (excerpt === undefined) return [];
  const characters = [...maskSecrets(excerpt)];
  const caret = (column ?? 1) - 1;
  const start = caret > EXCERPT_REACH ? caret - EXCERPT_REACH / 2 : 0;
  const end = caret + EXCERPT_REACH;
  const shown = (from: number, to: number): string =>
    printable(characters.slice(from, to).join('').replaceAll('\t', '  '));
  const before = `${start > 0 ? '…' : ''}${shown(start, caret)}`;
  const source = `${colours.dim(` ${line} |`)} ${before}${shown(caret, end)}${end < characters.length ? '…' : ''}`;
  if (column === undefined) return [source];
  const underline = '^'.repeat(Math.max(1, stringWidth(shown(caret, Math.min(end, caret + width)))));
  const gutter = colours.dim(` ${' '.repeat(String(line).length)} |`);
  return [source, `${gutter} ${' '.repeat(stringWidth(before))}${colours.red(underline)}`];
}
