import { subqueriesIn } from '../reading';
import type { CheckRule } from '../rule';

const TABLE =
  "create table t (id int, n int) clustered by (id) into 2 buckets stored as orc tblproperties ('transactional' = 'true');";
const MERGE = 'merge into t using buyers b on t.id = b.age';

export const changeForm: CheckRule = {
  name: 'change-form',
  group: 'refused',
  dialects: ['hive2'],
  reason:
    'Hive 2.3 takes no subquery in a SET or a WHEN, and at most one UPDATE, one DELETE and one INSERT in a MERGE.',
  examples: {
    wrong: [
      `${TABLE} update t set n = (select max(age) from buyers)`,
      `${TABLE} ${MERGE} when matched and t.n > 0 then update set n = 1 when matched then update set n = 2`,
    ],
    right: [`${TABLE} ${MERGE} when matched and t.n > 0 then update set n = 1 when matched then delete`],
  },
  *check({ statement, cluster }) {
    if (statement.kind !== 'update' && statement.kind !== 'merge') return;
    const { actions } = statement;
    const [subquery] = subqueriesIn(actions);
    if (subquery) yield { span: subquery.span, message: `${cluster} refuses a subquery in a SET or a WHEN` };
    const repeated = actions.find(({ kind }, i) => actions.findIndex((other) => other.kind === kind) < i);
    if (repeated)
      yield { span: repeated.span, message: `${cluster} takes only one ${repeated.kind.toUpperCase()} in a MERGE` };
  },
};
