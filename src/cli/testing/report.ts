import { diffArrays } from 'diff';
import { printable } from '../../errors/wording';
import { errorLines } from '../error-text';
import { type Palette, PLAIN } from '../palette';
import type { Mismatch, TestResult } from './runner';

const STATEMENT_LINES = 6;
const LINES_PER_CHANGE = 30;
const CONTEXT_LINES = 2;

/** What went wrong in a file: each statement, and how its rows differ. `-` was expected and `+` was found. */
export function failureLines({ mismatches }: Pick<TestResult, 'mismatches'>, palette: Palette = PLAIN): string[] {
  return mismatches.flatMap((mismatch) => [...mismatchLines(mismatch, palette), '']);
}

function mismatchLines({ step, actual, ordered, error }: Mismatch, palette: Palette): string[] {
  const { statement, expected } = step;
  if (error && expected.length === 0) return errorLines(error, palette);
  const source = statement.text.split(/\r?\n/).map((line) => `  ${printable(line.replaceAll('\t', '  '))}`);
  const heading = [
    `${palette.bold(`${printable(statement.script.name)}:${statement.line}`)}: - expected, + found`,
    ...shortened(source, STATEMENT_LINES).map((line) => palette.dim(line)),
  ];
  const [before, after] = ordered ? [[...expected], [...actual]] : [expected.toSorted(), actual.toSorted()];
  const changes = diffArrays(before, after, { maxEditLength: 2000 }) ?? [
    { removed: true, added: false, value: before },
    { removed: false, added: true, value: after },
  ];
  const rows = changes.flatMap(({ added, removed, value }) => {
    const [sign, paint] = added ? ['+', palette.green] : removed ? ['-', palette.red] : [' ', String];
    const lines = value.map((line) => paint(`${sign} ${printable(line)}`));
    return shortened(lines, added || removed ? LINES_PER_CHANGE : 2 * CONTEXT_LINES);
  });
  return [...heading, ...rows, ...(error ? errorLines(error, palette) : [])];
}

function shortened(lines: readonly string[], most: number): readonly string[] {
  if (lines.length <= most + 1) return lines;
  return [...lines.slice(0, most / 2), `  … ${lines.length - most} more`, ...lines.slice(-most / 2)];
}

/** One test case for each file. */
export function junitReport(results: readonly TestResult[]): string {
  const seconds = (milliseconds: number): string => (milliseconds / 1000).toFixed(3);
  const cases = results.map((result) => {
    const name = escaped(printable(result.script.name));
    const attributes = `name="${name}" classname="hivelet" file="${name}" time="${seconds(result.milliseconds)}"`;
    if (result.mismatches.length === 0) return `    <testcase ${attributes}/>`;
    const message = `unexpected result at line ${result.mismatches[0].step.statement.line}`;
    const failure = `<failure message="${message}">${escaped(failureLines(result).join('\n'))}</failure>`;
    return `    <testcase ${attributes}>\n      ${failure}\n    </testcase>`;
  });
  const failures = results.filter((result) => result.mismatches.length > 0).length;
  const time = seconds(results.reduce((sum, result) => sum + result.milliseconds, 0));
  const totals = `name="hivelet" tests="${results.length}" failures="${failures}" errors="0" time="${time}"`;
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites ${totals}>`,
    `  <testsuite ${totals}>`,
    ...cases,
    '  </testsuite>',
    '</testsuites>',
    '',
  ].join('\n');
}

function escaped(text: string): string {
  return text.replace(/[<>&"]/g, (character) => `&#${character.charCodeAt(0)};`).replace(/[\uFFFE\uFFFF]/g, '\uFFFD');
}
