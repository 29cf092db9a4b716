// `hivelet diff TABLE` compares production's table with its shadow. Each side is lent to the session as a temporary table
// that has only the partitions that can differ, so no other is fetched or listed.
import { type Catalog, changesOf, fullName, locationOf, type TableName, type TableOrView } from '../catalog';
import { HiveletError } from '../errors';
import { counted } from '../errors/wording';
import { parseExpression } from '../parser';
import { tableNamed } from '../planner/table-name';
import type { Session } from '../session/session';
import { type Difference, type DiffOptions, findDifference } from '.';
import { type DiffOperand, tableNameIn, tableOperand } from './operands';
import { NOWHERE, named, rowsWhere } from './syntax';

interface Versions {
  readonly original: TableOrView;
  /** Absent if it was dropped. */
  readonly local?: TableOrView;
  /** How many partitions the two were narrowed to, if they were. */
  readonly partitionCount?: number;
}

const SECOND_ARGUMENT = 'to compare it with something else, give that as a second argument';

export function findShadowDifference(session: Session, argument: string, options: DiffOptions): Promise<Difference> {
  const written = tableNameIn(argument);
  const name = written && tableNamed(written, session.database);
  const { catalog } = session;
  catalog.beginStatement(options.onNotice);
  if (!name || !(catalog.findDatabase(name.database) ?? changesOf(catalog.shadows, name))) {
    throw new HiveletError('usage', `${argument} is no table, so it has no original`, { hint: SECOND_ARGUMENT });
  }
  const { original, local, partitionCount } = versionsOf(name, catalog);
  const scope = partitionCount === undefined ? '' : `, ${counted(partitionCount, 'partition')}`;
  const a = lend(original, 'original', `${fullName(original)} in production${scope}`, session);
  const b = local
    ? lend(local, 'shadow', `${fullName(name)} here${scope}`, session)
    : { label: `${fullName(name)}, dropped here`, query: rowsWhere(a.query, parseExpression('false')) };
  return findDifference(session, { a, b }, { ...options, key: widenedKey(options, original, local ?? original) });
}

function versionsOf(name: TableName, catalog: Catalog): Versions {
  const { shadows } = catalog;
  const changes = changesOf(shadows, name);
  if (changes?.state === 'new') {
    throw new HiveletError('usage', `${fullName(name)} was made here, so it has no original`, {
      hint: SECOND_ARGUMENT,
    });
  }
  const local = changes ? catalog.findPermanent(name) : catalog.get(name);
  const touched = local ? partsChangedByPath(local, catalog) : [];
  if (!changes && touched.length === 0) {
    const hint = local?.origin
      ? 'nothing has been written to it here; hivelet shadows lists what has'
      : SECOND_ARGUMENT;
    throw new HiveletError('usage', `${fullName(name)} has no shadow`, { hint });
  }
  const original = shadows.original(changes?.origin ?? name);
  if (!local?.origin || local.partitionColumns.length === 0) return { original, local };

  const { written = [], dropped = [] } = changes?.partitions ?? {};
  const all = [...written, ...dropped, ...touched];
  const values = [...new Map(all.map((one) => [JSON.stringify(one), one])).values()];
  const narrowed = (table: TableOrView): TableOrView => {
    const fetched = catalog.withPartitions(table, { kind: 'values', values });
    return { ...fetched, origin: fetched.origin && { ...fetched.origin, isComplete: true } };
  };
  return { local: narrowed(local), original: narrowed(original), partitionCount: values.length };
}

/** The values of the partitions whose files `dfs` or a write to a directory has changed. An unpartitioned table is one part. */
function partsChangedByPath(table: TableOrView, catalog: Catalog): (readonly string[])[] {
  const isChanged = catalog.shadows.changedByPath();
  if (!isChanged || table.kind === 'view' || !table.origin) return [];
  // A partition can be anywhere, so each one's location must be fetched.
  const parts = table.partitionColumns.length === 0 ? [{ values: [] }] : catalog.partitionsOf(table);
  return parts.filter((part) => isChanged(locationOf(table, part))).map(({ values }) => values);
}

/** No stored table can have the name that this gives it. */
function lend(table: TableOrView, role: string, label: string, { catalog, state }: Session): DiffOperand {
  const name = `${table.name} (${role})`;
  if (table.kind === 'view') state.temporaryViews.set(name, { ...table, name });
  else catalog.lend({ ...table, name });
  const database = table.kind === 'view' ? undefined : named(table.database);
  return tableOperand({ database, name: named(name), span: NOWHERE }, label);
}

/** A key is usually unique only within a partition. */
function widenedKey({ key, ignore }: DiffOptions, original: TableOrView, local: TableOrView): readonly string[] {
  if (key.length === 0) return key;
  const given = new Set([...key, ...ignore].map((name) => name.toLowerCase()));
  const shared = original.partitionColumns
    .map(({ name }) => name)
    .filter((name) => !given.has(name) && local.partitionColumns.some((column) => column.name === name));
  return [...key, ...shared];
}
