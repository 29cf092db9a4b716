// A difference for people to read. As in a patch, `-` marks what only A has, and `+` what only B has.
import { counted, printable } from '../errors/wording';
import { typeName } from '../types';
import type { Value } from '../types/values';
import { type Difference, differs } from '.';
import type { SchemaChanges } from './columns';
import type { Side } from './pairing';
import { valueJson } from './spelling';

type Colours = Record<'red' | 'green' | 'yellow' | 'bold', (text: string) => string>;

/** How many characters of a label or a value are shown. */
const MOST_SHOWN = 100;

const figure = (count: number): string => counted(count, '').split(' ')[0];

export function differenceLines(difference: Difference, colours: Colours): string[] {
  const { labels, totals, schema } = difference;
  const paints: Record<string, (text: string) => string> = {
    '-': colours.red,
    '+': colours.green,
    '~': colours.yellow,
  };
  // Every line passes through here, since names and values alike may hold what a terminal would obey.
  const shown = (line: string): string => (paints[line[0]] ?? String)(printable(line));
  const section = (title: string, lines: readonly string[]): string[] =>
    lines.length === 0 ? [] : ['', colours.bold(title), ...lines.map((line) => `  ${shown(line)}`)];
  return [
    shown(`--- ${excerpt(labels.a)} (${counted(totals.a, 'row')})`),
    shown(`+++ ${excerpt(labels.b)} (${counted(totals.b, 'row')})`),
    ...section('Schema', schemaLines(schema)),
    ...section('Columns', columnLines(difference)),
    ...section('Examples', exampleLines(difference)),
    '',
    ...verdictLines(difference),
  ];
}

function schemaLines({ added, removed, retyped, reordered }: SchemaChanges): string[] {
  return [
    ...removed.map(({ name, type }) => `- ${name} ${typeName(type)}`),
    ...added.map(({ name, type }) => `+ ${name} ${typeName(type)}`),
    ...retyped.map(({ name, a, b }) => `~ ${name} ${typeName(a)} -> ${typeName(b)}`),
    ...(reordered ? [`~ order (${reordered.a.join(', ')}) -> (${reordered.b.join(', ')})`] : []),
  ];
}

function columnLines({ columns, changedIn, valuesOnly }: Difference): string[] {
  return columns.flatMap(({ name }, i) => {
    if (changedIn) return changedIn[i] === 0 ? [] : [`~ ${name}: changed in ${counted(changedIn[i], 'row')}`];
    const values = valuesOnly?.[i];
    if (!values) return [`? ${name}: too many values to count without --key`];
    return values.a + values.b === 0
      ? []
      : [`~ ${name}: ${counted(values.a, 'value')} removed, ${figure(values.b)} added`];
  });
}

function exampleLines({ columns, examples }: Difference): string[] {
  if (columns.length === 0) return [];
  const cells = (side: Side, values: readonly Value[], keysOnly = false): string =>
    columns
      .flatMap((column, i) =>
        keysOnly && !column.isKey ? [] : [`${column.name}=${excerpt(valueJson(column, side, values[i]))}`],
      )
      .join(' ');
  const changed = examples.changed.flatMap(({ a, b, columns: differing }) => [
    `~ ${cells('a', a, true)}`,
    ...differing.map((i) => {
      const [before, after] = [valueJson(columns[i], 'a', a[i]), valueJson(columns[i], 'b', b[i])];
      const start = sharedLength(before, after);
      return `    ${columns[i].name}: ${excerpt(before, start)} -> ${excerpt(after, start)}`;
    }),
  ]);
  const unpaired = [...examples.a, ...examples.b].map(
    ({ side, values, count }) =>
      `${side === 'a' ? '-' : '+'} ${cells(side, values)}${count > 1 ? ` (${counted(count, 'time')})` : ''}`,
  );
  return [...changed, ...unpaired];
}

function verdictLines(difference: Difference): string[] {
  const { totals, only, changed, changedIn, repeatedKeys, columns } = difference;
  if (!differs(difference)) return ['No differences.'];
  if (columns.length === 0) return ['The sides have no column in common.'];
  const counts = [
    `${counted(totals.a - only.a - changed, 'row')} the same`,
    ...(changedIn ? [`${figure(changed)} changed`] : []),
    `${figure(only.a)} removed`,
    `${figure(only.b)} added`,
  ];
  const repeats = `The key is not unique: for ${counted(repeatedKeys, 'key')}, several rows differ, and count as removed or added.`;
  return [`${counts.join(', ')}.`, ...(repeatedKeys > 0 ? [repeats] : [])];
}

function sharedLength(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}

/** Of a long text, the part around `focus`. */
function excerpt(text: string, focus = 0): string {
  const start = focus < MOST_SHOWN * 0.8 ? 0 : focus - MOST_SHOWN / 4;
  const end = start + MOST_SHOWN;
  return `${start > 0 ? '…' : ''}${text.slice(start, end)}${end < text.length ? '…' : ''}`;
}
