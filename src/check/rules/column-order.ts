import type { Span } from '../../errors';
import { resultNames, type TableInsert, tableInserts } from '../reading';
import type { CheckRule, RuleSubject } from '../rule';

export const columnOrder: CheckRule = {
  name: 'column-order',
  group: 'trap',
  reason: "An insert fills columns by position. It takes no notice of the query's names.",
  examples: {
    wrong: ['insert into buyers select city, name, age from buyers'],
    right: [
      'insert into buyers (city, name, age) select city, name, age from buyers',
      'insert into buyers select city as name, name as city, age from buyers',
      'insert into buyers select name, name, age from buyers',
    ],
  },
  *check(subject) {
    for (const insert of tableInserts(subject)) {
      const stray = misplacedColumn(insert, subject);
      if (!stray) continue;
      const { span, given, filled } = stray;
      yield {
        span,
        message: `${given} goes into the column ${filled}, though ${insert.table.name} has a column named ${given}`,
        hint: `put the columns in the table's order, or write AS ${filled} if this is meant`,
      };
    }
  },
};

/** The first column of the query that has the name of one of the table's columns, and fills another. */
export function misplacedColumn(
  { target, query, table }: TableInsert,
  subject: RuleSubject,
): { readonly span: Span; readonly given?: string; readonly filled: string } | undefined {
  const fixed = target.partition.filter(({ value }) => value !== undefined).length;
  const filled =
    target.columns?.map(({ text }) => text.toLowerCase()) ??
    [...table.columns, ...table.partitionColumns.slice(fixed)].map(({ name }) => name);
  const given = resultNames(query, subject);
  if (given?.length !== filled.length) return undefined;
  const stray = given.findIndex((name) => name && filled.includes(name) && given[filled.indexOf(name)] !== name);
  if (stray < 0) return undefined;
  const { span } = query.kind === 'select' && query.items.length === given.length ? query.items[stray] : query;
  return { span, given: given[stray], filled: filled[stray] };
}
