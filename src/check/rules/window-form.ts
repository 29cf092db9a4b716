import { ofKind, syntaxParts } from '../repository/syntax-tree';
import type { CheckRule } from '../rule';

const RANKING = /^(rank|dense_rank|percent_rank|cume_dist|row_number|ntile|lag|lead)$/i;

export const windowForm: CheckRule = {
  name: 'window-form',
  group: 'refused',
  dialects: ['hive2', 'spark'],
  reason:
    'Hive 2.3 refuses `0 PRECEDING`, a frame on `rank` and its kin, and one window function inside another. Spark refuses such a frame too.',
  examples: {
    wrong: [
      'select sum(total) over (order by id rows between 0 preceding and current row) from orders',
      'select rank() over (order by id rows between 1 preceding and current row) from orders',
      'select sum(rank() over (order by id)) over () from orders',
    ],
    right: ['select rank() over (order by id), sum(total) over (order by id rows 1 preceding) from orders'],
  },
  *check({ nodes, dialect, cluster }) {
    for (const { name, args, over } of nodes('call')) {
      if (!over) continue;
      const inner = ofKind(syntaxParts(args), 'call').find((call) => call.over);
      if (inner && dialect === 'hive2')
        yield { span: inner.span, message: `${cluster} refuses one window function inside another` };
      if (!over.frame) continue;
      const { start, end, span } = over.frame;
      const offsets = [start, end].map((bound) => ('offset' in bound ? bound.offset : undefined));
      if (offsets.includes(0) && dialect === 'hive2')
        yield { span, message: `${cluster} refuses a bound of 0`, hint: 'write CURRENT ROW' };
      // Each takes the frame that it would use anyway. Spark's `lag` and `lead` take none.
      const isUsualFrame =
        dialect === 'hive2'
          ? offsets.every((offset) => offset === 'unbounded')
          : offsets[0] === 'unbounded' && end.kind === 'current' && !/^(lag|lead)$/i.test(name.name.text);
      if (RANKING.test(name.name.text) && !isUsualFrame)
        yield { span, message: `${cluster} refuses a frame on ${name.name.text}` };
    }
  },
};
