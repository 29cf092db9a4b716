// SHOW and DESCRIBE change nothing. They give listings in the layout that Hive prints, since clients parse those.

import type { TableColumn, TableOrView } from '../../../catalog';
import { refuse } from '../../../errors';
import type { BareTable } from '../../../formats/bare';
import { serdeTraits } from '../../../formats/declared';
import type { Describe, Identifier } from '../../../parser/ast';
import { lower } from '../../../parser/names';
import { bindQuery, resultFields } from '../../../planner/bind';
import { setting } from '../../../settings';
import { type Field, isUnion, typeName } from '../../../types';
import type { Listing, StatementContext } from '../../context';
import { columnIndex, listing, type Of, tableOrView, temporaryView } from '../lookup';
import { onePartition } from '../partition-spec';
import { type ColumnFigures, columnFigures, STATISTICS_HEADER, statisticsCells } from './analyses';
import { BLANK, type DetailRow, extendedDetails, formattedDetails, javaMap, section } from './details';

const HEADER = ['col_name', 'data_type', 'comment'];
const COLUMNS_HEADING: readonly DetailRow[] = [['# col_name', 'data_type', 'comment'], BLANK];
const FROM_SERDE = 'from deserializer';

export async function describeTable(
  statement: Of<Describe, 'describeTable'>,
  context: StatementContext,
): Promise<Listing> {
  const { detail, table: name, column: path } = statement;
  const bare =
    name.database || temporaryView(name, context)
      ? undefined
      : await context.bareTable({ kind: 'name', name: lower(name.name) });
  if (bare && path.length === 0) return describeBare(bare);
  const table = tableOrView(name, context);
  const partition = onePartition(table, statement.partition, context);
  const columns = partition?.layout.columns ?? table.columns;
  const { partitionColumns } = table;
  if (path.length > 0) {
    const figures = detail === 'formatted' ? columnFigures(table, partition, context.catalog) : undefined;
    return describeColumn([...columns, ...partitionColumns], path, figures);
  }
  const separately = detail === 'formatted' || setting(context.query, 'hive.display.partition.cols.separately');
  const partitionRows = partitionColumns.flatMap(columnRows);
  return listing(HEADER, [
    ...(detail === 'formatted' ? COLUMNS_HEADING : []),
    ...withSerdeComments(table, columns).flatMap(columnRows),
    ...(detail === 'formatted' ? [] : partitionRows),
    ...(separately && partitionRows.length > 0
      ? section('Partition Information', [...COLUMNS_HEADING, ...partitionRows])
      : []),
    ...(detail === 'formatted' ? formattedDetails(table, partition, context.catalog) : []),
    ...(detail === 'extended' ? extendedDetails(table, partition, context.catalog) : []),
  ]);
}

/** Each further line of a comment is a row of its own. */
function columnRows({ name, type, comment = '' }: TableColumn): DetailRow[] {
  return comment.split(/\r\n?|\n/).map((line, i) => (i === 0 ? [name, typeName(type), line] : ['', '', line]));
}

/** Hive asks these SerDes for the columns, and gets none of the comments back. */
function withSerdeComments(table: TableOrView, columns: readonly TableColumn[]): readonly TableColumn[] {
  const asksSerde = table.kind === 'table' && serdeTraits(table.storage.serde).describesColumns;
  return asksSerde ? columns.map((column) => ({ ...column, comment: FROM_SERDE })) : columns;
}

/** DESCRIBE FORMATTED gives `figures`, even if there are none. */
function describeColumn(
  columns: readonly Field[],
  [first, ...steps]: readonly Identifier[],
  figures: ColumnFigures | undefined,
): Listing {
  const found = steps.reduce(stepInto, columns[columnIndex(columns, first)]);
  const fields = found.type.kind === 'struct' && !isUnion(found.type) ? found.type.fields : [found];
  const statistics = figures ? STATISTICS_HEADER : [];
  const header = ['col_name', 'data_type', ...statistics, 'comment'];
  const heading = figures ? [header.with(0, '# col_name'), header.map(() => '')] : [];
  const rows = fields.map((field) => [
    field.name.toLowerCase(),
    typeName(field.type),
    // A struct's field may have the name of a column, but has no statistics.
    ...(figures ? statisticsCells(columns.includes(field) ? figures(field) : undefined) : []),
    FROM_SERDE,
  ]);
  return listing(header, [...heading, ...rows]);
}

function stepInto({ name: outer, type }: Field, step: Identifier): Field {
  const name = lower(step);
  if (type.kind === 'struct') return type.fields[columnIndex(type.fields, step, 'field')];
  if (type.kind === 'array' && name === '$elem$') return { name, type: type.element };
  if (type.kind === 'map' && (name === '$key$' || name === '$value$')) {
    return { name, type: name === '$key$' ? type.key : type.value };
  }
  return refuse(`${outer} is ${typeName(type)}, which has no part named ${step.text}`, step.span);
}

export async function describeFile(
  { path, span }: Of<Describe, 'describeFile'>,
  context: StatementContext,
): Promise<Listing> {
  return describeBare((await context.bareTable({ kind: 'path', path })) ?? refuse(`no files match ${path}`, span));
}

export async function describeQuery(
  { query }: Of<Describe, 'describeQuery'>,
  context: StatementContext,
): Promise<Listing> {
  return listing(HEADER, resultFields(bindQuery(query, await context.environment(query))).flatMap(columnRows));
}

function describeBare({ fields, partitionFields, description }: BareTable): Listing {
  const found = description.map(([property, value]): DetailRow => [property, value, '']);
  return listing(HEADER, [
    ...[...fields, ...partitionFields].flatMap(columnRows),
    ...section('File Information', found),
  ]);
}

export function describeDatabase(
  { name, extended }: Of<Describe, 'describeDatabase'>,
  { catalog }: StatementContext,
): Listing {
  const { name: own, comment = '', location, owner, properties } = catalog.database(name.text, name.span);
  const parameters = extended && properties.size > 0 ? javaMap(properties) : '';
  return listing(
    ['db_name', 'comment', 'location', 'owner_name', 'owner_type', 'parameters'],
    [[own, comment, catalog.uriOf(location), owner, owner === 'public' ? 'ROLE' : 'USER', parameters]],
  );
}
