// The planner chooses between plans by how many rows it expects of each operator. An **estimate** starts at a scan, from
// its table's statistics, and is carried upwards: a filter keeps a share of the rows (`./selectivity`), and a join or a
// GROUP BY gives as many as its keys allow (`./joins`, `./values`). A column's figures are worked out only when a
// condition or a key asks for them, since that may mean decoding a footer.
import { and, type Column, conjuncts, type Expr } from '../../expr/expr';
import { columnsIn } from '../../expr/walk';
import { splitCondition } from '../join-keys';
import type { Assignment, Filter, Plan, Scan, Union } from '../plan';
import { inputsOf, outputOf } from '../tree';
import { joinEstimate } from './joins';
import { selectivity } from './selectivity';
import { type Estimate, keysOf, measuredValues, unknownValues, type ValueEstimate, valuesOf } from './values';

export { type JoinCondition, joinEstimate, unfilteredKeyCount } from './joins';
export { selectivity } from './selectivity';
export { type Estimate, keysOf, withoutWidening } from './values';

/** How many rows a table function such as `explode` is taken to make of one. */
const GENERATED_ROWS = 3;

export class Estimator {
  private readonly estimates = new Map<Plan, Estimate>();

  constructor(private readonly shared: readonly Plan[]) {}

  rows(plan: Plan): number {
    return this.of(plan).rows;
  }

  of(plan: Plan): Estimate {
    const estimate = this.estimates.get(plan) ?? this.compute(plan);
    this.estimates.set(plan, estimate);
    return estimate;
  }

  private compute(plan: Plan): Estimate {
    const inputs = inputsOf(plan).map((input) => this.of(input));
    const [input] = inputs;
    switch (plan.kind) {
      case 'scan':
        return scanned(plan);
      case 'values':
        return made(plan.rows.length, plan.columns);
      case 'reference':
        return projected(this.of(this.shared[plan.shared]), plan.assignments);
      case 'project':
        return projected(input, plan.assignments);
      case 'filter':
        return filtered(input, plan);
      case 'expand':
        return alternatives(
          plan.columns,
          plan.rows.map((exprs) => ({ input, exprs })),
        );
      case 'union':
        return united(plan, inputs);
      case 'aggregate': {
        const keys = plan.keys.map(({ expr }) => expr);
        return made(keysOf(keys, input).distinct, outputOf(plan), projected(input, plan.keys));
      }
      case 'join':
        return joinEstimate(plan.join, input, inputs[1], splitCondition(plan));
      case 'sort':
        return input;
      case 'limit':
        return estimateOf(Math.min(input.rows, plan.count), input.column);
      case 'generate':
        return made(input.rows * GENERATED_ROWS, plan.columns, input);
      case 'window':
      case 'script':
        return made(input.rows, outputOf(plan), input);
    }
  }
}

/** Remembers each column that is asked for, and allows none more values than there are rows. */
function estimateOf(expectedRows: number, compute: Estimate['column']): Estimate {
  const rows = Math.max(1, expectedRows);
  const columns = new Map<number, ValueEstimate | undefined>();
  return {
    rows,
    column(id): ValueEstimate | undefined {
      if (!columns.has(id)) {
        const values = compute(id);
        columns.set(id, values && values.distinct > rows ? { ...values, distinct: rows } : values);
      }
      return columns.get(id);
    },
  };
}

function scanned({ source, columns }: Scan): Estimate {
  const partitions = source.partitions();
  const files = source.files(partitions).flat();
  const statistics = source.statistics(files);
  const isCounted = columns.some((read) => read.source.kind === 'rowCount');
  const origin = { rows: Math.max(1, isCounted ? files.length : statistics.rows) };
  return estimateOf(origin.rows, (id) => {
    const read = columns.find(({ column }) => column.id === id);
    if (!read) return undefined;
    const { column, source: from } = read;
    if (from.kind === 'field') return measuredValues(origin, column, statistics.column?.(from.index));
    if (from.kind !== 'partition') return unknownValues(origin);
    return measuredValues(origin, column, {
      distinct: new Set(partitions.map(({ values }) => values[from.index])).size,
    });
  });
}

/** Nothing is known of the `columns` that an operator makes, except those that it takes over from `passed`. */
function made(rows: number, columns: readonly Column[], passed?: Estimate): Estimate {
  const unknown = unknownValues({ rows: Math.max(1, rows) });
  return estimateOf(rows, (id) => passed?.column(id) ?? (columns.some((own) => own.id === id) ? unknown : undefined));
}

function projected(input: Estimate, assignments: readonly Assignment[]): Estimate {
  return estimateOf(input.rows, (id) => {
    const assignment = assignments.find(({ column }) => column.id === id);
    return assignment && valuesOf(assignment.expr, input);
  });
}

/** The terms that test only one column remove its values, where other terms remove just some rows of each value. */
function filtered(input: Estimate, { condition }: Filter): Estimate {
  return estimateOf(input.rows * selectivity(condition, input), (id) => {
    const values = input.column(id);
    const own = values ? conjuncts(condition).filter((term) => columnsIn([term]).every((read) => read.id === id)) : [];
    if (!values || own.length === 0) return values;
    return { ...values, distinct: Math.max(1, values.distinct * selectivity(and(own), input)) };
  });
}

function united({ columns, branches }: Union, inputs: readonly Estimate[]): Estimate {
  return alternatives(
    columns,
    branches.map((branch, index) => ({ input: inputs[index], exprs: branch.columns })),
  );
}

/** The rows of several branches, each with its own expression for each column. Their values overlap, but for constants. */
function alternatives(
  columns: readonly Column[],
  branches: readonly { readonly input: Estimate; readonly exprs: readonly Expr[] }[],
): Estimate {
  const origin = { rows: branches.reduce((sum, { input }) => sum + input.rows, 0) };
  return estimateOf(origin.rows, (id) => {
    const position = columns.findIndex((column) => column.id === id);
    if (position < 0) return undefined;
    const all = branches.map(({ input, exprs }) => valuesOf(exprs[position], input));
    const widest = all.reduce((a, b) => (b.domain > a.domain ? b : a));
    const constants = all.filter(({ domain }) => domain === 1).length;
    if (widest.domain === 1) return { origin, domain: constants, distinct: constants, isMeasured: true };
    return { ...widest, distinct: all.reduce((most, { distinct }) => Math.max(most, distinct), 1) };
  });
}
