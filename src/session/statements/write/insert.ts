import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { fullName, type Staging, type Table, type Transaction } from '../../../catalog';
import { HiveletError, refuse } from '../../../errors';
import type { WrittenFile } from '../../../exec/execution';
import { requiredExtension } from '../../../formats/declared';
import type { Insert } from '../../../parser/ast';
import { bindInsert, type Destination } from '../../../planner/bind';
import { directoryDeclaration } from '../../../planner/storage';
import { setting } from '../../../settings';
import { localFileSystem } from '../../../storage';
import { contains } from '../../../storage/paths';
import type { StatementContext, Write } from '../../context';
import type { Of } from '../lookup';
import { canonicalValue } from '../partition-spec';
import { folderOf, stagedWrite } from './staged-write';
import { TableWriter } from './table-writer';
import { directoryTarget } from './targets';

/** All the branches of an INSERT are one commit. */
export async function insert(statement: Insert, context: StatementContext): Promise<Write> {
  const bound = bindInsert(statement, await context.environment(statement));
  const destinations = bound.destinations.map((destination) =>
    destination.kind === 'table' ? checkedDestination(destination, context) : destination,
  );
  checkDistinct(destinations, context);
  const extensions = statement.branches.map(({ target }) =>
    target.kind === 'directory' ? requiredExtension(directoryDeclaration(target, [], context.query)) : '',
  );
  return stagedWrite(bound.plan, destinations, context, (transaction, files, staging) => {
    const writers = new Map<string, TableWriter>();
    const targets = destinations.map((destination, i) => {
      if (destination.kind === 'directory') {
        if (!context.dry) replaceFolder(folderOf(destination, context), files[i], extensions[i], transaction, staging);
        return directoryTarget(destination.path);
      }
      const name = fullName(destination.table);
      const writer =
        writers.get(name) ?? new TableWriter(currentTable(destination.table, context), transaction, context);
      writers.set(name, writer);
      return writer.addWritten(destination, files[i], staging);
    });
    for (const writer of writers.values()) writer.finish();
    context.note({ kind: 'write', plan: bound.plan, targets });
  });
}

function checkedDestination(destination: Of<Destination, 'table'>, context: StatementContext): Destination {
  const { table, staticPartition, span } = destination;
  if (staticPartition.length < table.partitionColumns.length) {
    if (!setting(context.query, 'hive.exec.dynamic.partition')) {
      refuse('dynamic partitions are switched off', span, 'SET hive.exec.dynamic.partition=true');
    }
    if (staticPartition.length === 0 && setting(context.query, 'hive.exec.dynamic.partition.mode') === 'strict') {
      refuse(
        'in strict mode, one partition column must have a value',
        span,
        'SET hive.exec.dynamic.partition.mode=nonstrict',
      );
    }
  }
  const values = staticPartition.map((text, i) => canonicalValue(table.partitionColumns[i], text, span, context));
  return { ...destination, staticPartition: values };
}

/** No two branches may name one place, and none may write inside a directory that another overwrites. */
function checkDistinct(destinations: readonly Destination[], context: StatementContext): void {
  const places = destinations.flatMap((destination) => {
    const { span } = destination;
    if (destination.kind === 'directory') return [{ path: folderOf(destination, context), span }];
    const { table, staticPartition: values } = destination;
    return values.length < table.partitionColumns.length
      ? []
      : [{ path: context.catalog.folderOf(table, { values }), span }];
  });
  for (const place of places) {
    const other = places.find((candidate) => candidate !== place && contains(candidate.path, place.path));
    if (other) refuse(`two branches of the insert write to ${other.path}`, place.span);
  }
}

/** The table as it is under the lock. Others may have added rows since the query was planned, but no more than that. */
export function currentTable(planned: Table, { catalog }: StatementContext): Table {
  const shape = ({ columns, partitionColumns, storage, bucketing, properties }: Table): unknown[] => [
    columns,
    partitionColumns,
    storage,
    bucketing,
    properties,
  ];
  const current = catalog.find(planned);
  if (current?.kind === 'table' && isDeepStrictEqual(shape(current), shape(planned))) return current;
  throw new HiveletError('io', `${fullName(planned)} was altered or dropped while this statement ran`, {
    hint: 'run it again',
  });
}

function replaceFolder(
  folder: string,
  files: readonly WrittenFile[],
  extension: string,
  transaction: Transaction,
  staging: Staging,
): void {
  const paths = files.map((file) => file.path);
  // Scripts go on to read `000000_0`, which Hive writes even for no rows.
  if (paths.length === 0) {
    paths.push(staging.pathNear(folder));
    localFileSystem.write(paths[0], '');
  }
  transaction.makeFolder(folder);
  transaction.empty(folder);
  const suffix = files.length > 0 ? extension : '';
  for (const [i, path] of paths.entries())
    transaction.place(path, join(folder, `${String(i).padStart(6, '0')}_0${suffix}`));
}
