import { textFormatter } from '../../casts/text-forms';
import { DEFAULT_PARTITION, fullName, type TableOrView, type TablePartition } from '../../catalog';
import type { Span } from '../../errors';
import { refuse } from '../../errors';
import { withoutRawBytes } from '../../memory/raw-bytes';
import type { PartitionSpec } from '../../parser/ast';
import { setting } from '../../settings';
import { parsePartitionValue } from '../../sources/warehouse';
import { type Field, typeName } from '../../types';
import type { Value } from '../../types/values';
import type { StatementContext } from '../context';
import { columnIndex } from './lookup';

/** What a value is called in the name of its partition. */
export function partitionText({ type }: Field, value: Value, { query }: StatementContext): string {
  const text = value === null ? '' : type.kind === 'boolean' ? String(value) : textFormatter(type)(value);
  return text === '' ? setting(query, 'hive.exec.default.partition.name') : withoutRawBytes(text);
}

/** A written value in its one spelling, so that `hr='01'` and `hr=1` name the same partition of an INT column. */
export function canonicalValue(column: Field, text: string, span: Span, context: StatementContext): string {
  if (text === '') refuse(`the value of the partition column ${column.name} cannot be empty`, span);
  if (text === DEFAULT_PARTITION) return text;
  const value = parsePartitionValue(column.type, text);
  if (value !== null) return partitionText(column, value, context);
  if (!setting(context.query, 'hive.typecheck.on.insert')) return text;
  return refuse(`the partition column ${column.name} is ${typeName(column.type)}, and '${text}' is not`, span);
}

export function checkPartitioned(table: TableOrView, span: Span): void {
  if (table.partitionColumns.length === 0) refuse(`${fullName(table)} is not partitioned`, span);
}

/** For each partition column, the value that a PARTITION clause gives it, if any. */
export function partialValues(
  table: TableOrView,
  spec: PartitionSpec,
  context: StatementContext,
): (string | undefined)[] {
  const values: (string | undefined)[] = table.partitionColumns.map(() => undefined);
  for (const { column, value, span } of spec) {
    checkPartitioned(table, span);
    const index = columnIndex(table.partitionColumns, column, 'partition column');
    if (values[index] !== undefined) refuse(`the partition column ${column.text} is given twice`, span);
    if (value !== undefined) values[index] = canonicalValue(table.partitionColumns[index], value, span, context);
  }
  return values;
}

/** The values of a clause that must name one partition. */
export function fullValues(table: TableOrView, spec: PartitionSpec, span: Span, context: StatementContext): string[] {
  return partialValues(table, spec, context).map(
    (value, i) =>
      value ??
      refuse(
        `no value is given for the partition column ${table.partitionColumns[i].name}`,
        spec[0]?.span ?? span,
        `write PARTITION (${table.partitionColumns.map(({ name }) => `${name}=...`).join(', ')})`,
      ),
  );
}

type WantedValues = readonly (string | undefined)[];

export function matchesValues(wanted: WantedValues, values: readonly string[]): boolean {
  return wanted.every((value, i) => value === undefined || value === values[i]);
}

/** The table with those of production's partitions in it that a clause names. A local table has them all already. */
export function withNamedPartitions<T extends TableOrView>(
  table: T,
  spec: PartitionSpec,
  context: StatementContext,
): T {
  if (!table.origin) return table;
  const wanted = partialValues(table, spec, context);
  const isWhole = (values: WantedValues): values is string[] => !values.includes(undefined);
  const { catalog } = context;
  if (spec.length === 0) return catalog.withPartitions(table);
  const values = isWhole(wanted)
    ? [wanted]
    : catalog.partitionValuesOf(table).filter((own) => matchesValues(wanted, own));
  return catalog.withPartitions(table, { kind: 'values', values });
}

/** The partitions that a clause names. A clause with any value in it must name at least one. */
export function existingPartitions(
  table: TableOrView,
  spec: PartitionSpec,
  context: StatementContext,
): TablePartition[] {
  const wanted = partialValues(table, spec, context);
  const found = withNamedPartitions(table, spec, context).partitions.filter(({ values }) =>
    matchesValues(wanted, values),
  );
  const given = spec.filter(({ value }) => value !== undefined);
  if (found.length > 0 || given.length === 0) return found;
  const written = given.map(({ column, value }) => `${column.text}=${value}`).join(', ');
  return refuse(`${fullName(table)} has no partition (${written})`, given[0].span);
}

/** The one partition that a clause names, or nothing if there is no clause. */
export function onePartition(
  table: TableOrView,
  spec: PartitionSpec,
  context: StatementContext,
): TablePartition | undefined {
  if (spec.length === 0) return undefined;
  fullValues(table, spec, spec[0].span, context);
  return existingPartitions(table, spec, context)[0];
}
