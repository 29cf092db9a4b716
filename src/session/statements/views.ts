import { fullName, type TableColumn, type TableName, type View } from '../../catalog';
import type { CreateView } from '../../parser/ast';
import { bindQuery, resultFields } from '../../planner/bind';
import type { LogicalPlan } from '../../planner/plan';
import type { StatementContext } from '../context';
import { epochSecondsOf, lower, newTableName, refuse } from './lookup';
import { checkColumnNames } from './schema';
import { tableTarget } from './write/targets';

export async function createView(statement: CreateView, context: StatementContext): Promise<undefined> {
  const { catalog, state, query } = context;
  const { span } = statement.name;
  const name = newTableName(statement.name, context);
  if (statement.mode === 'ifNotExists' && catalog.find(name)) return;
  const environment = await context.environment(statement.query);
  const { result: plan, used } = catalog.watch(() => bindQuery(statement.query, environment));
  for (const table of used) {
    if (table.kind === 'table' && table.temporary) refuse(`a view cannot read the temporary table ${table.name}`, span);
    if (table.kind === 'view' && fullName(table) === fullName(name))
      refuse(`the view ${name.name} would read itself`, span);
  }
  const columns = namedColumns(statement, resultFields(plan));
  const properties = new Map(statement.properties);
  if (statement.comment !== undefined) properties.set('comment', statement.comment);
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
      properties: new Map([...(old?.properties ?? []), ...properties]),
      owner: old?.owner ?? query.user,
      created: old?.created ?? epochSecondsOf(context),
      text: statement.queryText,
      textDatabase: state.database,
    };
    transaction.put(view);
    context.note({ kind: 'write', plan: renamed(plan, columns), targets: [tableTarget(view)] });
  });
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
  if (mode === 'create') refuse(`the ${old.kind} ${fullName(name)} already exists`, span);
  return old.kind === 'view' ? old : refuse(`${fullName(name)} is a table, which a view cannot replace`, span);
}
