// A materialized view is a table that remembers the query that filled it. Only REBUILD writes it again, and no query is
// rewritten to use it.

import { fullName } from '../../catalog';
import { refuse } from '../../errors';
import { parseQuery } from '../../parser';
import type { AlterMaterializedView } from '../../parser/ast';
import { aimAtTable, bindQuery } from '../../planner/bind';
import { within } from '../../planner/bind/binder';
import type { StatementContext, Write } from '../context';
import { tableOrView } from './lookup';
import { currentTable } from './write/insert';
import { stagedWrite } from './write/staged-write';
import { TableWriter } from './write/table-writer';

export async function alterMaterializedView(
  { name, action }: AlterMaterializedView,
  context: StatementContext,
): Promise<Write | undefined> {
  const { span } = name;
  const table = tableOrView(name, context);
  if (table.kind !== 'table' || !table.definition) refuse(`${fullName(table)} is not a materialized view`, span);
  if (action === 'rewrite') return undefined;
  const query = parseQuery(table.definition.text);
  const database = table.definition.textDatabase;
  const environment = { ...(await context.environment(query, database)), temporaryView: () => undefined };
  const plan = within(`the materialized view ${fullName(table)}`, span, () =>
    aimAtTable(bindQuery(query, environment), table, environment, span),
  );
  const destination = { kind: 'table', table, staticPartition: [], overwrite: true, ifNotExists: false, span } as const;
  return stagedWrite(plan, [destination], context, (transaction, [files], staging) => {
    const current = context.catalog.withPartitions(currentTable(table, context));
    const writer = new TableWriter({ ...current, partitions: [] }, transaction, context);
    const target = writer.addWritten(destination, files, staging);
    const folders = current.partitions.map((partition) => context.catalog.folderOf(current, partition));
    for (const folder of folders) if (!writer.opened.has(folder)) transaction.remove(folder);
    writer.finish();
    context.note({ kind: 'write', plan, targets: [{ ...target, replaced: true }] });
  });
}
