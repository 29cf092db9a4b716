// ANALYZE is an ordinary query, one aggregation grouped by the partition columns, whose rows are kept in the catalog.
import {
  type Analysis,
  type ColumnAnalysis,
  digestOf,
  fullName,
  ifCurrent,
  partitionName,
  type Table,
  type TableColumn,
  type TablePartition,
} from '../../catalog';
import { refuse } from '../../errors';
import { spell } from '../../expr/walk';
import { parseQuery, quoteIdentifier } from '../../parser';
import type { Analyze } from '../../parser/ast';
import { bindQuery } from '../../planner/bind';
import { narrowed } from '../../sources/table-source';
import { parsePartitionValue } from '../../sources/warehouse';
import { isComplex, isText, typeName } from '../../types';
import type { Value } from '../../types/values';
import type { StatementContext } from '../context';
import { columnIndex, notView, tableOrView } from './lookup';
import { existingPartitions } from './partition-spec';

/** A partition or, as `undefined`, a table that has none. */
type Part = TablePartition | undefined;

type Figures = Pick<Analysis, 'numRows' | 'columns'>;

export async function analyze(statement: Analyze, context: StatementContext): Promise<undefined> {
  const { catalog } = context;
  const table = tableOf(statement, context);
  const partitions = existingPartitions(table, statement.partition, context);
  const columns = columnsOf(statement, table);
  if (context.dry) return undefined;
  if (table.origin) {
    context.notice(`${fullName(table)} belongs to the metastore, which is only read, so ANALYZE stores nothing`);
    return undefined;
  }

  const parts: Part[] = table.partitionColumns.length > 0 ? partitions : [undefined];
  const listings = catalog.listFiles(table, partitions);
  const figuresOf = statement.scans ? await scan(table, parts, columns, context) : undefined;
  const nameOf = (part: Part): string => partitionName(table.partitionColumns, part?.values ?? []);
  const analyses = new Map(
    parts.map((part, index): [string, Analysis] => {
      const [layout, files] = [part?.layout ?? table, listings[index]];
      const earlier = ifCurrent((part ?? table).analysis, layout, files);
      const found = figuresOf?.(part);
      const kept = earlier?.columns.filter(({ name }) => !found?.columns.some((column) => column.name === name));
      const analysis = {
        digest: digestOf(layout, files),
        numFiles: files.length,
        totalSize: files.reduce((sum, { size }) => sum + size, 0),
        numRows: (found ?? earlier)?.numRows,
        columns: [...(kept ?? []), ...(found?.columns ?? [])],
      };
      return [nameOf(part), analysis];
    }),
  );
  // If another statement has written in the meantime, the digest keeps its files from being taken for these.
  catalog.change((transaction) => {
    const current = tableOf(statement, context);
    const analyzed = (partition: TablePartition): TablePartition =>
      analyses.has(nameOf(partition)) ? { ...partition, analysis: analyses.get(nameOf(partition)) } : partition;
    const analysis = table.partitionColumns.length === 0 ? analyses.get(nameOf(undefined)) : undefined;
    transaction.put({ ...current, analysis, partitions: current.partitions.map(analyzed) });
  });
  return undefined;
}

function tableOf({ table: name }: Analyze, context: StatementContext): Table {
  const found = tableOrView(name, context);
  return found.kind === 'table' ? found : notView(found, 'ANALYZE', name.span);
}

const hasStatistics = ({ type }: TableColumn): boolean => !isComplex(type) && type.kind !== 'void';

/** FOR COLUMNS with no names means all the columns that can have statistics. */
function columnsOf({ forColumns, columns: names }: Analyze, table: Table): TableColumn[] {
  if (names.length === 0) return forColumns ? table.columns.filter(hasStatistics) : [];
  const named = names.map((name) => {
    const column = table.columns[columnIndex(table.columns, name)];
    return hasStatistics(column)
      ? column
      : refuse(`${column.name} is ${typeName(column.type)}, and only simple types have statistics`, name.span);
  });
  return [...new Set(named)];
}

/** The aggregate that gives each figure of a column. As in Hive, a NULL counts as a text of no length. */
function aggregatesOf({ name, type }: TableColumn): [figure: Exclude<keyof ColumnAnalysis, 'name'>, sql: string][] {
  const column = quoteIdentifier(name);
  const length = `coalesce(${isText(type) ? 'length' : 'octet_length'}(${column}), 0)`;
  const lengths = { avgColLen: `avg(${length})`, maxColLen: `max(${length})` };
  const bounds = { min: `cast(min(${column}) as string)`, max: `cast(max(${column}) as string)` };
  const truths = { numTrues: `count(if(${column}, 1, null))`, numFalses: `count(if(not ${column}, 1, null))` };
  const values = { distinctCount: `approx_count_distinct(${column})`, ...(isText(type) ? lengths : bounds) };
  const byType = type.kind === 'boolean' ? truths : type.kind === 'binary' ? lengths : values;
  return Object.entries({ numNulls: `count(*) - count(${column})`, ...byType }) as ReturnType<typeof aggregatesOf>;
}

async function scan(
  table: Table,
  parts: readonly Part[],
  columns: readonly TableColumn[],
  context: StatementContext,
): Promise<(part: Part) => Figures> {
  const keys = table.partitionColumns.map(({ name }) => quoteIdentifier(name));
  const aggregates = columns.map(aggregatesOf);
  const query = parseQuery(
    `select ${[...keys, 'count(*)', ...aggregates.flat().map(([, sql]) => sql)].join(', ')}
     from ${quoteIdentifier(table.database)}.${quoteIdentifier(table.name)} ${keys.length > 0 ? `group by ${keys}` : ''}`,
  );
  const keyOf = (part: Part): string =>
    spell(part?.values.map((text, index) => parsePartitionValue(table.partitionColumns[index].type, text)) ?? []);
  const wanted = new Set(parts.map(keyOf));
  const environment = await context.environment(query);
  const plan = bindQuery(query, {
    ...environment,
    // Strict mode would take this for a query that names no partition.
    context: { ...context.query, settings: new Map(context.query.settings).set('hive.mapred.mode', 'nonstrict') },
    declaredTable: (read) =>
      narrowed(environment.declaredTable(read), (all) => all.filter(({ values }) => wanted.has(spell(values)))),
  });
  const rows = new Map((await context.rowsOf(plan)).map((row) => [spell(row.slice(0, keys.length)), row]));
  return (part) => {
    // A partition without rows makes no group, and all its counts are 0.
    const [count = 0, ...cells] = rows.get(keyOf(part))?.slice(keys.length) ?? [];
    const figure = (name: string, cell: Value = null): Value | undefined =>
      cell ?? (name === 'min' || name === 'max' ? undefined : 0);
    return {
      numRows: Number(count),
      columns: columns.map(({ name }, index) => ({
        name,
        ...Object.fromEntries(aggregates[index].map(([key]) => [key, figure(key, cells.shift())])),
      })),
    };
  };
}
