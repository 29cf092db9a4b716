import type { Cell } from '../../casts/cells';

/** What a plugin may give back. A BIGINT or a DECIMAL may also be a `number`, and `undefined` is NULL. */
export type PluginResult = Cell | undefined;

interface Described {
  /** A Hive type for each argument, such as `'array<string>'`, or `'any'`. The last may end in `...`, to repeat. */
  readonly parameters: readonly string[];
  /** The Java class that it stands in for in `CREATE FUNCTION`. */
  readonly className?: string;
  /** What DESCRIBE FUNCTION says of it. */
  readonly doc?: string;
  /** Unless this is set, a row with a NULL argument never reaches the function. */
  readonly acceptsNulls?: boolean;
}

export interface PluginScalar extends Described {
  readonly returns: string;
  /** It may answer differently for the same arguments, so it is called for every row. */
  readonly volatile?: boolean;
  call(...args: never[]): PluginResult;
}

/** The state is copied between threads and to disk, so it must be data that `structuredClone` keeps whole. */
export interface PluginAggregate<State = unknown> extends Described {
  readonly returns: string;
  /** The result depends on the order of the rows. */
  readonly ordered?: boolean;
  start(): State;
  add(state: State, ...args: never[]): State;
  merge(state: State, later: State): State;
  finish(state: State): PluginResult;
}

export interface PluginTable extends Described {
  /** The Hive type of each column, by name. */
  readonly columns: Readonly<Record<string, string>>;
  rows(...args: never[]): Iterable<readonly PluginResult[]>;
}

export type PluginFunction = PluginScalar | PluginAggregate | PluginTable;

/** The `functions` export of a plugin. */
export type PluginFunctions = Readonly<Record<string, PluginFunction>>;
