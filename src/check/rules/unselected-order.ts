import { referencedName } from '../reading';
import { ofKind, syntaxParts } from '../repository/syntax-tree';
import type { CheckRule } from '../rule';

export const unselectedOrder: CheckRule = {
  name: 'unselected-order',
  group: 'refused',
  dialects: ['hive2'],
  reason: 'Hive 2.3 sorts only by columns that the query selects.',
  examples: {
    wrong: ['select id from orders order by total limit 10'],
    right: ['select id, total as price from orders order by price, id limit 10'],
  },
  *check({ nodes, cluster, hasPlaceholder }) {
    for (const { items, orderBy, transform } of nodes('select')) {
      if (orderBy.length === 0 || transform || items.some(({ span }) => hasPlaceholder(span))) continue;
      const parts = syntaxParts(items);
      // A star, a pattern in back-quotes and a table function all give columns that the list does not name.
      const isOpen = items.some(
        ({ expression }) => expression.kind === 'star' || /\W/.test(referencedName(expression) ?? ''),
      );
      if (isOpen || (items.length === 1 && items[0].expression.kind === 'call' && items[0].aliases.length === 0))
        continue;
      const named = [
        ...items.flatMap(({ aliases }) => aliases.map(({ text }) => text.toLowerCase())),
        ...[...ofKind(parts, 'column'), ...ofKind(parts, 'member')].map(referencedName),
      ];
      for (const { expression, span } of orderBy) {
        const name = referencedName(expression);
        const isField = expression.kind === 'member' && named.includes(referencedName(expression.object));
        if (name === undefined || named.includes(name) || isField || /^_c\d+$/.test(name) || hasPlaceholder(span))
          continue;
        yield { span, message: `${cluster} cannot sort by ${name}, which is not selected`, hint: 'select it too' };
      }
    }
  },
};
