import { counted } from '../../errors/wording';
import type { CheckRule } from '../rule';

export const unevenValues: CheckRule = {
  name: 'uneven-values',
  group: 'trap',
  reason:
    'Hive 2.3 cuts each row of VALUES to the width of the first, or fills it with NULLs. Spark and hivelet refuse it.',
  examples: {
    wrong: ["insert into buyers values ('Ann', 'Bern', 30), ('Bo', 'Riga', 4,5)"],
    right: ["insert into buyers values ('Ann', 'Bern', 30), ('Bo', 'Riga', null)"],
  },
  *check({ nodes }) {
    for (const { rows } of nodes('values')) {
      const row = rows.find(({ length }) => length !== rows[0].length);
      if (!row) continue;
      const span = { start: row[0].span.start, end: row[row.length - 1].span.end };
      yield { span, message: `this row has ${counted(row.length, 'value')}, and the first has ${rows[0].length}` };
    }
  },
};
