// A logical plan says what to compute. **Lowering** decides how: which side of a join is held in memory (`./joins`),
// where rows must be sorted or brought together by key, and which scans can be shared (`./shared-scans`).
import { type Column, type Expr, TRUE } from '../../expr/expr';
import { columnsIn } from '../../expr/walk';
import { type QueryContext, setting } from '../../settings';
import type { TopRanks } from '../../spill/external-sort';
import { Estimator } from '../estimate';
import { type GroupBy, needsDistances, type Operator } from '../physical';
import type { Aggregate, Filter, Limit, LogicalPlan, Plan, Scan, Sort, Window } from '../plan';
import { columnOf, idsOf, neededFromInputs, nodesOf, outputOf } from '../tree';
import { Dag } from './dag';
import { dealingKeys } from './dealt-groups';
import { type JoinPlanning, lowerJoin } from './joins';
import { lowerScan } from './scan';
import { SharedScans } from './shared-scans';
import { topRanksOf } from './top-ranks';

/** Builds the operator DAG, choosing how each join and aggregate will run. */
export function lowerPlan(plan: LogicalPlan, context: QueryContext, withEstimates = false): Operator[] {
  const lowering = new Lowering(plan, context);
  const { dag } = lowering;
  for (const { input, columns, target } of plan.outputs) {
    dag.add([dag.arrange(lowering.lower(input, idsOf(columns)), columns)], { kind: 'fileSink', columns, target });
  }
  return withEstimates ? estimated(dag.operators, lowering.origins, lowering.estimator) : dag.operators;
}

/** An operator that stands for no part of the plan, such as a shuffle, gives as many rows as it reads. */
function estimated(
  operators: readonly Operator[],
  origins: ReadonlyMap<Operator, Plan>,
  estimator: Estimator,
): Operator[] {
  const rows = new Map<string, number | undefined>();
  return operators.map((op) => {
    const origin = origins.get(op);
    rows.set(op.id, origin ? estimator.rows(origin) : rows.get(op.parents[0]));
    return { ...op, estimatedRows: rows.get(op.id) };
  });
}

function groupByFields(plan: Aggregate): Pick<GroupBy, 'kind' | 'columns' | 'keys' | 'aggregates'> {
  const keys = plan.keys.map(({ expr }) => expr);
  return { kind: 'groupBy', columns: outputOf(plan), keys, aggregates: plan.aggregates };
}

class Lowering implements JoinPlanning {
  readonly dag: Dag;
  readonly estimator: Estimator;
  /** The part of the plan whose rows an operator gives. */
  readonly origins = new Map<Operator, Plan>();
  private readonly shared = new Map<number, Operator>();
  private readonly sharedScans: SharedScans | undefined;

  constructor(
    private readonly statement: LogicalPlan,
    readonly context: QueryContext,
  ) {
    this.dag = new Dag(statement.columnIds);
    this.estimator = new Estimator(statement.shared);
    this.sharedScans = setting(context, 'hivelet.optimize') ? new SharedScans(statement, this.dag) : undefined;
  }

  /** The operator gives at least the `wanted` ones of the plan's columns. */
  lower(plan: Plan, wanted: ReadonlySet<number>): Operator {
    return this.standingFor(plan, this.operatorFor(plan, wanted));
  }

  private standingFor(plan: Plan, op: Operator): Operator {
    this.origins.set(op, plan);
    return op;
  }

  private operatorFor(plan: Plan, wanted: ReadonlySet<number>): Operator {
    const { dag } = this;
    const inputOf = ({ input }: { readonly input: Plan }): Operator =>
      this.lower(input, neededFromInputs(plan, wanted));
    switch (plan.kind) {
      case 'scan':
        return this.scan(plan, TRUE);
      case 'values':
        return dag.add([], { kind: 'values', columns: plan.columns, rows: plan.rows });
      case 'reference':
        return dag.select(this.sharedResult(plan.shared), plan.assignments);
      case 'filter': {
        const parent = this.filtered(plan, neededFromInputs(plan, wanted));
        const op = dag.add([parent], { kind: 'filter', columns: parent.columns, condition: plan.condition });
        return dag.setOrders(op, dag.ordersOf(parent));
      }
      case 'project':
        return dag.select(inputOf(plan), plan.assignments);
      case 'expand':
        return dag.add([inputOf(plan)], { kind: 'expand', columns: plan.columns, rows: plan.rows });
      case 'aggregate':
        return this.dealtGroupBy(plan) ?? this.groupBy(plan, inputOf(plan));
      case 'join':
        return lowerJoin(plan, wanted, this);
      case 'union': {
        const parents = plan.branches.map(({ input, columns }) =>
          dag.arrange(this.lower(input, idsOf(columns)), columns),
        );
        return dag.add(parents, { kind: 'union', columns: plan.columns });
      }
      case 'sort':
        return this.sort(plan, wanted);
      case 'limit':
        return this.limit(plan, wanted);
      case 'window':
        return this.window(plan, wanted);
      case 'generate': {
        const parent = inputOf(plan);
        const { name, args, outer } = plan;
        return dag.add([parent], {
          kind: 'generate',
          columns: [...parent.columns, ...plan.columns],
          name,
          args,
          outer,
        });
      }
      case 'script': {
        const { command, args, columns, inputFormat, outputFormat } = plan;
        const parent = dag.narrow(inputOf(plan), idsOf(columnsIn(args)));
        return dag.add([parent], { kind: 'script', columns, command, args, inputFormat, outputFormat });
      }
    }
  }

