import { fullName, kindOf, type TableColumn, type TableName, type View } from '../../catalog';
import type { Span } from '../../errors';
import { refuse } from '../../errors';
import type { CreateView, Query } from '../../parser/ast';
import { lower } from '../../parser/names';
import { bindQuery, type Environment, resultFields } from '../../planner/bind';
import type { LogicalPlan } from '../../planner/plan';
import type { StatementContext } from '../context';
import { epochSecondsOf, newTableName, temporaryView } from './lookup';
import { checkColumnNames } from './schema';
import { tableTarget } from './write/targets';

export async function createView(statement: CreateView, context: StatementContext): Promise<undefined> {
  const { catalog, state, query } = context;
  const { span } = statement.name;
  if (statement.temporary || (statement.mode === 'alter' && temporaryView(statement.name, context))) {
    return createTemporaryView(statement, context);
  }
  const name = newTableName(statement.name, context);
  if (statement.mode === 'ifNotExists' && catalog.find(name)) return;
  const plan = bindLasting(statement.query, name, span, await context.environment(statement.query));
  const columns = namedColumns(statement, resultFields(plan));
  catalog.change((transaction) => {
    if (statement.mode === 'ifNotExists' && catalog.find(name)) return;
    const old = replacedView(statement, name, context);
    const partitionedOn =
      statement.mode === 'alter'
        ? (old?.partitionColumns ?? []).map((column) => column.name)
        : statement.partitionedOn.map(lower);
    const split = columns.length - partitionedOn.length;
    if (split < 1 || partitionedOn.some((column, i) => columns[split + i].name !== column)) {
      refuse('the partition columns of a view must be its last columns, in order, and not all of them', span);
    }
    if (old?.partitions.length && old.partitionColumns.map((column) => column.name).join() !== partitionedOn.join()) {
      refuse(`the view ${name.name} has partitions, so its partition columns cannot change`, span);
    }
    const view: View = {
      kind: 'view',
      ...name,
      columns: columns.slice(0, split),
      partitionColumns: columns.slice(split),
      partitions: old?.partitions ?? [],
      properties: new Map([...(old?.properties ?? []), ...propertiesOf(statement)]),
      owner: old?.owner ?? query.user,
      created: old?.created ?? epochSecondsOf(context),
      text: statement.queryText,
      textDatabase: state.database,
    };
    transaction.put(view);
    context.note({ kind: 'write', plan: renamed(plan, columns), targets: [tableTarget(view)] });
  });
}

/** Binds the query of a view that will outlive the session, and so may read nothing of the session's. */
export function bindLasting(query: Query, name: TableName, span: Span, environment: Environment): LogicalPlan {
  const temporaryView = (wanted: string): undefined =>
    environment.temporaryView(wanted) && refuse(`a view cannot read the temporary view ${wanted}`, span);
  const { result: plan, used } = environment.catalog.watch(() => bindQuery(query, { ...environment, temporaryView }));
  for (const table of used) {
    if (table.kind === 'table' && table.temporary) refuse(`a view cannot read the temporary table ${table.name}`, span);
    if (table.kind === 'view' && fullName(table) === fullName(name))
      refuse(`the view ${name.name} would read itself`, span);
  }
  return plan;
}

/** As in Spark, it belongs to the session and to no database. */
async function createTemporaryView(statement: CreateView, context: StatementContext): Promise<undefined> {
  const { state, query } = context;
  const { span } = statement.name;
  const name = lower(statement.name.name);
  if (statement.name.database) refuse('a temporary view belongs to no database', span);
  if (statement.partitionedOn.length > 0) refuse('a temporary view cannot be partitioned', span);
  if (state.temporaryViews.has(name) && statement.mode === 'ifNotExists') return;
  if (state.temporaryViews.has(name) && statement.mode === 'create')
    refuse(`the temporary view ${name} already exists`, span);
  const environment = await context.environment(statement.query);
  const used = new Set<string>();
  const watching = (wanted: string): View | undefined => {
    const view = environment.temporaryView(wanted);
    if (view) used.add(wanted);
    return view;
  };
  const plan = bindQuery(statement.query, { ...environment, temporaryView: watching });
  if (used.has(name)) refuse(`the view ${name} would read itself`, span);
  state.temporaryViews.set(name, {
    kind: 'view',
    // No database can have this name, so the view's full name is no other's.
    database: '(session)',
    name,
    columns: namedColumns(statement, resultFields(plan)),
    partitionColumns: [],
    partitions: [],
    properties: propertiesOf(statement),
    owner: query.user,
    created: epochSecondsOf(context),
    text: statement.queryText,
    textDatabase: state.database,
    temporaryViews: [...used],
  });
}

function propertiesOf({ properties, comment }: CreateView): Map<string, string> {
  return comment === undefined ? new Map(properties) : new Map(properties).set('comment', comment);
}

function renamed(plan: LogicalPlan, names: readonly TableColumn[]): LogicalPlan {
  const [{ input, columns }] = plan.outputs;
  return { ...plan, outputs: [{ input, columns: columns.map((column, i) => ({ ...column, name: names[i].name })) }] };
}

function namedColumns({ columns, name }: CreateView, fields: readonly TableColumn[]): TableColumn[] {
  if (columns.length > 0 && columns.length !== fields.length) {
    refuse(`the view names ${columns.length} columns, but its query gives ${fields.length}`, name.span);
  }
  const named = fields.map((field, i) => ({
    name: (columns[i]?.name.text ?? field.name).toLowerCase(),
    type: field.type,
    comment: columns[i]?.comment,
  }));
  checkColumnNames(named, name.span);
  return named;
}

function replacedView(
  { mode, name: { span } }: CreateView,
  name: TableName,
  { catalog }: StatementContext,
): View | undefined {
  catalog.database(name.database, span);
  const old = mode === 'alter' ? catalog.get(name, span) : catalog.findPermanent(name);
  if (!old) return undefined;
  if (mode === 'create') refuse(`the ${kindOf(old)} ${fullName(name)} already exists`, span);
  return old.kind === 'view' ? old : refuse(`${fullName(name)} is a ${kindOf(old)}, which a view cannot replace`, span);
}
