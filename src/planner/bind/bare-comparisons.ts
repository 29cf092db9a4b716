// People filter a bare file by what they see in it: `day = '3/25/2024'`, `size <> 'NA'`, `month IN (3, 11)` for the
// folder `month=03`. By Hive's rules those would match nothing, so constants are read as the column's cells are.
import { callOf, castTo } from '../../expr/bind-call';
import { type Column, type Expr, literal } from '../../expr/expr';
import { foldConstants } from '../../expr/fold';
import { type ColumnSample, isMissingMark } from '../../formats/bare/column-sample';
import { parseTimestamp } from '../../time/text';
import { DOUBLE, isNumeric, isText, STRING } from '../../types';
import { isDateOrTimestamp } from '../../types/coercion';
import { refuseAmbiguousDate } from './bare-text';
import type { Binder } from './binder';

/** `=`, `<>` and `<=>`; the other comparisons; or a value and the list that it is looked up in. */
type Test = 'equality' | 'order' | 'list';

const COMPARES_ARGUMENTS = /^(nullif|field|greatest|least)$/;
const SEARCHES_ARRAY = /^array_(contains|position|remove)$/;

const SHORT_NUMBER = /^[-+]?\d{1,15}(\.\d{1,15})?$/;

const textOf = (expr: Expr): string | undefined =>
  expr.kind === 'literal' && typeof expr.value === 'string' ? expr.value : undefined;

/** The text of a cast such as `date('3/25/2024')`, which Hive makes NULL. */
function unreadDateOf(expr: Expr): string | undefined {
  const text = expr.kind === 'cast' && isDateOrTimestamp(expr.type) ? textOf(expr.args[0]) : undefined;
  return text !== undefined && parseTimestamp(text) === null ? text : undefined;
}

/** The operands of a test, made fit to be compared. */
export function inFileSpelling(written: readonly Expr[], test: Test, binder: Binder): readonly Expr[] {
  if (binder.bareText.size === 0) return written;
  const operands = written.map((expr) => (isText(expr.type) ? foldConstants(expr, binder.context) : expr));
  const hasDate = operands.some(({ type }) => isDateOrTimestamp(type));
  if (hasDate) for (const expr of operands) refuseAmbiguousDate(expr, binder);
  for (const expr of operands) {
    const sample = expr.kind === 'column' ? binder.bareText.get(expr.id)?.sample : undefined;
    if (sample) return (isText(expr.type) ? besideText : besideValues)(expr as Column, sample, operands, test, binder);
  }
  return hasDate ? operands.map((expr) => asDateOfSomeFile(expr, binder)) : operands;
}

/**
 * The arguments of a call, made fit for a function that compares them. A missing value's mark is left alone: it is NULL
 * already, and reading the column as text would change the type of the result.
 */
export function argumentsInFileSpelling(name: string, args: readonly Expr[], binder: Binder): readonly Expr[] {
  if (COMPARES_ARGUMENTS.test(name)) return inFileSpelling(args, 'order', binder);
  if (!SEARCHES_ARRAY.test(name) || args.length !== 2 || binder.bareText.size === 0) return args;
  const [list, wanted] = args;
  if (list.kind !== 'call' || list.name !== 'array') return args;
  const [, ...elements] = inFileSpelling([wanted, ...list.args], 'order', binder);
  const isRespelt = elements.some(({ type }, index) => type.kind !== list.args[index].type.kind);
  return isRespelt ? [callOf('array', elements, binder.context), wanted] : args;
}

function besideText(
  column: Column,
  sample: ColumnSample,
  operands: readonly Expr[],
  test: Test,
  { environment }: Binder,
): readonly Expr[] {
  const padded = sample.cells.filter((cell) => SHORT_NUMBER.test(cell) && String(Number(cell)) !== cell);
  if (padded.length === 0) return operands;
  for (const text of operands.flatMap((expr) => textOf(expr) ?? [])) {
    const twin = SHORT_NUMBER.test(text) && padded.find((cell) => Number(cell) === Number(text));
    if (!twin || sample.cells.includes(text)) continue;
    environment.notice?.(
      `column ${column.name} is text, so '${text}' is not its '${twin}'; leave out the quotes to compare numbers`,
    );
  }
  // Unlike `=`, a list compares text with numbers as text.
  const listsNumbers = test === 'list' && operands.every((expr) => expr === column || isNumeric(expr.type));
  return listsNumbers && !sample.declared ? operands.map((expr) => castTo(expr, DOUBLE)) : operands;
}

function besideValues(
  column: Column,
  sample: ColumnSample,
  operands: readonly Expr[],
  test: Test,
  { environment }: Binder,
): readonly Expr[] {
  const { name, type } = column;
  const keepText = `--types '${name}=string' keeps the text`;
  let missingMark: string | undefined;
  const values = operands.map((expr) => {
    const text = textOf(expr) ?? unreadDateOf(expr);
    if (text === undefined) return expr;
    const value = sample.read(text) ?? undefined;
    if (value !== undefined) return literal(value, type);
    if (isNumeric(type) && SHORT_NUMBER.test(text)) return test === 'list' ? literal(Number(text), DOUBLE) : expr;
    if (isMissingMark(text) && test !== 'order' && !sample.declared) {
      missingMark ??= text;
      return expr;
    }
    const respelt = parseTimestamp(text) === null ? sample.respelt() : undefined;
    if (respelt) {
      environment.notice?.(
        `'${text}' is not spelt like column ${name}, whose '${respelt[0]}' is read as ${respelt[1]}; ${keepText}`,
      );
    }
    return expr;
  });
  if (missingMark === undefined) return values;
  environment.notice?.(`'${missingMark}' stands for any missing value of column ${name}; ${keepText}`);
  const marked: Expr = {
    kind: 'coalesce',
    type: STRING,
    args: [castTo(column, STRING), literal(missingMark, STRING)],
    implicit: true,
  };
  return values.map((expr) => (expr === column ? marked : castTo(expr, STRING)));
}

/** Beside a date that is computed, as by `max(day)`, text that Hive cannot read may be spelt as one of the files does. */
function asDateOfSomeFile(expr: Expr, { bareText }: Binder): Expr {
  const text = textOf(expr);
  if (text === undefined || parseTimestamp(text) !== null) return expr;
  const readings = [...bareText.values()].flatMap(({ sample }) => {
    const value = sample && isDateOrTimestamp(sample.type) ? (sample.read(text) ?? null) : null;
    return sample && value !== null ? [literal(value, sample.type)] : [];
  });
  return readings[0] ?? expr;
}
