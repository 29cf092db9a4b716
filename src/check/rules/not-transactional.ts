import { declaredAs } from '../reading';
import type { CheckRule } from '../rule';

export const notTransactional: CheckRule = {
  name: 'not-transactional',
  group: 'refused',
  dialects: ['hive2'],
  reason: 'Hive changes rows only in a transactional table. hivelet does so in any.',
  examples: {
    wrong: ['update orders set items = 0', 'delete from orders where items = 0'],
    right: [
      "create table t (id int, n int) clustered by (id) into 2 buckets stored as orc tblproperties ('transactional' = 'true'); update t set n = 0",
    ],
  },
  *check(subject) {
    const { statement, cluster } = subject;
    if (statement.kind !== 'update' && statement.kind !== 'delete' && statement.kind !== 'merge') return;
    const table = declaredAs(statement.target.table, subject);
    if (!table || [...table.properties].some((property) => /^transactional=true$/i.test(property.join('=')))) return;
    const message = `${cluster} refuses to change rows of ${table.name}, which is not transactional`;
    yield { span: statement.target.span, message, hint: 'use INSERT OVERWRITE' };
  },
};
