import { referencedName } from '../reading';
import { ofKind, syntaxParts } from '../repository/syntax-tree';
import type { CheckRule } from '../rule';

const COMMON_AGGREGATE = /^(sum|count|avg|min|max|collect_list|collect_set)$/i;

export const groupingForm: CheckRule = {
  name: 'grouping-form',
  group: 'refused',
  dialects: ['hive2'],
  reason:
    'Hive 2.3 refuses HAVING without GROUP BY, DISTINCT with it, and an aggregate over a key of a ROLLUP or CUBE.',
  examples: {
    wrong: [
      'select count(*) from orders having count(*) > 1',
      'select distinct buyer from orders group by buyer',
      'select sum(items) from orders group by items with rollup',
    ],
    right: ['select buyer, sum(items) from orders group by buyer with rollup having count(*) > 1'],
  },
  *check({ nodes, cluster }) {
    for (const { having, groupBy, distinct, items } of nodes('select')) {
      if (having && !groupBy) yield { span: having.span, message: `${cluster} refuses HAVING without GROUP BY` };
      if (distinct && groupBy) yield { span: groupBy.span, message: `${cluster} refuses DISTINCT with GROUP BY` };
      if (!groupBy?.grouping) continue;
      const keys = groupBy.keys.flatMap((key) => (key.kind === 'column' ? [referencedName(key)] : []));
      for (const { name, args, over, span } of ofKind(syntaxParts(items), 'call')) {
        const readsKey = args.some((arg) => arg.kind === 'column' && keys.includes(referencedName(arg)));
        if (readsKey && !over && COMMON_AGGREGATE.test(name.name.text))
          yield { span, message: `${cluster} refuses an aggregate over a key of its grouping sets` };
      }
    }
  },
};
