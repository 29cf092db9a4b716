import type { Cast } from '../../parser/ast';
import type { CheckRule } from '../rule';

export const expressionForm: CheckRule = {
  name: 'expression-form',
  group: 'refused',
  dialects: ['hive2'],
  reason: 'Hive 2.3 lacks some of the standard ways to write a constant, a test, a type or a name.',
  examples: {
    wrong: [
      'select total * .5 from orders',
      'select id from orders where items is distinct from 1',
      'select id from orders where (items > 1) is true',
      "select timestamp '2024-03-05'",
      'select cast(total as numeric(9, 2)) from orders',
      'select default.orders.id from default.orders',
    ],
    right: ["select total * 0.5, timestamp '2024-03-05 00:00:00' from orders where not (items <=> 1)"],
  },
  *check({ nodes, parts, cluster, textOf, mentions, hasPlaceholder }) {
    const lacks = (what: string): string => `${cluster} does not accept ${what}`;
    for (const { text, span } of nodes('number')) {
      if (text.startsWith('.'))
        yield { span, message: lacks('a number that starts with a point'), hint: `write 0${text}` };
    }
    for (const { operator, left, right, span } of nodes('binary')) {
      if (operator === '<=>' && /\bdistinct\b/i.test(textOf({ start: left.span.end, end: right.span.start })))
        yield { span, message: lacks('IS DISTINCT FROM'), hint: 'use <=>' };
    }
    for (const { test, span } of nodes('is')) {
      if (test !== 'null') yield { span, message: lacks(`IS ${test.toUpperCase()}`), hint: `use <=> ${test}` };
    }
    for (const { text, span } of nodes('timestamp')) {
      if (!hasPlaceholder(span) && !text.includes(':'))
        yield { span, message: lacks('a TIMESTAMP with no time'), hint: 'add 00:00:00' };
    }
    for (const { type, span } of parts as Partial<Cast>[]) {
      if (type?.kind === 'decimal' && span && /\snumeric\s*(\([\d\s,]*\))?\s*(\)?$|comment\b)/i.test(textOf(span)))
        yield { span, message: lacks('the type name NUMERIC'), hint: 'write DECIMAL' };
    }
    for (const { object, span } of nodes('member')) {
      const isTable =
        object.kind === 'member' && mentions.some(({ table }) => table === textOf(object.span).toLowerCase());
      if (isTable) yield { span, message: lacks("a database in a column's name"), hint: 'give the table an alias' };
    }
  },
};
