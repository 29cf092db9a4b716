// `hivelet lineage` first chooses a **view**, which is the part of a data flow that the user asked about. The other
// modules of this folder each show lineage in one form.
import { didYouMean, HiveletError } from '../../errors';
import {
  type DataFlow,
  type Dataset,
  type FlowColumn,
  feedersOf,
  reachedFrom,
  type TracedStatement,
  type TracedWrite,
} from '../../planner/lineage/flow';
import type { OutputLineage } from '../../planner/lineage/model';

/** The part of a flow that is to be shown. */
export interface LineageView {
  readonly writes: readonly TracedWrite[];
  /** What `--column` names: one column for each life of its table. */
  readonly chosen: readonly FlowColumn[];
  shows(column: FlowColumn): boolean;
}

export function wholeView({ writes }: DataFlow): LineageView {
  return { writes, chosen: [], shows: () => true };
}

/** What feeds a column, what it feeds, and the predicates by which it chooses rows. */
export function columnView(flow: DataFlow, name: string, database: string): LineageView {
  const chosen = columnsNamed(flow, name, database);

  const affected = reachedFrom(chosen, (column) => column.feeds);
  const relatives = new Set([...reachedFrom(chosen, feedersOf), ...affected]);
  const writes = flow.writes.map((write) => ({
    ...write,
    columns: new Map([...write.columns].filter(([column]) => relatives.has(column))),
    predicates: write.predicates.filter(({ links }) => links.some((link) => affected.has(link))),
  }));
  return {
    writes: writes.filter(({ columns, predicates }) => columns.size + predicates.length > 0),
    chosen,
    shows: (column) => relatives.has(column),
  };
}

function columnsNamed({ datasets }: DataFlow, name: string, database: string): FlowColumn[] {
  const columns = datasets.flatMap((dataset) => [...dataset.columns.values()]);
  const fullName = (column: FlowColumn): string => `${column.dataset.name}.${column.name}`;
  for (const wanted of [name, `${database}.${name}`]) {
    const found = columns.filter((column) => fullName(column).toLowerCase() === wanted.toLowerCase());
    if (found.length > 0) return found;
  }
  const names = columns.map(fullName);
  const longer = names.find((candidate) => candidate.toLowerCase().endsWith(`.${name.toLowerCase()}`));
  const hint = longer ? `did you mean ${longer}?` : (didYouMean(name, names) ?? 'name it as database.table.column');
  throw new HiveletError('semantic', `no statement writes a column named ${name}, or uses it for a write`, { hint });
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
