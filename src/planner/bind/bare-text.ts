import type { Column, Expr } from '../../expr/expr';
import { argsOf, mapArgs } from '../../expr/walk';
import type { BareTable } from '../../formats/bare';
import { parseTimestamp } from '../../time/text';
import { isNumeric, isText } from '../../types';
import { isDateOrTimestamp } from '../../types/coercion';
import type { Plan } from '../plan';
import { mapExprs, rewriteUp } from '../tree';
import { type Binder, refuse } from './binder';
import { spanOf } from './scope';

/** A column of a bare file that was left as text. Using it as anything else may not do what its user thinks. */
export interface BareText {
  readonly name: string;
  /** A first value, if it holds dates whose day and month could be confused. */
  readonly ambiguousDate?: string;
}

/** The functions that read text as a date, unless they are given a pattern for it. */
const READS_DATE =
  /^(year|quarter|month|weekofyear|day|dayofmonth|dayofweek|hour|minute|second|to_date|date_add|date_sub|datediff|date_format|add_months|months_between|last_day|next_day|trunc|floor_\w+|(from|to)_utc_timestamp)$/;

export function noteBareText(table: BareTable, columns: readonly Column[], { bareText }: Binder): void {
  for (const { id, name, type } of columns) {
    if (isText(type)) bareText.set(id, { name, ambiguousDate: table.ambiguousDates.get(name.toLowerCase()) });
  }
}

/** Has a cast of such a column to a number watched, and refuses to read ambiguous dates as dates. */
export function guardBareText(plan: Plan, { bareText }: Binder): Plan {
  const guard = (expr: Expr): Expr => {
    for (const arg of argsOf(expr)) {
      if (arg.kind !== 'column') continue;
      const text = bareText.get(arg.id);
      if (text?.ambiguousDate !== undefined && readsAsDate(expr)) {
        const message = `${text.name} holds dates such as '${text.ambiguousDate}', whose spelling is not certain`;
        refuse(message, spanOf(arg), "give it with --date-format, such as 'dd/MM/yyyy' or 'MM/dd/yyyy'");
      }
      if (text && expr.kind === 'cast' && isNumeric(expr.type)) return { ...expr, watched: text.name };
    }
    return mapArgs(expr, guard);
  };
  return bareText.size === 0 ? plan : rewriteUp(plan, (node) => mapExprs(node, guard));
}

function readsAsDate(expr: Expr): boolean {
  const isDateText = (value: unknown): boolean => typeof value === 'string' && parseTimestamp(value) !== null;
  switch (expr.kind) {
    case 'cast':
      return isDateOrTimestamp(expr.type);
    case 'call':
      return READS_DATE.test(expr.name) || (expr.name.endsWith('unix_timestamp') && expr.args.length === 1);
    case 'comparison':
      return expr.args.some((arg) => arg.kind === 'literal' && isDateText(arg.value));
    case 'in':
      return expr.values.some(isDateText);
    default:
      return false;
  }
}
