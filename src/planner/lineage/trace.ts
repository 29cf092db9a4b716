// **Lineage** says which stored columns each written column is made from. Binding has already resolved every name to a
// column id, so tracing is one walk up the plan that notes each id's origin (`./origins`). `./flow` joins the results
// of several statements into one graph.
import { type Column, conjuncts, type Expr, literal } from '../../expr/expr';
import { printExpr } from '../../expr/print';
import { STRING } from '../../types';
import type { AggregateCall, Frame, LogicalPlan, Plan, Window, WindowCall } from '../plan';
import { inputsOf } from '../tree';
import type { Dependency, OutputLineage, Predicate, Target } from './model';
import { Origins } from './origins';

/** The lineage of each output. The plan must be as it was bound, before rules have folded and moved what was written. */
export function traceLineage({ shared, outputs }: LogicalPlan, targets: readonly Target[]): OutputLineage[] {
  const origins = new Origins();
  const traced = new Set<Plan>();

  return outputs.map(({ input, columns }, index) => {
    const nodes = [...nodesUnder(input, shared)];
    for (const node of nodes) {
      if (!traced.has(node)) defineColumns(node, origins);
      traced.add(node);
    }
    const names = distinctNames(columns);
    return {
      ...targets[index],
      columns: columns.map((column, i) => ({ name: names[i], ...origins.of(column) })),
      predicates: nodes.flatMap((node) => predicateOf(node, origins) ?? []),
      inputs: [...new Set(nodes.flatMap((node) => (node.kind === 'scan' ? [node.table] : [])))],
    };
  });
}

/** Each node once, after its inputs. */
function nodesUnder(plan: Plan, shared: readonly Plan[], nodes = new Set<Plan>()): Set<Plan> {
  if (nodes.has(plan)) return nodes;
  for (const input of plan.kind === 'reference' ? [shared[plan.shared]] : inputsOf(plan)) {
    nodesUnder(input, shared, nodes);
  }
  return nodes.add(plan);
}

/** A query that is written to a directory may give two columns one name. */
function distinctNames(columns: readonly Column[]): string[] {
  const first = new Map(columns.map(({ name }, i) => [name, i] as const).reverse());
  return columns.map(({ name }, i) => (first.get(name) === i ? name : `_c${i}`));
}

function defineColumns(node: Plan, origins: Origins): void {
  const derive = (columns: readonly Column[], least: Dependency, text: string, inputs: readonly Expr[]): void => {
    const origin = origins.combined(least, text, inputs);
    for (const column of columns) origins.define(column, origin);
  };
  const choose = (column: Column, word: string, choices: readonly Expr[]): void => {
    const texts = new Set(choices.map((choice) => origins.print(choice)));
    derive([column], 'EXPRESSION', `${word}(${[...texts].join(', ')})`, choices);
  };

  switch (node.kind) {
    case 'scan':
      for (const { column, source } of node.columns) {
        // Hive spells its virtual columns in capitals.
        const name = 'name' in source ? source.name : column.name.toUpperCase();
        origins.defineBase({ ...column, name }, node.table, node.alias);
      }
      return;
    case 'reference':
    case 'project':
      for (const { column, expr } of node.assignments) origins.assign(column, expr);
      return;
    case 'values':
      for (const [i, column] of node.columns.entries()) {
        const cells = node.rows.map((row) => row[i]);
        choose(column, 'values', cells);
      }
      return;
    case 'union':
      for (const [i, column] of node.columns.entries()) {
        const feeders = node.branches.map((branch) => branch.columns[i]);
        choose(column, 'union', feeders);
      }
      return;
    case 'expand':
      // A key is itself in some grouping sets, and NULL in the others. GROUPING__ID is a constant in each.
      for (const [i, column] of node.columns.entries()) {
        const key = node.rows.find((row) => row[i].kind !== 'literal')?.[i];
        if (key) origins.assign(column, key);
        else derive([column], 'SIMPLE', column.name, []);
      }
      return;
    case 'aggregate':
      for (const { column, expr } of node.keys) origins.assign(column, expr);
      for (const call of node.aggregates) {
        const filter = call.filter ? ` filter (where ${origins.print(call.filter)})` : '';
        derive([call.column], 'EXPRESSION', callText(call, origins) + filter, call.args.concat(call.filter ?? []));
      }
      return;
    case 'window':
      for (const call of node.calls) {
        const inputs = [...call.args, ...node.partitionBy, ...node.orderBy.map((key) => key.expr)];
        derive([call.column], 'SCRIPT', windowText(call, node, origins), inputs);
      }
      return;
    case 'generate':
      derive(node.columns, 'SCRIPT', `${node.name}(${origins.list(node.args)})`, node.args);
      return;
    case 'script': {
      const command = printExpr(literal(node.command, STRING));
      derive(node.columns, 'SCRIPT', `transform(${origins.list(node.args)}) using ${command}`, node.args);
      return;
    }
    case 'join':
      if (node.mark) derive([node.mark], 'EXPRESSION', `exists(${origins.print(node.condition)})`, [node.condition]);
      return;
    case 'filter':
    case 'sort':
    case 'limit':
      return;
  }
}

function predicateOf(node: Plan, origins: Origins): Predicate | undefined {
  if (node.kind !== 'filter' && node.kind !== 'join') return undefined;
  // A mark join drops no row: its condition counts where the mark is used.
  if (conjuncts(node.condition).length === 0 || (node.kind === 'join' && node.mark)) return undefined;
  const { expression, sources, fields } = origins.of(node.condition);
  const isAnti = node.kind === 'join' && node.join === 'anti';
  return {
    expression: isAnti ? `not exists(${expression})` : expression,
    sources,
    fields,
    joins: node.kind === 'join',
  };
}

function callText({ name, args, distinct }: AggregateCall | WindowCall, origins: Origins): string {
  return `${name}(${distinct ? 'distinct ' : ''}${origins.list(args) || (name === 'count' ? '*' : '')})`;
}

function windowText(call: WindowCall, { partitionBy, orderBy }: Window, origins: Origins): string {
  const keys = orderBy.map(({ expr, descending }) => `${origins.print(expr)}${descending ? ' desc' : ''}`);
  const clauses = [
    partitionBy.length > 0 && `partition by ${origins.list(partitionBy)}`,
    keys.length > 0 && `order by ${keys.join(', ')}`,
    frameText(call.frame, keys.length > 0),
  ];
  return `${callText(call, origins)} over (${clauses.filter(Boolean).join(' ')})`;
}

/** Spells a window's frame, or gives nothing if it is the default one. */
function frameText({ unit, start, end }: Frame, isOrdered: boolean): string {
  if (start === -Infinity && (isOrdered ? unit === 'range' && end === 0 : end === Infinity)) return '';
  const bound = (offset: number): string => {
    if (offset === 0) return 'current row';
    return `${Number.isFinite(offset) ? Math.abs(offset) : 'unbounded'} ${offset < 0 ? 'preceding' : 'following'}`;
  };
  return `${unit} between ${bound(start)} and ${bound(end)}`;
}
