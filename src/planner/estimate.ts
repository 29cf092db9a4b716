import { conjuncts, type Expr } from '../expr/expr';
import { columnsIn } from '../expr/walk';
import { splitCondition } from './join-keys';
import type { Join, Plan } from './plan';
import { inputsOf, outputOf } from './tree';

const EQUALITY = 0.05;
const RANGE = 0.4;
const UNKNOWN = 0.5;

/** About what share of rows a condition keeps. */
export function selectivity(condition: Expr): number {
  switch (condition.kind) {
    case 'literal':
      return condition.value ? 1 : 0;
    case 'and':
      return condition.args.reduce((share, term) => share * selectivity(term), 1);
    case 'or':
      return 1 - condition.args.reduce((share, term) => share * (1 - selectivity(term)), 1);
    case 'comparison':
      if (condition.operator === '<>') return 1 - EQUALITY;
      return condition.operator === '=' || condition.operator === '<=>' ? EQUALITY : RANGE;
    case 'in':
      return Math.min(UNKNOWN, EQUALITY * condition.values.length);
    case 'call':
      if (condition.name === 'not') return 1 - selectivity(condition.args[0]);
      if (condition.name === 'isnotnull') return 1 - EQUALITY;
      return ['like', 'rlike', 'isnull'].includes(condition.name) ? 2 * EQUALITY : UNKNOWN;
    default:
      return UNKNOWN;
  }
}

/**
 * Guesses row counts from file sizes. A column is taken to have as many values as the smallest table that it is joined
 * to has rows, which is right where one side of each join is a key.
 */
export class Estimator {
  private readonly counts = new WeakMap<Plan, number>();
  private readonly valueCounts = new Map<number, number>();
  /** The rows of the table that each column comes from. */
  private readonly tableRows = new Map<number, number>();

  constructor(private readonly shared: readonly Plan[]) {}

  rows(plan: Plan): number {
    let rows = this.counts.get(plan);
    if (rows === undefined) {
      rows = Math.max(
        1,
        this.compute(
          plan,
          inputsOf(plan).map((input) => this.rows(input)),
        ),
      );
      this.counts.set(plan, rows);
      if (plan.kind !== 'join') this.noteNewColumns(plan, rows);
    }
    return rows;
  }

  /** How many different combinations of values the keys have. Ask for the rows of their plan first. */
  keyCount(keys: readonly Expr[]): number {
    const tableRows = columnsIn(keys).reduce((most, { id }) => Math.max(most, this.tableRows.get(id) ?? 1), 1);
    return Math.min(
      tableRows,
      keys.reduce((count, key) => count * this.valueCount(key), 1),
    );
  }

  equate(exprs: readonly Expr[]): void {
    const count = Math.min(...exprs.map((expr) => this.valueCount(expr)));
    for (const expr of exprs) if (expr.kind === 'column') this.valueCounts.set(expr.id, count);
  }

  private valueCount(expr: Expr): number {
    return columnsIn([expr]).reduce((most, { id }) => Math.max(most, this.valueCounts.get(id) ?? 1), 1);
  }

  private noteNewColumns(plan: Plan, rows: number): void {
    const assignments = plan.kind === 'aggregate' ? plan.keys : plan.kind === 'project' ? plan.assignments : [];
    const inherited = new Map(assignments.map(({ column, expr }) => [column.id, this.valueCount(expr)]));
    for (const { id } of outputOf(plan)) {
      if (this.valueCounts.has(id)) continue;
      this.valueCounts.set(id, inherited.get(id) ?? rows);
      this.tableRows.set(id, inherited.get(id) ?? rows);
    }
  }

  private compute(plan: Plan, inputs: readonly number[]): number {
    const [input] = inputs;
    switch (plan.kind) {
      case 'scan':
        return plan.source.statistics(plan.source.files(plan.source.partitions()).flat()).rows;
      case 'values':
        return plan.rows.length;
      case 'reference':
        return this.rows(this.shared[plan.shared]);
      case 'filter':
        return input * selectivity(plan.condition);
      case 'expand':
        return input * plan.rows.length;
      case 'aggregate':
        return Math.min(
          input,
          plan.keys.reduce((count, { expr }) => count * this.valueCount(expr), 1),
        );
      case 'join':
        return this.joinRows(plan, input, inputs[1]);
      case 'limit':
        return Math.min(input, plan.count);
      default:
        return inputs.reduce((sum, rows) => sum + rows, 0);
    }
  }

  private joinRows(plan: Join, left: number, right: number): number {
    const { keys, residual } = splitCondition(plan);
    for (const key of keys) this.equate([key.left, key.right]);
    const keyCount = Math.min(this.keyCount(keys.map((key) => key.left)), this.keyCount(keys.map((key) => key.right)));
    const pairs = residual
      .flatMap(conjuncts)
      .reduce((rows, term) => rows * selectivity(term), (left * right) / keyCount);
    const rows = {
      inner: pairs,
      left: Math.max(pairs, left),
      right: Math.max(pairs, right),
      full: Math.max(pairs, left + right),
      semi: Math.min(pairs, left),
      anti: left * UNKNOWN,
      mark: left,
    };
    return rows[plan.join];
  }
}
