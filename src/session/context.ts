import type { Catalog, View } from '../catalog';
import type { WrittenFile } from '../exec/execution';
import type { BareTable } from '../formats/bare';
import type { Reader } from '../parser/ast';
import type { Environment, Macro } from '../planner/bind';
import type { Effect } from '../planner/lineage/model';
import type { LogicalPlan } from '../planner/plan';
import type { QueryContext } from '../settings';
import type { BareName } from '../sources/bare-tables';
import type { Field } from '../types';
import type { Value } from '../types/values';

/** What statements change that lasts only as long as their session. Names are in lower case. */
export interface SessionState {
  database: string;
  readonly macros: Map<string, Macro>;
  /** The class name of each temporary function. */
  readonly functionClasses: Map<string, string>;
  readonly temporaryViews: Map<string, View>;
}

/** All that the handler of a statement may use. */
export interface StatementContext {
  readonly catalog: Catalog;
  readonly state: SessionState;
  readonly query: QueryContext;
  /** The statement is only being checked: the catalog keeps its changes in memory, and no file may be touched. */
  readonly dry: boolean;
  /** What names mean to the binder, once the bare files that `reader` reads have been sniffed. */
  environment(reader?: Reader, database?: string): Promise<Environment>;
  /** Sniffs a path, `stdin` or a name given by `-t`. Any other name gives nothing. */
  bareTable(name: BareName): Promise<BareTable | undefined>;
  /** The names given by `-t` and `--dir`. */
  readonly bareNames: readonly string[];
  /** Runs a query of the handler's own, whose result is small. */
  rowsOf(plan: LogicalPlan): Promise<Value[][]>;
  /** Tells the engine of data that is likely to be read soon. */
  expect(bytes: number): void;
  notice(message: string): void;
  /** Notes what the statement does, for lineage. It only counts if the statement goes on to succeed. */
  note(effect: Effect): void;
}

/** What a handler gives back: rows to show, a write for the session to run, or nothing. */
export type Outcome = Listing | Write | undefined;

export interface Listing {
  readonly kind: 'listing';
  readonly fields: readonly Field[];
  readonly rows: readonly (readonly Value[])[];
}

/** A statement that writes rows. It is bound and has changed nothing yet, so that EXPLAIN can stop here. */
export interface Write {
  readonly kind: 'write';
  readonly plan: LogicalPlan;
  /** For a statement that changes rows, the output that has one row for each. */
  readonly tally?: number;
  /**
   * Makes a staging folder for each output, has `fill` run the plan into them, and commits. If `fill` throws, it leaves
   * nothing behind: the session may bind the statement again with a wider type.
   */
  perform(fill: (folders: readonly string[]) => Promise<WrittenFile[][]>): Promise<void>;
}
