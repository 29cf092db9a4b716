import { contains, foreignFormat, fullName, type Staging, type Transaction } from '../../../catalog';
import { explainSystemError } from '../../../core/errors';
import type { WrittenFile } from '../../../exec/execution';
import type { Destination } from '../../../planner/bind';
import type { LogicalPlan } from '../../../planner/plan';
import type { StatementContext, Write } from '../../context';

type Commit = (transaction: Transaction, files: readonly (readonly WrittenFile[])[], staging: Staging) => void;

/** A write whose files are made in a staging, without the lock, and then put in place by one commit. */
export function stagedWrite(
  plan: LogicalPlan,
  destinations: readonly Destination[],
  context: StatementContext,
  commit: Commit,
): Write {
  const { catalog } = context;
  const perform: Write['perform'] = async (fill) => {
    const staging = catalog.warehouse.stage();
    try {
      const folders = context.dry ? [] : destinations.map((destination) => stage(destination, staging, context));
      const files = context.dry ? destinations.map(() => []) : await fill(folders);
      for (const { path } of files.flat()) catalog.warehouse.sync(path);
      catalog.change((transaction) => commit(transaction, files, staging), staging);
    } catch (error) {
      throw explainSystemError(error, 'write the result');
    } finally {
      staging.discard();
    }
  };
  return { kind: 'write', plan, destinations, perform };
}

export function folderOf(destination: Destination, { catalog }: StatementContext): string {
  return catalog.pathOf(destination.kind === 'table' ? destination.table.location : catalog.locate(destination.path));
}

function stage(destination: Destination, staging: Staging, context: StatementContext): string {
  const { catalog } = context;
  const folder = folderOf(destination, context);
  // The commit checks this too, but only after the whole query has run.
  if (destination.kind === 'directory' || (destination.overwrite && destination.table.partitionColumns.length === 0)) {
    catalog.guard(folder);
  }
  if (destination.kind === 'table' && !contains(catalog.warehouse.root, folder)) {
    const declared = foreignFormat(destination.table.storage);
    if (declared)
      context.notice(`${fullName(destination.table)} is declared ${declared}, but its new files are Parquet`);
  }
  try {
    return staging.folderNear(folder);
  } catch (error) {
    throw explainSystemError(error, `write to ${folder}`);
  }
}
