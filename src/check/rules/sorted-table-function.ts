import { functionsOf } from '../../functions/registry';
import type { CheckRule } from '../rule';

export const sortedTableFunction: CheckRule = {
  name: 'sorted-table-function',
  group: 'refused',
  dialects: ['hive2', 'hive3'],
  reason: 'Hive refuses SORT, DISTRIBUTE and CLUSTER BY in a query that selects a table function.',
  examples: {
    wrong: ["select explode(split(city, ' ')) as word from buyers sort by word"],
    right: ["select word from buyers lateral view explode(split(city, ' ')) w as word sort by word"],
  },
  *check({ nodes, session, cluster }) {
    for (const { items, sortBy, distributeBy, clusterBy } of nodes('select')) {
      const selected = items[0]?.expression;
      const [key] = [...sortBy, ...distributeBy, ...clusterBy];
      if (!key || selected?.kind !== 'call') continue;
      if (functionsOf(session.host).find(selected.name.name.text)?.kind !== 'table') continue;
      yield {
        span: key.span,
        message: `${cluster} cannot sort or distribute the rows of a table function`,
        hint: 'use a LATERAL VIEW',
      };
    }
  },
};