  /** Lowers a filter's input, which may make use of the condition. */
  private filtered({ input, condition }: Filter, wanted: ReadonlySet<number>): Operator {
    if (input.kind === 'scan') return this.scan(input, condition);
    return input.kind === 'window'
      ? this.window(input, wanted, topRanksOf(input, condition))
      : this.lower(input, wanted);
  }

  private scan(scan: Scan, condition: Expr): Operator {
    const first = this.dag.operators.length;
    const op = this.sharedScans?.lower(scan) ?? lowerScan(scan, condition, this.dag);
    // A shared scan is made along with its first reader.
    this.standingFor(scan, this.dag.operators[first]);
    return this.standingFor(scan, op);
  }

  private window(plan: Window, wanted: ReadonlySet<number>, topRanks?: TopRanks): Operator {
    const { dag } = this;
    const { partitionBy, orderBy, calls } = plan;
    const needed = neededFromInputs(plan, wanted);
    const parent = dag.narrow(this.lower(plan.input, needed), needed);
    const read = idsOf(
      columnsIn([...calls.flatMap(({ args }) => args), ...(needsDistances(plan) ? [orderBy[0].expr] : [])]),
    );
    const columns = parent.columns.filter(({ id }) => wanted.has(id) || read.has(id));
    const sorted = dag.add([parent], { kind: 'reduceSink', columns, partitionBy, orderBy, topRanks });
    return dag.add([sorted], { kind: 'window', columns: [...columns, ...calls.map(columnOf)], orderBy, calls });
  }

  private sharedResult(index: number): Operator {
    const { shared, outputs } = this.statement;
    let op = this.shared.get(index);
    if (!op) {
      const references = [...shared, ...outputs.map(({ input }) => input)].flatMap((tree) => nodesOf(tree));
      const read = references.flatMap((node) =>
        node.kind === 'reference' && node.shared === index ? node.assignments.map(({ expr }) => expr) : [],
      );
      const wanted = idsOf(columnsIn(read));
      // A shared result is read back from storage, in pieces that do not follow any key, so its order cannot be used.
      op = this.dag.setOrders(this.dag.narrow(this.lower(shared[index], wanted), wanted), []);
      this.shared.set(index, op);
    }
    return op;
  }

  private dealtGroupBy(plan: Aggregate): Operator | undefined {
    const { dag, context } = this;
    const { input: expand } = plan;
    if (expand.kind !== 'expand' || !setting(context, 'hivelet.optimize')) return undefined;
    const keys = dealingKeys(plan, expand, this.estimator, context);
    if (keys.length === 0) return undefined;
    const { columns, rows } = expand;
    const needed = neededFromInputs(expand, idsOf(columns));
    const { op: parent, keys: partitionBy } = dag.withKeys(dag.narrow(this.lower(expand.input, needed), needed), keys);
    const dealt = dag.add([parent], {
      kind: 'reduceSink',
      columns: parent.columns,
      partitionBy,
      orderBy: [],
      isUnsorted: true,
    });
    const copies = this.standingFor(expand, dag.add([dealt], { kind: 'expand', columns, rows }));
    return dag.add([copies], { ...groupByFields(plan), mode: 'complete' });
  }

  private groupBy(plan: Aggregate, parent: Operator): Operator {
    const { dag } = this;
    const keyColumns = plan.keys.map(columnOf);
    const fields = groupByFields(plan);
    const keyIds = idsOf(fields.keys.filter((key) => key.kind === 'column'));
    const isGrouped = dag.ordersOf(parent).some((order) => order.every(({ id }) => keyIds.has(id)));
    if (isGrouped && setting(this.context, 'hive.optimize.correlation')) {
      return dag.inheritOrder(dag.add([parent], { ...fields, mode: 'complete' }), parent, plan.keys);
    }
    const partial = this.standingFor(plan, dag.add([parent], { ...fields, mode: 'hash' }));
    const shuffled = dag.add([partial], {
      kind: 'reduceSink',
      columns: fields.columns,
      partitionBy: keyColumns,
      orderBy: [],
    });
    return dag.add([shuffled], { ...fields, keys: keyColumns, mode: 'mergepartial' });
  }

  private sort(plan: Sort, wanted: ReadonlySet<number>, topRows?: number): Operator {
    const { dag } = this;
    const needed = neededFromInputs(plan, wanted);
    const parent = dag.narrow(this.lower(plan.input, needed), needed);
    const op = dag.add([parent], {
      kind: 'reduceSink',
      columns: parent.columns.filter(({ id }) => wanted.has(id)),
      partitionBy: [],
      orderBy: plan.keys,
      topRows,
    });
    const keys = plan.keys.flatMap(({ expr, descending, nullsFirst }): Column[] =>
      expr.kind === 'column' && !descending && nullsFirst ? [expr] : [],
    );
    return dag.setOrders(op, keys.length > 0 && keys.length === plan.keys.length ? [keys] : []);
  }

  private limit({ input, offset, count }: Limit, wanted: ReadonlySet<number>): Operator {
    const { dag } = this;
    if (count === 0) return dag.add([], { kind: 'values', columns: outputOf(input), rows: [] });
    const parent = dag.narrow(this.firstRows(input, wanted, offset + count), wanted);
    return dag.add([parent], { kind: 'limit', columns: parent.columns, offset, count });
  }

  /** Lowers a plan of which only the first rows will be read, so that a sort need keep no others. */
  private firstRows(plan: Plan, wanted: ReadonlySet<number>, rows: number): Operator {
    if (plan.kind === 'sort') return this.sort(plan, wanted, rows);
    if (plan.kind !== 'project') return this.lower(plan, wanted);
    return this.dag.select(this.firstRows(plan.input, neededFromInputs(plan, wanted), rows), plan.assignments);
  }
}
