import type { CheckRule } from '../rule';

export const queryForm: CheckRule = {
  name: 'query-form',
  group: 'refused',
  dialects: ['hive2', 'hive3'],
  reason:
    'Hive takes WITH before an INSERT, and not after it. Hive 2.3 also has no list of columns for a common table, and needs keys before GROUPING SETS.',
  examples: {
    wrong: [
      'insert into buyers with b as (select * from buyers) select * from b',
      'with one (n) as (select 1) select n from one',
      'select buyer, sum(total) from orders group by grouping sets (buyer, ())',
    ],
    right: [
      'with b as (select * from buyers) insert into buyers select * from b',
      'select buyer, sum(total) from orders group by buyer grouping sets (buyer, ())',
    ],
  },
  *check({ statement, nodes, dialect, cluster }) {
    const inserts = statement.kind === 'insert' ? [statement] : [];
    for (const { query } of inserts.flatMap(({ branches }) => branches)) {
      if (query.kind === 'with')
        yield { span: query.span, message: `${cluster} refuses WITH after INSERT`, hint: 'put it first' };
    }
    if (dialect !== 'hive2') return;
    for (const { columns, name } of [...nodes('with'), ...inserts].flatMap(({ ctes }) => ctes)) {
      const message = `${cluster} refuses a list of columns for a common table`;
      if (columns) yield { span: name.span, message, hint: 'name them with AS in its query' };
    }
    for (const { groupBy } of nodes('select')) {
      if (groupBy?.grouping?.kind === 'sets' && groupBy.keys.length === 0)
        yield { span: groupBy.span, message: `${cluster} needs the keys listed before GROUPING SETS` };
    }
  },
};
