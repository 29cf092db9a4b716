import type { Column, Expr } from '../../expr/expr';
import { OPERATOR_NAMES, type Operator } from '../physical';
import type { Assignment, ColumnIds } from '../plan';
import { columnOf, keyColumnsOf, passThrough } from '../tree';

type Unplaced<Op> = Op extends Operator ? Omit<Op, 'id' | 'parents'> : never;

/** The operators made so far. */
export class Dag {
  readonly operators: Operator[] = [];
  private readonly sortKeys = new Map<Operator, readonly (readonly Column[])[]>();

  constructor(readonly ids: ColumnIds) {}

  add(parents: readonly Operator[], fields: Unplaced<Operator>): Operator {
    const id = `${OPERATOR_NAMES[fields.kind]}_${this.operators.length}`;
    const op = { ...fields, id, parents: parents.map((parent) => parent.id) } as Operator;
    this.operators.push(op);
    return op;
  }

  select(parent: Operator, assignments: readonly Assignment[]): Operator {
    const op = this.add([parent], {
      kind: 'select',
      columns: assignments.map(columnOf),
      exprs: assignments.map(({ expr }) => expr),
    });
    return this.inheritOrder(op, parent, assignments);
  }

  /** An operator that gives exactly these columns. */
  arrange(parent: Operator, columns: readonly Column[]): Operator {
    const isArranged =
      parent.columns.length === columns.length && columns.every(({ id }, index) => parent.columns[index].id === id);
    return isArranged ? parent : this.select(parent, columns.map(passThrough));
  }

  /** Drops the columns that are not wanted, before rows are stored. */
  narrow(parent: Operator, wanted: ReadonlySet<number>): Operator {
    return this.arrange(
      parent,
      parent.columns.filter(({ id }) => wanted.has(id)),
    );
  }

  /** Gives each key a column, computing those that lack one. */
  withKeys(parent: Operator, exprs: readonly Expr[]): { op: Operator; keys: Column[] } {
    const { keys, computed } = keyColumnsOf(exprs, this.ids);
    const op = computed.length === 0 ? parent : this.select(parent, [...parent.columns.map(passThrough), ...computed]);
    return { op, keys };
  }

  /** Lists of columns by which the operator's rows are sorted, with no group of equal values divided between pieces. */
  ordersOf(op: Operator): readonly (readonly Column[])[] {
    return this.sortKeys.get(op) ?? [];
  }

  setOrders(op: Operator, orders: readonly (readonly Column[])[]): Operator {
    this.sortKeys.set(op, orders);
    return op;
  }

  inheritOrder(op: Operator, parent: Operator, assignments: readonly Assignment[]): Operator {
    const renamed = (key: Column): Column[] =>
      assignments
        .filter(({ expr }) => expr.kind === 'column' && expr.id === key.id)
        .slice(0, 1)
        .map(columnOf);
    const orders = this.ordersOf(parent).map((keys) => ({ keys, kept: keys.flatMap(renamed) }));
    return this.setOrders(
      op,
      orders.filter(({ keys, kept }) => kept.length === keys.length).map(({ kept }) => kept),
    );
  }
}
