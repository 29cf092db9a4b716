// A statement never writes into a table's folder. Its files go to a staging folder, and one journalled commit then moves
// them into place, so a failure or a kill leaves either the old rows or the new.
import { isDeepStrictEqual } from 'node:util';
import { dataFiles, fullName, type Staging, type Table, type Transaction } from '../../../catalog';
import { explainSystemError, type Span } from '../../../errors';
import type { WrittenFile } from '../../../exec/execution';
import { checkFileFormat, substitution, writeWarnings } from '../../../formats/declared';
import type { Destination, TableDestination } from '../../../planner/bind';
import type { LogicalPlan } from '../../../planner/plan';
import { declarationOf } from '../../../sources/warehouse';
import { contains } from '../../../storage/paths';
import type { StatementContext, Write } from '../../context';
import { partitionText } from '../partition-spec';

type Commit = (transaction: Transaction, files: readonly (readonly WrittenFile[])[], staging: Staging) => void;

/**
 * A write whose files are made in a staging, without the lock, and then put in place by one commit. The outputs that
 * come after the last destination are only for the commit to look at.
 */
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
      const stageOutput = (_: unknown, i: number): string =>
        i < destinations.length ? stage(destinations[i], staging, context) : staging.folderNear(catalog.warehouse.root);
      const files = context.dry ? plan.outputs.map(() => []) : await fill(plan.outputs.map(stageOutput));
      if (!context.dry) for (const [i, to] of destinations.entries()) await checkAppendable(to, files[i], context);
      for (const { path } of files.slice(0, destinations.length).flat()) catalog.warehouse.sync(path);
      catalog.change((transaction) => commit(transaction, files, staging), staging);
    } catch (error) {
      throw explainSystemError(error, 'write the result');
    } finally {
      staging.discard();
    }
  };
  return { kind: 'write', plan, perform };
}

export function folderOf(destination: Destination, { catalog }: StatementContext): string {
  if (destination.kind === 'table') return catalog.folderOf(destination.table);
  const location = catalog.locate(destination.path, destination.local);
  return destination.local ? catalog.ownPathOf(location) : catalog.pathOf(location);
}

function stage(destination: Destination, staging: Staging, context: StatementContext): string {
  const { catalog } = context;
  const folder = folderOf(destination, context);
  // The commit checks this too, but only after the whole query has run.
  if (destination.kind === 'directory' || (destination.overwrite && destination.table.partitionColumns.length === 0)) {
    catalog.guard(folder);
  }
  if (destination.kind === 'table') warnOfSurprises(destination.table, folder, context);
  try {
    return staging.folderNear(folder);
  } catch (error) {
    throw explainSystemError(error, `write to ${folder}`);
  }
}

/** Files of a stand-in format must not join those that another program wrote, which could no longer read the table. */
async function checkAppendable(
  destination: Destination,
  written: readonly WrittenFile[],
  context: StatementContext,
): Promise<void> {
  if (destination.kind !== 'table' || destination.overwrite) return;
  const { table, staticPartition } = destination;
  const declaration = declarationOf(table, context.query);
  if (!substitution(declaration)) return;
  const { catalog } = context;
  const dynamic = table.partitionColumns.slice(staticPartition.length);
  for (const { partition } of written) {
    const values = [...staticPartition, ...dynamic.map((column, i) => partitionText(column, partition[i], context))];
    const old = table.partitions.find((candidate) => isDeepStrictEqual(candidate.values, values));
    if (old && !isDeepStrictEqual(old.layout.storage, table.storage)) continue;
    const [first] = dataFiles(catalog.folderOf(table, old ?? { values }), catalog.paths);
    if (first) await checkFileFormat({ ...first, name: first.path }, declaration);
  }
}

function warnOfSurprises(table: Table, folder: string, context: StatementContext): void {
  const declaration = declarationOf(table, context.query);
  const formats = substitution(declaration);
  if (formats && !contains(context.catalog.warehouse.root, folder)) {
    context.notice(`${fullName(table)} is declared ${formats.declared}, but its new files are ${formats.written}`);
  }
  for (const warning of writeWarnings(fullName(table), declaration)) context.notice(warning);
}

/** The destination of rows that are added to a table, each to the partition that it names. */
export function appendingTo(table: Table, span: Span): TableDestination {
  return { kind: 'table', table, staticPartition: [], overwrite: false, ifNotExists: false, span };
}
