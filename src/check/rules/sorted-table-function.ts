import { functionsOf } from '../../functions/registry';
import type { CheckRule } from '../rule';

export const sortedTableFunction: CheckRule = {
  name: 'sorted-table-function',
  group: 'refused',
  dialects: ['hive2', 'hive3'],
  reason: 'Hive refuses SORT BY in a query that selects a table function.',
  examples: {
    wrong: ["select explode(split(city, ' ')) as word from buyers sort by word"],
    right: ["select word from buyers lateral view explode(split(city, ' ')) w as word sort by word"],
  },
  *check({ nodes, session, cluster }) {
    for (const { items, sortBy } of nodes('select')) {
      const selected = items[0]?.expression;
      if (sortBy.length === 0 || selected?.kind !== 'call') continue;
      if (functionsOf(session.host).find(selected.name.name.text)?.kind !== 'table') continue;
      yield {
        span: sortBy[0].span,
        message: `${cluster} refuses SORT BY after a table function`,
        hint: 'use a LATERAL VIEW',
      };
    }
  },
};
