import type { Table } from '../../catalog';
import type { Span } from '../../errors';
import { castTo } from '../../expr/bind-call';
import type { Insert, Query } from '../../parser/ast';
import type { Field } from '../../types';
import type { LogicalPlan, Output } from '../plan';
import { guardBareText } from './bare-text';
import { type Binder, createBinder } from './binder';
import type { Environment } from './environment';
import { bindBranches, type Destination } from './insert/insert';
import { tableOutput } from './insert/table-output';
import { bindRows } from './query';
import { checkPlan } from './strict';

export type { Environment, Macro } from './environment';
export { checkMacro } from './expressions/macros';
export { checkDefault } from './insert/columns';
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

/** Sends a query's rows to the table that was made for them. */
export function aimAtTable(plan: LogicalPlan, table: Table, environment: Environment): LogicalPlan {
  const [{ input, columns }] = plan.outputs;
  const row = [...table.columns, ...table.partitionColumns].map(({ type }, i) => castTo(columns[i], type));
  return { ...plan, outputs: [tableOutput(input, row, table, createBinder(environment, undefined, plan.columnIds))] };
}

function finish(outputs: readonly Output[], span: Span, binder: Binder): LogicalPlan {
  for (const { input } of outputs) checkPlan(input, binder.shared, span, binder.context);
  return {
    shared: binder.shared.map((plan) => guardBareText(plan, binder)),
    outputs: outputs.map((output) => ({ ...output, input: guardBareText(output.input, binder) })),
    columnIds: binder.ids,
  };
}
