import type { Change } from '../../../parser/ast';
import { bindChange } from '../../../planner/bind/changes';
import type { StatementContext, Write } from '../../context';
import { currentTable } from './insert';
import { appendingTo, stagedWrite } from './staged-write';
import { TableWriter } from './table-writer';
import { tableTarget } from './targets';

/** UPDATE, DELETE and MERGE. One commit takes away the files that hold a changed row, and puts the new ones in. */
export async function changeRows(statement: Change, context: StatementContext): Promise<Write> {
  const { plan, lineage, target } = bindChange(statement, await context.environment(statement));
  const { table, units } = target;
  const { span } = statement.target;
  const destination = appendingTo(table, span);
  const write = stagedWrite(plan, [destination], context, (transaction, [rows, tally], staging) => {
    // The rows that a MERGE inserts are tallied under NULL.
    const replaced = new Set(tally.flatMap(({ partition: [unit] }) => (unit === null ? [] : [units[unit as number]])));
    const writer = new TableWriter(currentTable(table, context), transaction, context);
    // Rows that came or went meanwhile, in any folder that was read, could have changed what the statement does.
    for (const folder of target.folders) context.catalog.checkUnchanged(folder);
    const partitions = writer.replace([...replaced], rows, staging, span);
    if (tally.length > 0) writer.finish();
    const written = tableTarget(table, partitions.length > 0 ? partitions : [[]], false);
    context.note({ kind: 'write', plan: lineage, targets: lineage.outputs.map(() => written) });
  });
  return { ...write, tally: 1 };
}
