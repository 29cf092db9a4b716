import type { Expr } from '../../expr/expr';
import { type DataType, isFloating, isInteger, isNumeric, typeName } from '../../types';
import { asDecimal } from '../../types/coercion';
import { planNodes, tableInserts } from '../reading';
import type { CheckRule } from '../rule';
import { misplacedColumn } from './column-order';

export const narrowingInsert: CheckRule = {
  name: 'narrowing-insert',
  group: 'trap',
  reason:
    'An insert converts without a word: a fraction is cut off, and a number that is too large wraps around or becomes NULL. Only stored columns count, since the type of a sum or a count is seldom a choice.',
  examples: {
    wrong: [
      "insert into buyers select buyer, 'Bern', id from orders",
      "insert into buyers select buyer, 'Bern', total from orders",
    ],
    right: [
      "insert into buyers select buyer, 'Bern', cast(total as int) from orders",
      "insert into buyers select buyer, 'Bern', count(*) from orders group by buyer",
    ],
  },
  *check(subject) {
    // Where the columns are out of order, that is the mistake to mend.
    const inserts = tableInserts(subject).filter((insert) => !misplacedColumn(insert, subject));
    if (inserts.length === 0 || subject.isVague) return;
    const nodes = planNodes(subject);
    const stored = new Set(
      nodes.flatMap((node) => (node.kind === 'scan' ? node.columns.map(({ column }) => column.id) : [])),
    );
    const assignments = nodes.flatMap((node) => ('assignments' in node ? node.assignments : []));
    const sources = new Map(
      assignments
        .filter(({ column, expr }) => expr.kind !== 'column' || expr.id !== column.id)
        .map(({ column, expr }) => [column.id, expr]),
    );
    const origin = (expr: Expr): Expr =>
      expr.kind === 'column' && sources.has(expr.id) ? origin(sources.get(expr.id) as Expr) : expr;
    for (const { target, table, index } of inserts) {
      for (const [i, column] of subject.plan?.outputs[index].columns.entries() ?? []) {
        const value = origin(column);
        const given = value.kind === 'cast' && value.implicit ? origin(value.args[0]) : undefined;
        const filled = table.columns[i];
        if (!filled || given?.kind !== 'column' || !stored.has(given.id) || !narrows(given.type, filled.type)) continue;
        const message = `${given.name} is ${typeName(given.type)}, and may not fit ${filled.name}, which is ${typeName(filled.type)}`;
        yield { span: target.span, message, hint: 'widen the column, or write a CAST if this is meant' };
      }
    }
  },
};

function narrows(from: DataType, to: DataType): boolean {
  if ('length' in from && 'length' in to) return from.length > to.length;
  if (!isNumeric(from) || !isNumeric(to)) return from.kind === 'timestamp' && to.kind === 'date';
  if (isFloating(from) || isFloating(to)) return isInteger(to) || (from.kind === 'double' && to.kind === 'float');
  const [a, b] = [asDecimal(from), asDecimal(to)];
  return a.scale > b.scale || a.precision - a.scale > b.precision - b.scale;
}
