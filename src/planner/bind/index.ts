import type { Table } from '../../catalog';
import type { Span } from '../../errors';
import { refuse } from '../../errors';
import { castTo } from '../../expr/bind-call';
import type { Insert, Query } from '../../parser/ast';
import type { Field } from '../../types';
import type { LogicalPlan, Output } from '../plan';
import { guardBareText } from './bare-text';
import { type Binder, createBinder } from './binder';
import type { Environment } from './environment';
import { constrainedRows } from './insert/constraints';
import { bindBranches, type Destination } from './insert/insert';
import { tableOutput } from './insert/table-output';
import { bindRows } from './query';
import { checkPlan } from './strict';

export type { Environment, Macro } from './environment';
export { checkMacro } from './expressions/macros';
export { checkDefault } from './insert/columns';
export { checkedColumns } from './insert/constraints';
export type { Destination, DirectoryDestination, TableDestination } from './insert/insert';
export { sourcesOf } from './sources';

interface BoundInsert {
  readonly plan: LogicalPlan;
  /** One for each of the plan's outputs. */
  readonly destinations: readonly Destination[];
}

/** Resolves a query's names and types. The plan says what was written, and leaves every improvement to the rules. */
export function bindQuery(query: Query, environment: Environment): LogicalPlan {
  const binder = createBinder(environment, query);
  const { plan, columns, qualifiers } = bindRows(query, binder);
  return finish([{ input: plan, columns, qualifiers }], query.span, binder);
}

export function bindInsert(insert: Insert, environment: Environment): BoundInsert {
  const binder = createBinder(environment, insert);
  const branches = bindBranches(insert, binder);
  return {
    plan: finish(
      branches.map((branch) => branch.output),
      insert.span,
      binder,
    ),
    destinations: branches.map((branch) => branch.destination),
  };
}

/** The columns of a query's result. */
export function resultFields({ outputs }: LogicalPlan): Field[] {
  return outputs[0].columns.map(({ name, type }) => ({ name, type }));
}

/** Sends a query's rows to the table that was made for them. Partition columns have moved to the end, so names decide. */
export function aimAtTable(plan: LogicalPlan, table: Table, environment: Environment, span: Span): LogicalPlan {
  const [{ input, columns }] = plan.outputs;
  const named = new Map(columns.map((column) => [column.name.toLowerCase(), column]));
  const byName = table.partitionColumns.length > 0 || table.definition !== undefined;
  const row = [...table.columns, ...table.partitionColumns].map(({ name, type }, i) =>
    castTo(byName ? (named.get(name) ?? refuse(`the query no longer gives ${name}`, span)) : columns[i], type),
  );
  const binder = createBinder(environment, undefined, plan.columnIds);
  return { ...plan, outputs: [tableOutput(constrainedRows(input, row, table, span, binder), table, binder)] };
}

function finish(outputs: readonly Output[], span: Span, binder: Binder): LogicalPlan {
  for (const { input } of outputs) checkPlan(input, binder.shared, span, binder.context);
  return {
    shared: binder.shared.map((plan) => guardBareText(plan, binder)),
    outputs: outputs.map((output) => ({ ...output, input: guardBareText(output.input, binder) })),
    columnIds: binder.ids,
  };
}
