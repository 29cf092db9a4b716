import { CONSTRUCTS } from '../../parser/dialects';
import type { CheckRule } from '../rule';

export const foreignSyntax: CheckRule = {
  name: 'foreign-syntax',
  group: 'refused',
  reason:
    'hivelet reads syntax from later Hive, from Spark and of its own. [Dialects](dialects.md) says who has which.',
  examples: {
    wrong: ['select id from (select id from orders)', 'select total::int from orders'],
    right: ['select id from (select id from orders) o'],
  },
  *check({ uses, dialect, cluster }) {
    for (const { construct, span } of uses) {
      const { title, dialects } = CONSTRUCTS[construct];
      if (!dialects.includes(dialect)) yield { span, message: `${cluster} does not accept ${title}` };
    }
  },
};
