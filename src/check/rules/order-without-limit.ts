import type { CheckRule } from '../rule';

export const orderWithoutLimit: CheckRule = {
  name: 'order-without-limit',
  group: 'refused',
  dialects: ['hive2', 'hive3'],
  isOptional: true,
  reason: 'ORDER BY sends every row through one reducer, so a cluster in strict mode refuses it without a LIMIT.',
  examples: {
    wrong: ['select id, total from orders order by total'],
    right: ['select id, total from orders order by total limit 10', 'select id, total from orders sort by total'],
  },
  *check({ nodes }) {
    for (const { orderBy, limit } of [...nodes('select'), ...nodes('setOperation')]) {
      if (orderBy.length > 0 && !limit)
        yield { span: orderBy[0].span, message: 'strict mode refuses ORDER BY without LIMIT' };
    }
  },
};
