import { unconditioned } from '../../planner/bind/strict';
import { joinedRelations } from '../reading';
import type { CheckRule } from '../rule';

export const joinWithoutCondition: CheckRule = {
  name: 'join-without-condition',
  group: 'trap',
  reason:
    'Every row meets every other. Write CROSS JOIN where that is meant. Hive refuses both where `hive.strict.checks.cartesian.product` is on.',
  examples: {
    wrong: ['select id, city from orders join buyers', 'select id, city from orders, buyers where items > 1'],
    right: [
      'select id, city from orders, buyers where buyer = name',
      'select id, city from orders cross join buyers',
      'select total / s from orders join (select sum(total) as s from orders) t',
    ],
  },
  *check({ nodes, plan, textOf }) {
    const { shared = [], outputs = [] } = plan ?? {};
    const suspect = nodes('join').find(({ on, using, natural, left, right }) => {
      if (on || using || natural || /\bcross\b/i.test(textOf({ start: left.span.end, end: right.span.start })))
        return false;
      // A subquery or a common table is often one row of totals.
      return [...joinedRelations(left), right].every(({ kind }) => kind === 'table');
    });
    if (!suspect) return;
    const isFree = outputs
      .flatMap(({ input }) => unconditioned(input, shared))
      .some((node) => node.kind === 'join' && node.right.kind === 'scan' && ['scan', 'join'].includes(node.left.kind));
    const hint = 'add ON, or write CROSS JOIN';
    if (isFree)
      yield { span: suspect.right.span, message: 'this join has no condition, so every row meets every other', hint };
  },
};
