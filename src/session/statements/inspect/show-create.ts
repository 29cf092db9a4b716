import type { Catalog, Constraint, Properties, Table, TableColumn, View } from '../../../catalog';
import { quoteIdentifier } from '../../../parser';
import type { Show } from '../../../parser/ast';
import { alternativesOf, type DataType, isUnion, typeName } from '../../../types';
import type { Listing, StatementContext } from '../../context';
import { type Of, singleColumn, tableOrView } from '../lookup';
import { shownProperties, sorted } from './show';

// The line breaks, and the spaces before them, are Hive's.

export function showCreateTable({ table: name }: Of<Show, 'showCreateTable'>, context: StatementContext): Listing {
  const table = tableOrView(name, context);
  const shownName = backQuoted(name.database ? `${table.database}.${table.name}` : table.name);
  const text = table.kind === 'view' ? viewText(table, shownName) : tableText(table, shownName, context.catalog);
  return singleColumn('createtab_stmt', text.split('\n'));
}

export function showCreateDatabase({ name }: Of<Show, 'showCreateDatabase'>, { catalog }: StatementContext): Listing {
  const { name: own, comment, location, properties } = catalog.database(name.text, name.span);
  const text = clauses([
    `CREATE DATABASE ${backQuoted(own)}`,
    comment !== undefined && `COMMENT\n  ${quoted(comment)}`,
    `LOCATION\n  ${quoted(catalog.uriOf(location))}`,
    properties.size > 0 && `WITH DBPROPERTIES (\n${propertyList(properties)})`,
  ]);
  return singleColumn('createdb_stmt', text.split('\n'));
}

function viewText({ columns, partitionColumns, text, temporaryViews }: View, name: string): string {
  const names = (list: readonly TableColumn[]): string => list.map((column) => backQuoted(column.name)).join(', ');
  const partitions = partitionColumns.length > 0 ? ` PARTITIONED ON (${names(partitionColumns)})` : '';
  return `CREATE ${temporaryViews ? 'TEMPORARY ' : ''}VIEW ${name} (${names([...columns, ...partitionColumns])})${partitions} AS ${text}`;
}

function tableText(table: Table, name: string, catalog: Catalog): string {
  const { storage, bucketing, skew, partitionColumns, definition } = table;
  const comment = table.properties.get('comment');
  const properties = new Map([...shownProperties(table)].filter(([key]) => key !== 'comment' && key !== 'EXTERNAL'));
  const sortKeys = bucketing?.sortedBy.map(
    (key) => `${quoteIdentifier(key.column)} ${key.descending ? 'DESC' : 'ASC'}`,
  );
  const skewedKeys = skew?.values.map((key) => `(${key.map(quoted).join(',')})`).join(',');
  return clauses([
    definition
      ? `CREATE MATERIALIZED VIEW ${name}`
      : `CREATE ${table.temporary ? 'TEMPORARY ' : ''}${table.external ? 'EXTERNAL ' : ''}TABLE ${name}(`,
    !definition && `${indented([...table.columns.map(columnText), ...table.constraints.map(constraintText)])})`,
    comment !== undefined && `COMMENT ${quoted(comment)}`,
    partitionColumns.length > 0 &&
      (definition
        ? `PARTITIONED ON (${partitionColumns.map((column) => backQuoted(column.name)).join(', ')})`
        : `PARTITIONED BY ( \n${indented(partitionColumns.map(columnText))})`),
    bucketing && `CLUSTERED BY ( \n${indented(bucketing.columns.map(quoteIdentifier))}) `,
    sortKeys && sortKeys.length > 0 && `SORTED BY ( \n${indented(sortKeys)}) `,
    bucketing && `INTO ${bucketing.count} BUCKETS`,
    skew && `SKEWED BY (${skew.columns.map(quoteIdentifier).join(',')})\n  ON (${skewedKeys})`,
    skew?.storedAsDirectories && '  STORED AS DIRECTORIES',
    `ROW FORMAT SERDE \n  ${quoted(storage.serde)} `,
    storage.serdeProperties.size > 0 && `WITH SERDEPROPERTIES ( \n${propertyList(storage.serdeProperties)}) `,
    `STORED AS INPUTFORMAT \n  ${quoted(storage.inputFormat)} \nOUTPUTFORMAT \n  ${quoted(storage.outputFormat)}`,
    `LOCATION\n  ${quoted(catalog.uriOf(table.location))}`,
    `TBLPROPERTIES (\n${propertyList(properties)})`,
    definition && `AS ${definition.text}`,
  ]);
}

function columnText(column: TableColumn): string {
  const parts = [
    `${backQuoted(column.name)} ${typeText(column.type)}`,
    column.notNull && 'NOT NULL',
    column.default !== undefined && `DEFAULT ${column.default}`,
    column.comment !== undefined && `COMMENT ${quoted(column.comment)}`,
  ];
  return parts.filter(Boolean).join(' ');
}

/** Unlike `typeName`, it quotes the names of fields, so that the text can be read back. */
function typeText(type: DataType): string {
  if (type.kind === 'array') return `array<${typeText(type.element)}>`;
  if (type.kind === 'map') return `map<${typeText(type.key)},${typeText(type.value)}>`;
  if (isUnion(type)) return `uniontype<${alternativesOf(type).map(typeText).join(',')}>`;
  if (type.kind !== 'struct') return typeName(type);
  return `struct<${type.fields.map((field) => `${quoteIdentifier(field.name)}:${typeText(field.type)}`).join(',')}>`;
}

export function keyText({ kind, columns, references, check }: Constraint): string {
  if (kind === 'check') return `CHECK (${check?.text})`;
  const list = (names: readonly string[]): string => `(${names.map(backQuoted).join(', ')})`;
  const key = `${{ primaryKey: 'PRIMARY KEY', unique: 'UNIQUE', foreignKey: 'FOREIGN KEY' }[kind]} ${list(columns)}`;
  return references ? `${key} REFERENCES ${backQuoted(references.table)} ${list(references.columns)}` : key;
}

function constraintText(constraint: Constraint): string {
  return `CONSTRAINT ${backQuoted(constraint.name)} ${keyText(constraint)} ${constraint.check?.enabled ? 'ENABLE' : 'DISABLE'} NOVALIDATE`;
}

const clauses = (parts: readonly (string | false | undefined)[]): string => parts.filter(Boolean).join('\n');

const indented = (items: readonly string[]): string => items.map((item) => `  ${item}`).join(', \n');

const propertyList = (properties: Properties): string =>
  indented(sorted(properties).map(([key, value]) => `${quoted(key)}=${quoted(value)}`));

const backQuoted = (name: string): string => `\`${name.replaceAll('`', '``')}\``;

const quoted = (text: string): string => `'${escaped(text).replace(/[';]/g, '\\$&')}'`;

const SHORT_ESCAPES = new Map(Object.entries({ '\t': '\\t', '\n': '\\n', '\r': '\\r', '\\': '\\\\' }));

/** With control characters spelt as in a string literal. */
export function escaped(text: string): string {
  return text.replace(
    /[\p{Cc}\\]/gu,
    (char) => SHORT_ESCAPES.get(char) ?? `\\u${char.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}`,
  );
}
