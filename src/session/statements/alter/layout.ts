import { type Layout, partitionLayoutOf, type Table, type TableColumn } from '../../../catalog';
import { refuse } from '../../../errors';
import {
  checkStorable,
  declaredFormat,
  LAZY_SIMPLE_SERDE,
  serdeKind,
  serdeTraits,
  substitution,
} from '../../../formats/declared';
import type { AlterAction } from '../../../parser/ast';
import { lower } from '../../../parser/names';
import { fileClasses } from '../../../planner/storage';
import { setting } from '../../../settings';
import { schemaSourceOf } from '../../../sources/own-schema';
import { declarationOf } from '../../../sources/warehouse';
import { sameType, typeName } from '../../../types';
import { implicitlyConvertible } from '../../../types/coercion';
import { columnIndex, type Of } from '../lookup';
import { existingPartitions } from '../partition-spec';
import { asSerdeSees, bucketCount, checkColumnNames, declaredBucketing, declaredColumn } from '../schema';
import type { Alteration } from './alteration';

type LayoutAction = Of<
  AlterAction,
  | 'addColumns'
  | 'changeColumn'
  | 'setSerde'
  | 'setSerdeProperties'
  | 'setFileFormat'
  | 'setBucketing'
  | 'setBucketCount'
  | 'notSorted'
>;

/** Changes the table's layout, the layout of the partitions that are named, or with CASCADE both. No file changes. */
export function alterLayout(action: LayoutAction, alteration: Alteration<Table>): Table {
  const { table, statement, context } = alteration;
  const whole = statement.partition.length === 0;
  const cascade = 'cascade' in action && action.cascade;
  if (cascade && table.partitionColumns.length === 0) refuse('CASCADE needs a partitioned table', statement.name.span);
  if (('columns' in action || 'column' in action) && schemaSourceOf(table)) {
    const properties = serdeTraits(table.storage.serde).ownSchema?.properties.join(' or ');
    refuse("the table's columns come from its schema", statement.span, `change the schema, or unset ${properties}`);
  }
  const own = whole ? changed(partitionLayoutOf(table), action, alteration) : partitionLayoutOf(table);
  if (whole) checkEvolution(table, own, action, alteration);
  if (whole && !substitution(declarationOf(table, context.query))) {
    checkStorable(declarationOf({ ...table, ...own }, context.query));
  }
  const chosen = new Set(whole && !cascade ? [] : existingPartitions(table, statement.partition, context));
  const results = new Map<Layout, Layout>();
  const partitions = table.partitions.map((partition) => {
    if (!chosen.has(partition)) return partition;
    const { layout } = partition;
    const result =
      results.get(layout) ??
      asSerdeSees(whole ? { ...layout, columns: own.columns } : changed(layout, action, alteration));
    results.set(layout, result);
    return { ...partition, layout: result };
  });
  for (const { columns } of results.values())
    checkColumnNames([...columns, ...table.partitionColumns], statement.name.span);
  return { ...table, ...own, partitions };
}

function changed(layout: Layout, action: LayoutAction, { statement: { span }, context }: Alteration): Layout {
  const { columns, storage, bucketing } = layout;
  switch (action.kind) {
    case 'addColumns':
    case 'replaceColumns': {
      const declared = action.columns.map(declaredColumn);
      const result = action.kind === 'addColumns' ? [...columns, ...declared] : declared;
      const keepsBuckets = bucketing?.columns.every((name) => result.some((column) => column.name === name));
      return { storage, columns: result, bucketing: keepsBuckets ? bucketing : undefined };
    }
    case 'changeColumn':
      return changeColumn(layout, action, declaredColumn(action.column));
    case 'setSerde':
    case 'setSerdeProperties': {
      const serde = action.kind === 'setSerde' ? action.className : storage.serde;
      serdeKind(serde, span);
      const serdeProperties = new Map([...storage.serdeProperties, ...action.properties]);
      return { ...layout, storage: { ...storage, serde, serdeProperties } };
    }
    case 'setFileFormat': {
      const {
        inputFormat,
        outputFormat,
        serde = LAZY_SIMPLE_SERDE,
      } = fileClasses(action.storedAs, context.query.settings);
      return { ...layout, storage: { ...storage, inputFormat, outputFormat, serde } };
    }
    case 'setBucketing':
      return { ...layout, bucketing: action.bucketing && declaredBucketing(action.bucketing, columns) };
    case 'setBucketCount':
      if (!bucketing) refuse('the table has no buckets', span, 'use CLUSTERED BY (...) INTO n BUCKETS');
      return { ...layout, bucketing: { ...bucketing, count: bucketCount(action.count, span) } };
    case 'notSorted':
      return { ...layout, bucketing: bucketing && { ...bucketing, sortedBy: [] } };
  }
}

function changeColumn(layout: Layout, action: Of<AlterAction, 'changeColumn'>, declared: TableColumn): Layout {
  const index = columnIndex(layout.columns, action.name);
  const others = layout.columns.toSpliced(index, 1);
  const place = action.first ? 0 : action.after ? columnIndex(others, action.after) + 1 : index;
  const column = { ...declared, comment: declared.comment ?? layout.columns[index].comment };
  const renamed = (name: string): string => (name === lower(action.name) ? column.name : name);
  const bucketing = layout.bucketing && {
    count: layout.bucketing.count,
    columns: layout.bucketing.columns.map(renamed),
    sortedBy: layout.bucketing.sortedBy.map((key) => ({ ...key, column: renamed(key.column) })),
  };
  return { ...layout, columns: others.toSpliced(place, 0, column), bucketing };
}

/** Hive's guards against a change under which the files that exist would read differently. */
function checkEvolution(
  old: Layout,
  next: Layout,
  action: LayoutAction,
  { statement: { span }, context: { query } }: Alteration,
): void {
  if (serdeTraits(old.storage.serde).guardsEvolution && setting(query, 'hive.exec.schema.evolution')) {
    const refuseChange = (change: string): never =>
      refuse(
        `an ${declaredFormat(old.storage).name} table cannot ${change}`,
        span,
        'SET hive.exec.schema.evolution=false to allow it',
      );
    if (next.storage.serde !== old.storage.serde) refuseChange('change its format');
    if (next.columns.length < old.columns.length) refuseChange('lose columns');
    if (action.kind === 'changeColumn' && (action.first || action.after)) refuseChange('reorder its columns');
  }
  if (!setting(query, 'hive.metastore.disallow.incompatible.col.type.changes')) return;
  for (const [i, { name, type }] of next.columns.slice(0, old.columns.length).entries()) {
    const before = old.columns[i].type;
    if (sameType(before, type) || implicitlyConvertible(before, type)) continue;
    refuse(
      `the column ${name} would be ${typeName(type)} where the files hold ${typeName(before)}`,
      span,
      'SET hive.metastore.disallow.incompatible.col.type.changes=false to allow it',
    );
  }
}
