import type { Expression } from '../../parser/ast';
import { subqueriesIn } from '../reading';
import type { CheckRule } from '../rule';

const isSubquery = (node: Expression): boolean =>
  node.kind === 'unary' && node.operator === 'not' ? isSubquery(node.operand) : 'query' in node;

export const subqueryPlace: CheckRule = {
  name: 'subquery-place',
  group: 'refused',
  dialects: ['hive2'],
  reason:
    'Hive 2.3 takes no subquery in ON, in ORDER BY or as a part of a select item, and no WITH inside one in WHERE or HAVING.',
  examples: {
    wrong: [
      'select id from orders where buyer in (with b as (select name from buyers) select name from b)',
      'select total / (select sum(total) from orders) from orders',
      'select id from orders join buyers on name = buyer and age in (select items from orders)',
      'select id from orders order by (select max(age) from buyers)',
    ],
    right: [
      'select id, (select max(age) from buyers) from orders',
      'select id from orders where total > (select avg(total) from orders)',
    ],
  },
  *check({ nodes, cluster }) {
    if (nodes('subquery').length + nodes('inSubquery').length + nodes('exists').length === 0) return;
    const conditions = nodes('select').flatMap(({ where, having }) => [where, having]);
    for (const { query } of subqueriesIn(conditions)) {
      if (query.kind === 'with')
        yield { span: query.span, message: `${cluster} refuses WITH here`, hint: 'move it to the top' };
    }
    const places = [
      ...nodes('select').map(
        ({ items }) => ['a larger select item', items.filter(({ expression }) => !isSubquery(expression))] as const,
      ),
      ...nodes('select').map(({ orderBy }) => ['ORDER BY', orderBy] as const),
      ...nodes('join').map(({ on }) => ['ON', on ?? []] as const),
    ];
    for (const [place, clause] of places) {
      const [first] = subqueriesIn(clause);
      if (first) yield { span: first.span, message: `${cluster} refuses a subquery in ${place}`, hint: 'use a join' };
    }
  },
};
