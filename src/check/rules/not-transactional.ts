import { declaredAs } from '../reading';
import type { CheckRule } from '../rule';

export const notTransactional: CheckRule = {
  name: 'not-transactional',
  group: 'refused',
  dialects: ['hive2', 'spark'],
  reason:
    "Hive changes rows only in a transactional table. Spark does so in none of Hive's formats, and hivelet in any.",
  examples: {
    wrong: ['update orders set items = 0', 'delete from orders where items = 0'],
    right: [
      "create table t (id int, n int) clustered by (id) into 2 buckets stored as orc tblproperties ('transactional' = 'true'); update t set n = 0",
    ],
  },
  *check(subject) {
    const { statement, dialect, cluster } = subject;
    if (statement.kind !== 'update' && statement.kind !== 'delete' && statement.kind !== 'merge') return;
    const table = declaredAs(statement.target.table, subject);
    const isTransactional = [...(table?.properties ?? [])].some((pair) => /^transactional=true$/i.test(pair.join('=')));
    if (!table || (isTransactional && dialect === 'hive2')) return;
    const why = dialect === 'hive2' ? 'is not transactional' : 'is a Hive table';
    const message = `${cluster} refuses to change rows of ${table.name}, which ${why}`;
    yield { span: statement.target.span, message, hint: 'use INSERT OVERWRITE' };
  },
};
