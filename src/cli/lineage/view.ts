// `hivelet lineage` first chooses a **view**, which is the part of a data flow that the user asked about. The other
// modules of this folder each show lineage in one form.
import { didYouMean, HiveletError } from '../../errors';
import {
  type DataFlow,
  type Dataset,
  type FlowColumn,
  feedersOf,
  type Linked,
  reachedFrom,
  type TracedStatement,
  type TracedWrite,
} from '../../planner/lineage/flow';
import { type OutputLineage, UNKNOWN_COLUMNS } from '../../planner/lineage/model';
import {
  type ColumnPart,
  type FlowDirection,
  partsDownstream,
  statementsNaming,
  usesPart,
  writesReached,
} from '../../planner/lineage/reach';

/** The part of a flow that is to be shown. */
export interface LineageView {
  readonly writes: readonly TracedWrite[];
  /** What `--column` names: one column for each life of its table. */
  readonly chosen: readonly FlowColumn[];
  /** The lives of the table that `--upstream` or `--downstream` names. */
  readonly chosenTables?: readonly Dataset[];
  /** The only way to look from what is chosen. */
  readonly direction?: FlowDirection;
  /** For each column on the way down, the statements that name it, though nothing that they write comes from it. */
  readonly otherUses?: ReadonlyMap<FlowColumn, readonly TracedStatement[]>;
  /** The path to the field of a chosen column that was named. */
  readonly field?: readonly string[];
  shows(column: FlowColumn): boolean;
}

export function wholeView({ writes }: DataFlow): LineageView {
  return { writes, chosen: [], shows: () => true };
}

/** All that lies one way from a table, or else from a column. */
export function directedView(flow: DataFlow, name: string, database: string, direction: FlowDirection): LineageView {
  const chosenTables = named(flow.datasets, (dataset) => dataset.name, name, database);
  if (chosenTables.length === 0) return columnView(flow, name, database, direction);
  const reached = writesReached(chosenTables, direction);
  return { ...wholeView(flow), writes: flow.writes.filter((write) => reached.has(write)), chosenTables, direction };
}

/** What feeds a column, what it feeds, and the predicates by which it chooses rows. */
export function columnView(flow: DataFlow, name: string, database: string, direction?: FlowDirection): LineageView {
  const parts = partsNamed(flow, name, database, direction !== undefined);
  const chosen = parts.map(({ column }) => column);
  const affected = new Map((direction === 'upstream' ? [] : partsDownstream(parts)).map((part) => [part.column, part]));
  const feeders = direction === 'downstream' ? [] : reachedFrom(chosen, feedersOf);
  const relatives = new Set([...feeders, ...affected.keys()]);
  const isAffected = (formula: Linked): boolean =>
    formula.links.some((link) => {
      const part = affected.get(link);
      return part !== undefined && usesPart(formula, part);
    });
  const writes = flow.writes.map((write) => ({
    ...write,
    columns: new Map(
      [...write.columns].filter(([column, how]) =>
        direction === 'downstream' ? isAffected(how) : relatives.has(column),
      ),
    ),
    predicates: write.predicates.filter(isAffected),
  }));
  const otherUses = new Map([...affected].map(([column, part]) => [column, usesBesideLineage(part)]));
  const users = new Set([...otherUses.values()].flat());
  return {
    writes: writes.filter(
      ({ columns, predicates, statement }) => columns.size + predicates.length > 0 || users.has(statement),
    ),
    otherUses,
    field: parts[0].field,
    chosen,
    direction,
    shows: (column) => relatives.has(column),
  };
}

function usesBesideLineage(part: ColumnPart): TracedStatement[] {
  const traced = part.column.dataset.readers.filter(({ columns, predicates }) =>
    [...columns.values(), ...predicates].some(({ links }) => links.includes(part.column)),
  );
  return statementsNaming(part).filter((statement) => !traced.some((write) => write.statement === statement));
}

/** The view without its columns and predicates. */
export function tablesOnly(view: LineageView): LineageView {
  return { ...view, writes: view.writes.map((write) => ({ ...write, columns: new Map(), predicates: [] })) };
}

function named<T>(things: readonly T[], nameOf: (thing: T) => string, name: string, database: string): T[] {
  const spelt = (wanted: string): T[] => things.filter((thing) => nameOf(thing).toLowerCase() === wanted.toLowerCase());
  const exact = spelt(name);
  return exact.length > 0 ? exact : spelt(`${database}.${name}`);
}

/** What follows a column's name is the path to a field. A column that no statement names may be among a table's `*`. */
function partsNamed({ datasets }: DataFlow, name: string, database: string, mayBeTable: boolean): ColumnPart[] {
  const columns = datasets.flatMap((dataset) => [...dataset.columns.values()]);
  const fullName = (column: FlowColumn): string => `${column.dataset.name}.${column.name}`;
  const steps = name.toLowerCase().split('.');
  for (let length = steps.length; length > 0; length--) {
    const found = named(columns, fullName, steps.slice(0, length).join('.'), database);
    if (found.length > 0) return found.map((column) => ({ column, field: steps.slice(length) }));
  }
  const wildcards = named(columns, fullName, [...steps.slice(0, -1), UNKNOWN_COLUMNS].join('.'), database);
  if (wildcards.length > 0) return wildcards.map((column) => ({ column, field: [] }));
  const names = [...(mayBeTable ? datasets.map((dataset) => dataset.name) : []), ...columns.map(fullName)];
  const longer = names.find((candidate) => candidate.toLowerCase().endsWith(`.${name.toLowerCase()}`));
  const hint = longer ? `did you mean ${longer}?` : (didYouMean(name, names) ?? 'name it as database.table.column');
  const what = mayBeTable ? 'a table or column' : 'a column';
  throw new HiveletError('semantic', `no statement writes ${what} named ${name}, or uses it for a write`, { hint });
}

/** The view's lineage, statement by statement. */
export function statementsIn({ writes }: LineageView): [TracedStatement, OutputLineage[]][] {
  const statements = new Map<TracedStatement, OutputLineage[]>();
  for (const { statement, output, columns, predicates } of writes) {
    const shown = { ...output, columns: [...columns.values()], predicates };
    statements.set(statement, [...(statements.get(statement) ?? []), shown]);
  }
  return [...statements];
}

export function titleOf({ name, life }: Dataset): string {
  return life > 1 ? `${name}#${life}` : name;
}
