import {
  type Bucketing,
  type Constraint,
  fullName,
  type Layout,
  type Skew,
  type Table,
  type TableColumn,
} from '../../catalog';
import { HiveletError, refuse, type Span } from '../../errors';
import { LIMITS } from '../../errors/limits';
import { declaredEncoding, isTextTable, serdeTraits, writtenSpec } from '../../formats/declared';
import type * as ast from '../../parser/ast';
import { lower } from '../../parser/names';
import { checkDefault, checkedColumns, type Environment } from '../../planner/bind';
import { schemaSourceOf } from '../../sources/own-schema';
import { declarationOf } from '../../sources/warehouse';
import { type DataType, type Field, isComplex, someType, typeName } from '../../types';
import { isInstant } from '../../types/coercion';
import type { StatementContext } from '../context';
import { baseTable, columnIndex, tableName } from './lookup';

const VIRTUAL_COLUMNS = ['input__file__name', 'block__offset__inside__file', 'row__id', 'grouping__id'];

export function declaredColumn(definition: ast.ColumnDefinition): TableColumn {
  const { name, type, comment, notNull, defaultText } = definition;
  if (/^\s*$|[.:]/.test(name.text)) refuse(`'${name.text}' is not a valid name for a column`, name.span);
  if (VIRTUAL_COLUMNS.includes(lower(name))) refuse(`${name.text} is the name of a virtual column`, name.span);
  return {
    name: lower(name),
    type,
    comment,
    notNull: notNull || undefined,
    default: defaultText,
  };
}

export async function checkDefaults(
  definitions: readonly ast.ColumnDefinition[],
  context: StatementContext,
): Promise<void> {
  for (const definition of definitions) {
    if (definition.default) checkDefault(definition.default, definition.type, await context.environment());
  }
}

export function checkColumnNames(columns: readonly Field[], span: Span): void {
  if (columns.length > LIMITS.columns) {
    throw new HiveletError('limit', `a table can have at most ${LIMITS.columns.toLocaleString('en')} columns`, {
      span,
    });
  }
  const seen = new Set<string>();
  for (const { name } of columns) {
    if (seen.has(name)) refuse(`there are two columns named ${name}`, span);
    seen.add(name);
  }
}

/** Checks all that must hold of a table, however it came to be, and gives it as its SerDe sees it. */
export function checkedTable(table: Table, span: Span): Table {
  const columns = [...table.columns, ...table.partitionColumns];
  if (table.columns.length === 0) refuse('a table needs at least one column that is not a partition column', span);
  checkColumnNames(columns, span);
  // A schema may have a field that is always NULL.
  for (const { name, type } of schemaSourceOf(table) ? table.partitionColumns : columns) {
    if (!someType(type, ({ kind }) => kind === 'void' || kind.startsWith('interval'))) continue;
    refuse(`the column ${name} has the type ${typeName(type)}, which a table cannot hold`, span, 'CAST it');
  }
  for (const { name, type } of table.partitionColumns) {
    if (isComplex(type)) refuse(`the partition column ${name} must have a primitive type`, span);
  }
  for (const { name, check, columns: read } of table.constraints) {
    const lost = check && read.find((wanted) => !table.columns.some((column) => column.name === wanted));
    if (lost) refuse(`the constraint ${name} needs the column ${lost}`, span, 'drop the constraint first');
  }
  if (table.temporary && table.partitionColumns.length > 0) refuse('a temporary table cannot be partitioned', span);
  if (serdeTraits(table.storage.serde).onlyPrimitives && table.columns.some(({ type }) => isComplex(type))) {
    refuse(`${table.storage.serde.split('.').at(-1)} reads only columns of primitive types`, span);
  }
  // Both refuse properties that they cannot make sense of.
  const declaration = declarationOf(table, { settings: new Map() });
  writtenSpec(declaration);
  declaredEncoding(declaration);
  const instant = (isTextTable(declaration) ? table.partitionColumns : columns).find(({ type }) =>
    someType(type, isInstant),
  );
  if (instant) {
    refuse(
      `${instant.name} has a time zone, which only a data column of a text table can hold`,
      span,
      'make it a TIMESTAMP',
    );
  }
  return asSerdeSees(table);
}

/** Whatever was declared, some SerDes have only certain types. */
export function asSerdeSees<T extends Layout>(layout: T): T {
  const { columnType = (type: DataType): DataType => type } = serdeTraits(layout.storage.serde);
  return { ...layout, columns: layout.columns.map((column) => ({ ...column, type: columnType(column.type) })) };
}

function namesIn(columns: readonly Field[], names: readonly ast.Identifier[]): string[] {
  const named = names.map((name) => columns[columnIndex(columns, name)]);
  if (names.length > 0) checkColumnNames(named, names[0].span);
  return named.map(({ name }) => name);
}

export function declaredBucketing(bucketing: ast.Bucketing, columns: readonly Field[]): Bucketing {
  return {
    count: bucketCount(bucketing.count, bucketing.span),
    columns: namesIn(columns, bucketing.columns),
    sortedBy: bucketing.sortedBy.map(({ column, descending }) => ({
      column: namesIn(columns, [column])[0],
      descending,
    })),
  };
}

const MAX_BUCKETS = 100_000;

export function bucketCount(count: number, span: Span): number {
  return count >= 1 && count <= MAX_BUCKETS ? count : refuse(`a table can have from 1 to ${MAX_BUCKETS} buckets`, span);
}

export function declaredSkew({ columns, values, storedAsDirectories, span }: ast.Skew, fields: readonly Field[]): Skew {
  if (values.some((key) => key.length !== columns.length))
    refuse('each skewed key needs one value for each column', span);
  return { columns: namesIn(fields, columns), values, storedAsDirectories };
}

export function withConstraint(
  table: Table,
  key: ast.TableConstraint,
  context: StatementContext,
  environment: Environment,
): Table {
  const name = key.name ? lower(key.name) : `${table.name}_${key.kind.toLowerCase()}_${table.constraints.length + 1}`;
  if (table.constraints.some((other) => other.name === name)) refuse(`the constraint ${name} already exists`, key.span);
  if (key.kind === 'primaryKey' && table.constraints.some((other) => other.kind === key.kind)) {
    refuse('a table can have only one primary key', key.span);
  }
  const columns = key.check
    ? checkedColumns(key.check.condition, table, environment)
    : namesIn([...table.columns, ...table.partitionColumns], key.columns);
  const check = key.check && { text: key.check.text, enabled: key.check.enabled };
  const constraint = { kind: key.kind, name, columns, references: referenceOf(table, key, context), check };
  return { ...table, constraints: [...table.constraints, constraint] };
}

function referenceOf(table: Table, key: ast.TableConstraint, context: StatementContext): Constraint['references'] {
  if (!key.references) return undefined;
  const { table: name, columns } = key.references;
  const parent =
    fullName(tableName(name, context)) === fullName(table) ? table : baseTable(name, context, 'REFERENCES');
  if (columns.length !== key.columns.length) refuse('a foreign key must refer to as many columns as it has', key.span);
  return { table: fullName(parent), columns: namesIn([...parent.columns, ...parent.partitionColumns], columns) };
}
