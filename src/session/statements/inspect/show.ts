import type { Analysis } from '../../../catalog';
import {
  compareText,
  fullName,
  kindOf,
  type Properties,
  partitionName,
  type TableOrView,
  unescapePathName,
} from '../../../catalog';
import type { Cache, Show } from '../../../parser/ast';
import { lower } from '../../../parser/names';
import { setting } from '../../../settings';
import type { Listing, StatementContext } from '../../context';
import { listing, type Of, singleColumn, tableOrView } from '../lookup';
import { checkPartitioned, matchesValues, partialValues } from '../partition-spec';
import { analysisProperties, currentAnalyses } from './analyses';

/** Hive's patterns for names: `*` is any text, `.` any character, and `|` divides choices. Anchors add nothing. */
export function matching(names: readonly string[], pattern: string | undefined): string[] {
  if (pattern === undefined) return [...names];
  const choices = pattern.trim().toLowerCase().split('|');
  return names.filter((name) => choices.some((choice) => matches(name, choice.replace(/^\^(?=.)|\$$|\.(?=\*)/g, ''))));
}

// A regular expression would take exponential time over a pattern of many stars.
function matches(name: string, choice: string): boolean {
  const pieces = choice.split('*');
  const fitsAt = (piece: string, at: number): boolean =>
    at + piece.length <= name.length && piece.split('').every((char, i) => char === '.' || char === name[at + i]);
  let at = 0;
  for (const [i, piece] of pieces.entries()) {
    if (i > 0 && i === pieces.length - 1) at = Math.max(at, name.length - piece.length);
    while (i > 0 && at < name.length && !fitsAt(piece, at)) at++;
    if (!fitsAt(piece, at)) return false;
    at += piece.length;
  }
  return at === name.length;
}

export function showDatabases({ pattern }: Of<Show, 'showDatabases'>, { catalog }: StatementContext): Listing {
  return singleColumn('database_name', matching(catalog.databaseNames(), pattern));
}

export function showTables({ kind, database, pattern }: Of<Show, 'showTables'>, context: StatementContext): Listing {
  const { catalog, state, bareNames } = context;
  const chosen = catalog.database(database?.text ?? state.database, database?.span).name;
  const stored = catalog.tableNames(chosen);
  const isOfKind =
    (wanted: string) =>
    (name: string): boolean => {
      const table = catalog.find({ database: chosen, name });
      return table !== undefined && kindOf(table) === wanted;
    };
  if (kind === 'showMaterializedViews')
    return singleColumn('mv_name', matching(stored.filter(isOfKind('materialized view')), pattern));
  const listed = kind === 'showViews' ? stored.filter(isOfKind('view')) : [...stored, ...(database ? [] : bareNames)];
  const names = [...new Set([...listed, ...state.temporaryViews.keys()])].sort();
  return singleColumn('tab_name', matching(names, pattern));
}

export function showColumns({ table, pattern }: Of<Show, 'showColumns'>, context: StatementContext): Listing {
  const { columns, partitionColumns } = tableOrView(table, context);
  const names = [...columns, ...partitionColumns].map(({ name }) => name);
  return singleColumn('field', matching(names, pattern));
}

export function showPartitions(statement: Of<Show, 'showPartitions'>, context: StatementContext): Listing {
  const table = tableOrView(statement.table, context);
  checkPartitioned(table, statement.table.span);
  const wanted = partialValues(table, statement.partition, context);
  const names = context.catalog
    .partitionValuesOf(table)
    .filter((values) => matchesValues(wanted, values))
    .map((values) => partitionName(table.partitionColumns, values))
    .sort(compareText);
  return singleColumn(
    'partition',
    setting(context.query, 'hive.decode.partition.name') ? names.map(unescapePathName) : names,
  );
}

export function showProperties({ table: name, key }: Of<Show, 'showProperties'>, context: StatementContext): Listing {
  const table = tableOrView(name, context);
  const properties = shownProperties(table, currentAnalyses(table, undefined, context.catalog));
  const value = (wanted: string): string =>
    properties.get(wanted) ?? `Table ${fullName(table)} does not have property: ${wanted}`;
  return listing(['prpt_name', 'prpt_value'], key === undefined ? sorted(properties) : [[value(key), '']]);
}

/** With those that Hive adds by itself. */
export function shownProperties(table: TableOrView, analyses: readonly Analysis[] = []): Properties {
  const properties = new Map([
    ['transient_lastDdlTime', String(table.created)],
    ...table.properties,
    ...analysisProperties(analyses),
  ]);
  return table.kind === 'table' && table.external ? properties.set('EXTERNAL', 'TRUE') : properties;
}

export function sorted(properties: Properties): [string, string][] {
  return [...properties].sort(([a], [b]) => compareText(a, b));
}

/** Nothing is cached between statements, and each lists its files anew, so only the name is checked. */
export function cache({ table }: Cache, context: StatementContext): undefined {
  if (table && (table.database || !context.bareNames.includes(lower(table.name)))) tableOrView(table, context);
}
