import type { CheckRule } from '../rule';

const ONLY_IN_HIVE =
  /^(context_ngrams|ngrams|create_union|field|in_file|index|logged_in_user|mask_\w+|parse_url_tuple|sort_array_by)$/i;
const NEEDS_ORDER = /^(rank|dense_rank|percent_rank|cume_dist|row_number|ntile|lag|lead)$/i;

export const notInSpark: CheckRule = {
  name: 'not-in-spark',
  group: 'refused',
  dialects: ['spark'],
  reason:
    "Spark lacks macros, skewed tables, `LIMIT offset, count` and a few of Hive's functions. Its windows take no DISTINCT, and a rank needs an order.",
  examples: {
    wrong: [
      'create temporary macro twice(n int) n * 2',
      'create table t (n int) skewed by (n) on (1)',
      'select id from orders limit 20, 10',
      "select field(buyer, 'Ann') from orders",
      'select count(distinct buyer) over () from orders',
      'select row_number() over (partition by buyer) from orders',
    ],
    right: ['select row_number() over (partition by buyer order by id) from orders limit 10 offset 20'],
  },
  *check({ statement, nodes, session, textOf }) {
    const { span } = statement;
    if (statement.kind === 'createMacro') yield { span, message: 'Spark has no macros' };
    if (statement.kind === 'createTable' && statement.skew) yield { span, message: 'Spark has no SKEWED BY' };
    for (const { limit } of [...nodes('select'), ...nodes('setOperation')]) {
      if (limit && textOf(limit.span).includes(','))
        yield { span: limit.span, message: 'Spark has no comma in LIMIT', hint: 'use OFFSET' };
    }
    for (const { name, over, distinct, span } of nodes('call')) {
      const word = name.name.text.toLowerCase();
      if (ONLY_IN_HIVE.test(word) && !session.state.functionClasses.has(word))
        yield { span: name.span, message: `Spark has no function named ${word}` };
      if (over && distinct) yield { span, message: 'Spark refuses DISTINCT in a window function' };
      if (over && !over.base && over.orderBy.length === 0 && NEEDS_ORDER.test(word))
        yield { span, message: `Spark needs an ORDER BY in the window of ${word}` };
    }
  },
};
