// People filter a bare file by what they see in it: `day = '3/25/2024'`, `month IN (3, 11)` for the folder `month=03`.
// By Hive's rules those would match nothing, so constants beside such a column are read as its cells are.
import { castTo } from '../../expr/bind-call';
import { type Expr, literal } from '../../expr/expr';
import type { ColumnSample } from '../../formats/bare/column-sample';
import { DOUBLE, isNumeric, isText } from '../../types';
import { isDateOrTimestamp } from '../../types/coercion';
import { refuseAmbiguousDate } from './bare-text';
import type { Binder } from './binder';

const SHORT_NUMBER = /^[-+]?\d{1,15}(\.\d{1,15})?$/;

const textOf = (expr: Expr): string | undefined =>
  expr.kind === 'literal' && typeof expr.value === 'string' ? expr.value : undefined;

/** The operands of a comparison, or a value and the `list` that it is looked up in, made fit to be compared. */
export function inFileSpelling(operands: readonly Expr[], binder: Binder, form?: 'list'): readonly Expr[] {
  const { bareText, environment } = binder;
  const column = operands.find((expr) => expr.kind === 'column' && bareText.get(expr.id)?.sample);
  if (column?.kind !== 'column') return operands;
  if (operands.some(({ type }) => isDateOrTimestamp(type)))
    for (const expr of operands) refuseAmbiguousDate(expr, binder);
  const name = bareText.get(column.id)?.name;
  const sample = bareText.get(column.id)?.sample as ColumnSample;

  if (isText(column.type)) {
    for (const text of operands.flatMap((expr) => textOf(expr) ?? [])) {
      const twin = sample.cells.includes(text) ? undefined : sample.cells.find((cell) => isSameNumber(cell, text));
      if (twin)
        environment.notice?.(
          `column ${name} is text, so '${text}' is not its '${twin}'; leave out the quotes to compare numbers`,
        );
    }
    // Unlike `=`, a list compares text with numbers as text.
    const listsNumbers = form === 'list' && operands.every((expr) => expr === column || isNumeric(expr.type));
    const isPadded = sample.cells.some((cell) => SHORT_NUMBER.test(cell) && String(Number(cell)) !== cell);
    return listsNumbers && isPadded && !sample.declared ? operands.map((expr) => castTo(expr, DOUBLE)) : operands;
  }

  return operands.map((expr) => {
    const text = textOf(expr);
    if (text === undefined) return expr;
    const value = sample.read(text) ?? undefined;
    if (value !== undefined) return literal(value, column.type);
    if (isNumeric(column.type) && SHORT_NUMBER.test(text)) return form ? literal(Number(text), DOUBLE) : expr;
    const respelt = /^\d{4}-\d\d-\d\d( |$)/.test(text) ? undefined : sample.respelt();
    if (respelt) {
      environment.notice?.(
        `'${text}' is not spelt like column ${name}, whose '${respelt[0]}' is read as ${respelt[1]}; --types '${name}=string' keeps the text`,
      );
    }
    return expr;
  });
}

function isSameNumber(a: string, b: string): boolean {
  return SHORT_NUMBER.test(a) && SHORT_NUMBER.test(b) && Number(a) === Number(b);
}
