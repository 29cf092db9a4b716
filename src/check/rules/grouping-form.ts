import { functionsOf } from '../../functions/registry';
import type { Call } from '../../parser/ast';
import { referencedName } from '../reading';
import { ofKind, syntaxParts } from '../repository/syntax-tree';
import type { CheckRule } from '../rule';

export const groupingForm: CheckRule = {
  name: 'grouping-form',
  group: 'refused',
  dialects: ['hive2'],
  reason:
    'Hive 2.3 refuses HAVING without GROUP BY, DISTINCT with it or with an aggregate, and an aggregate over a key of a ROLLUP or CUBE.',
  examples: {
    wrong: [
      'select count(*) from orders having count(*) > 1',
      'select distinct buyer from orders group by buyer',
      'select distinct count(*) from orders',
      'select sum(o.items + 1) from orders o group by o.items with rollup',
    ],
    right: ['select buyer, sum(items) from orders group by buyer with rollup having count(*) > 1'],
  },
  *check({ nodes, cluster, session, textOf }) {
    const isAggregate = ({ name, over }: Call): boolean =>
      !over && functionsOf(session.host).find(name.name.text)?.kind === 'aggregate';
    for (const { having, groupBy, distinct, items } of nodes('select')) {
      if (having && !groupBy) yield { span: having.span, message: `${cluster} refuses HAVING without GROUP BY` };
      if (distinct && groupBy) yield { span: groupBy.span, message: `${cluster} refuses DISTINCT with GROUP BY` };
      if (groupBy ? !groupBy.grouping : !distinct) continue;
      const parts = syntaxParts(items);
      const aggregates = ofKind(parts, 'subquery').length > 0 ? [] : ofKind(parts, 'call').filter(isAggregate);
      if (!groupBy && aggregates.length > 0)
        yield { span: aggregates[0].span, message: `${cluster} refuses DISTINCT with an aggregate` };
      const keys = (groupBy?.keys ?? []).filter(referencedName).map(({ span }) => textOf(span).toLowerCase());
      for (const { args, span } of aggregates) {
        const operands = syntaxParts(args);
        const columns = [...ofKind(operands, 'column'), ...ofKind(operands, 'member')];
        if (columns.some((column) => keys.includes(textOf(column.span).toLowerCase())))
          yield { span, message: `${cluster} refuses an aggregate over a key of its grouping sets` };
      }
    }
  },
};
