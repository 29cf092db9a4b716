import type { TableOrView } from '../../catalog';
import type { Expression, Select } from '../../parser/ast';
import { unconditioned } from '../../planner/bind/strict';
import { declaredAs, referencedName } from '../reading';
import type { CheckRule, RuleSubject } from '../rule';

export const noPartitionFilter: CheckRule = {
  name: 'no-partition-filter',
  group: 'trap',
  reason: 'The statement reads every partition there has ever been. A cluster in strict mode refuses that.',
  examples: {
    wrong: [
      "select count(*) from visits where page = '/'",
      'create view pages as select page, dt from visits; select count(*) from pages',
    ],
    right: [
      "select count(*) from (select * from visits) v where dt = '2024-03-05'",
      'select * from visits limit 10',
      'select max(dt) from visits',
      'create table empty as select * from visits where 1 = 0',
    ],
  },
  *check(subject) {
    const { plan, mentions, statement, nodes } = subject;
    const { shared = [], outputs = [] } = plan ?? {};
    const isGlance = statement.kind === 'query' && outputs[0]?.input.kind === 'limit';
    const scans = outputs.flatMap(({ input }) => unconditioned(input, shared)).filter((node) => node.kind === 'scan');
    if (isGlance || scans.length === 0 || nodes('select').some((select) => mayBeFiltered(select, subject))) return;
    const excused = nodes('select').flatMap((select) =>
      select.from?.kind === 'table' && readsNoRows(select, declaredAs(select.from.name, subject))
        ? [select.from.name]
        : [],
    );
    const read = mentions.flatMap(({ table, role, node }) => (role === 'read' && node ? [{ table, node }] : []));
    const views = read.filter(({ node }) => declaredAs(node, subject)?.kind === 'view');
    for (const scanned of new Set(scans.map(({ table }) => table))) {
      const named = read.filter(({ table }) => table === scanned);
      const blamed = (named.length > 0 ? named : views).filter(({ node }) => !excused.includes(node));
      // A plan does not tell which mention a scan comes from, so the excused ones are counted off.
      const lacking = scans.filter(({ table }) => table === scanned).length - (named.length - blamed.length);
      if (blamed.length === 0 || (named.length > 0 && lacking <= 0)) continue;
      const message = `every partition of ${scanned} is read`;
      yield { span: blamed[0].node.span, message, hint: 'filter on a partition column' };
    }
  },
};

/** The scheduler may supply the filter, as the whole condition or as its end. */
function mayBeFiltered({ where, span }: Select, { surveyed: { standIns, text } }: RuleSubject): boolean {
  const { start, end } = where?.span ?? span;
  return standIns.some(
    (standIn) =>
      /^(null)?$/.test(text.slice(standIn.start, standIn.end)) &&
      start <= standIn.end &&
      text.slice(end, standIn.start).trim() === '',
  );
}

/** It only copies the columns, or asks which partitions there are. */
function readsNoRows({ items, distinct, where, limit }: Select, table?: TableOrView): boolean {
  const isKey = (node: Expression): boolean =>
    table?.partitionColumns.some(({ name }) => name === referencedName(node)) ?? false;
  const isExtreme = (node: Expression): boolean =>
    node.kind === 'call' && /^(min|max)$/i.test(node.name.name.text) && node.args.every(isKey);
  if (!where) return limit?.count === 0 || items.every(({ expression }) => (distinct ? isKey : isExtreme)(expression));
  if (where.kind !== 'binary') return where.kind === 'boolean' && !where.value;
  const { operator, left, right } = where;
  return operator === '=' && left.kind === 'number' && right.kind === 'number' && left.text !== right.text;
}
