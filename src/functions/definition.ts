// A function is one value that holds its name, its manual entry and its `bind`. Binding checks the types of one call's
// arguments, and gives the code for them: a plain definition on single values, and perhaps a kernel for whole vectors.
// To add a function, add such a value to one of the families that `./registry` lists.
import type { Allocator, Reservation } from '../memory';
import type { QueryContext } from '../settings';
import type { DataType, Field } from '../types';
import type { Value } from '../types/values';
import type { EncodedVector, Vector } from '../vectors';
import type { Batch } from '../vectors/batch';

/** What is known of an argument before any row is read. */
export interface Argument {
  readonly type: DataType;
  /** Its value, if it is a constant; `undefined` if it is not. */
  readonly constant?: Value;
}

/**
 * A function is one value: its names, its manual entry and its code.
 *
 * `bind` checks the arguments, throwing a `HiveletError` if Hive would refuse them, and picks the code for them. The
 * planner binds once to learn the types. Each thread binds again, on arguments already cast to `parameters` and perhaps
 * folded to constants, and must get the same types.
 */
interface Definition<Kind, Binding> {
  readonly kind: Kind;
  readonly name: string;
  readonly aliases?: readonly string[];
  /** How it is called, such as `repeat(str, n)`. */
  readonly usage: string;
  /** Absent for the planner's own functions, which the manual and SHOW FUNCTIONS leave out. */
  readonly doc?: string;
  /** Pairs of an expression, or a whole query, and what Hive's shell prints for it. Each is run as a test. */
  readonly examples?: readonly (readonly [sql: string, printed: string])[];
  /** Where it is from, if Hive 2.3 lacks it. */
  readonly dialect?: 'hive3' | 'spark';
  /** Whether a plugin or a permanent function may take its name. By default one may if it has a `dialect`. */
  readonly replaceable?: boolean;
  bind(args: readonly Argument[], context: QueryContext): Binding;
}

export type ScalarFunction = Definition<'scalar', ScalarBinding> & {
  /** Its result can differ between two calls with the same arguments, so it is never folded or moved. */
  readonly volatile?: boolean;
  /** The index of an argument that names a file. The planner resolves it as it does any path, and checks access. */
  readonly pathArgument?: number;
  /** The index of an argument that spells a type. The planner reads it, and passes a NULL of that type in its place. */
  readonly schemaArgument?: number;
};
export type AggregateFunction = Definition<'aggregate', AggregateBinding>;
export type TableFunction = Definition<'table', TableBinding>;
export type WindowFunction = Definition<'window', WindowBinding>;
export type FunctionDefinition = ScalarFunction | AggregateFunction | TableFunction | WindowFunction;

interface Typed {
  /** The type that each argument is cast to before the code sees it. */
  readonly parameters: readonly DataType[];
}

export interface ScalarBinding extends Typed {
  readonly result: DataType;
  /** Unless this is set, a NULL argument gives NULL and `call` never sees one. */
  readonly acceptsNulls?: boolean;
  /** Its results are one sequence, as from a seed, so one thread must see all the rows. */
  readonly isSequence?: boolean;
  /** The plain definition, on single values. It alone says what the function means. */
  readonly call: (...args: never[]) => Value;
  /**
   * The same for whole columns: a kernel, or code that need not decode its text. It looks after NULLs itself.
   * It may give `undefined` to leave a batch to `call`.
   */
  readonly vectorized?: (args: readonly Vector[], allocator: Allocator) => EncodedVector | undefined;
}

/** An aggregate over one group. The state must survive `structuredClone`, and may be changed in place. */
export interface Fold<State = unknown> {
  start(): State;
  /** Sees every row, NULLs too. `args` is reused between calls. */
  add(state: State, args: readonly Value[]): State;
  /** `later` covers rows that came after those of `state`. It is neither changed nor made part of the result. */
  merge(state: State, later: State): State;
  /** Leaves the state usable, and shares nothing with it: a window goes on adding rows. */
  finish(state: State): Value;
}

/** An aggregate over many groups at once, which are numbered densely from 0. */
export interface Accumulator {
  /** Makes sure that there is a state, at first empty, for each group below `groupCount`. */
  grow(groupCount: number): void;
  /** Adds row `i` of the arguments to group `groups[i]`. The rows come from that piece of the stage. */
  update(groups: Int32Array, args: readonly Vector[], piece: number): void;
  /** Adds row `i` of what another accumulator's `state` gave to group `groups[i]`. */
  merge(groups: Int32Array, state: readonly Vector[]): void;
  state(groups: Int32Array, allocator: Allocator): Vector[];
  result(groups: Int32Array, allocator: Allocator): Vector;
  /** For running totals: makes each group `i` cover the groups from `firsts[i]` up to itself, as if it had their rows. */
  cumulate?(firsts: Int32Array): void;
}

export interface VectorizedAggregate {
  readonly stateTypes: readonly DataType[];
  readonly create: (memory: Reservation) => Accumulator;
}

export interface AggregateBinding extends Typed {
  readonly result: DataType;
  readonly fold: Fold;
  /** The result depends on the order of the rows, so one thread feeds it, after all threads have read them. */
  readonly ordered?: boolean;
  /** A faster way than `fold` for GROUP BY, with its state in typed arrays from the reservation. */
  readonly vectorized?: VectorizedAggregate;
  /** The result is the list, or the set, of its argument's values, which GROUP BY has its own way to gather. */
  readonly collects?: 'list' | 'set';
}

export interface TableBinding extends Typed {
  readonly columns: readonly Field[];
  /** The rows for one input row. It sees NULLs. */
  readonly rows: (...args: never[]) => Iterable<readonly Value[]>;
  /** For a function that makes one row of each row: its columns, or `undefined` to leave the batch to `rows`. */
  readonly vectorized?: (args: readonly Vector[], allocator: Allocator) => EncodedVector[] | undefined;
  /** Its rows are the items of its one argument: as they are, each after its position, or as the fields of a struct. */
  readonly unnests?: 'items' | 'positions' | 'fields';
}

/** One partition of a window, sorted. Rows count from 0. */
export interface WindowPartition {
  readonly size: number;
  argument(index: number, row: number): Value;
  /** The rows that tie with `row` under ORDER BY run from `peersStart` up to `peersEnd`. Ask for rows in order. */
  peersStart(row: number): number;
  peersEnd(row: number): number;
  /** The row's frame runs from `frameStart` up to `frameEnd`, and is empty if that is no greater. Ask in order. */
  frameStart(row: number): number;
  frameEnd(row: number): number;
}

/** For each row, some rows around it: those from its start up to its end. */
export interface RowSpans {
  readonly starts: Int32Array;
  readonly ends: Int32Array;
}

/** Whole partitions of a window, sorted, one after another. Rows count from the start of the first. */
export interface WindowRows {
  readonly length: number;
  readonly args: Batch;
  readonly partitions: RowSpans;
  peers(): RowSpans;
  /** It gives `undefined` for a RANGE whose edges have to be measured row by row. */
  frames(): RowSpans | undefined;
}

export interface WindowBinding extends Typed {
  readonly result: DataType;
  /** Starts on a partition. What it returns is called once for each row, in order. */
  open(partition: WindowPartition): (row: number) => Value;
  /** The same for many partitions at once. It may give `undefined` to leave them to `open`. */
  readonly vectorized?: (rows: WindowRows, allocator: Allocator) => EncodedVector | undefined;
}
