import { locationOf, type Table, type TableOrView, type TablePartition } from '../../../catalog';
import type { Show } from '../../../parser/ast';
import { type DataType, type Field, isUnion, typeName } from '../../../types';
import type { Listing, StatementContext } from '../../context';
import { type Of, singleColumn } from '../lookup';
import { onePartition } from '../partition-spec';
import { matching } from './show';

export function showTableExtended(statement: Of<Show, 'showTableExtended'>, context: StatementContext): Listing {
  const { catalog, state } = context;
  const database = catalog.database(statement.database?.text ?? state.database, statement.database?.span).name;
  const lines = matching(catalog.tableNames(database), statement.pattern).flatMap((name) => {
    const table = catalog.get({ database, name });
    return [...linesOf(table, onePartition(table, statement.partition, context), context), ''];
  });
  return singleColumn('tab_name', lines);
}

function linesOf(table: TableOrView, partition: TablePartition | undefined, context: StatementContext): string[] {
  const stored = table.kind === 'table' ? table : undefined;
  const storage = stored && (partition?.layout ?? stored).storage;
  const partitioned = table.partitionColumns.length > 0;
  return [
    `tableName:${table.name}`,
    `owner:${table.owner}`,
    `location:${stored ? context.catalog.uriOf(locationOf(stored, partition)) : null}`,
    `inputformat:${storage?.inputFormat ?? null}`,
    `outputformat:${storage?.outputFormat ?? null}`,
    `columns:${thriftStruct('columns', table.columns)}`,
    `partitioned:${partitioned}`,
    `partitionColumns:${partitioned ? thriftStruct('partition_columns', table.partitionColumns) : ''}`,
    ...(stored && !context.dry ? fileLines(stored, partition, context) : []),
  ];
}

function fileLines(table: Table, partition: TablePartition | undefined, { catalog }: StatementContext): string[] {
  const parts = partition || table.partitionColumns.length === 0 ? [partition] : catalog.partitionsOf(table);
  const files = parts.flatMap((part) => catalog.filesOf(table, part));
  const sizes = files.map(({ size }) => size).sort((a, b) => a - b);
  return [
    `totalNumberFiles:${sizes.length}`,
    `totalFileSize:${sizes.reduce((sum, size) => sum + size, 0)}`,
    `maxFileSize:${sizes.at(-1) ?? 0}`,
    `minFileSize:${sizes[0] ?? 0}`,
  ];
}

function thriftStruct(name: string, fields: readonly Field[]): string {
  return `struct ${name} { ${fields.map((field) => `${thriftType(field.type)} ${field.name}`).join(', ')}}`;
}

const THRIFT_NAMES = new Map(
  Object.entries({ boolean: 'bool', tinyint: 'byte', smallint: 'i16', int: 'i32', bigint: 'i64' }),
);

function thriftType(type: DataType): string {
  if (type.kind === 'array') return `list<${thriftType(type.element)}>`;
  if (type.kind === 'map') return `map<${thriftType(type.key)},${thriftType(type.value)}>`;
  if (type.kind !== 'struct' || isUnion(type)) return THRIFT_NAMES.get(type.kind) ?? typeName(type);
  return `struct<${type.fields.map((field) => `${field.name}:${thriftType(field.type)}`).join(',')}>`;
}
