import type { RowEncoding } from '../formats/output';
import type { Query, Statement } from '../parser/ast';
import type { Environment } from '../planner/bind/environment';
import type { PlanDescription } from '../planner/explain';
import type { TracedStatement } from '../planner/lineage/flow';
import type { Effect } from '../planner/lineage/model';
import type { LogicalPlan } from '../planner/plan';
import type { QueryContext } from '../settings';
import type { StatementSources } from '../sources/statement-sources';
import type { Field } from '../types';
import type { Batch } from '../vectors/batch';
import type { Script, ScriptStatement } from './script';

/** Somewhere to run statements, one at a time. It is all that the command line knows of a session. */
export interface Connection {
  readonly database: string;
  /** `hive.cli.errors.ignore` is set, so a script should go on after a statement has failed. */
  readonly ignoresErrors?: boolean;
  /** Resolves once the statement is done, or has its first rows. Its errors come placed in the script. */
  execute(statement: ScriptStatement, options?: RunOptions): Promise<Result | Directive>;
  /** The names of tables, columns and functions, for the prompt to complete. */
  vocabulary(): Promise<string[]>;
  /** Frees what a cancelled statement holds, when it will never end by itself. */
  abandonStatement?(): Promise<void>;
  close(): Promise<void>;
}

export interface RunOptions {
  readonly signal?: AbortSignal;
  /** Settings for this statement alone. */
  readonly settings?: Iterable<readonly [key: string, value: string]>;
  /** The client would like a query's rows as text in this form, which every thread can help to make. */
  readonly encoding?: RowEncoding;
  /** The client can live with a column of a bare file that gets a wider type between two batches. */
  readonly widens?: boolean;
  /** Give the plan of each query or write: in place of running it, or after running it. */
  readonly explain?: 'plan' | 'analyze';
  /** Run this in place of what the text parses to. */
  readonly syntax?: Statement;
  /** Binds a query in the binder's place. It is called again whenever a bare file's column is widened. */
  readonly bind?: (query: Query, environment: Environment, sources: StatementSources) => LogicalPlan;
  /** Filled in as the statement is bound, for whoever checks it. */
  readonly observed?: Observations;
  readonly onNotice?: (message: string) => void;
  /** Told of each statement that has written, renamed or dropped a table, or would have in a dry run. */
  readonly onEffect?: (statement: TracedStatement, effect: Effect) => void;
  /** Hands over a way to ask how many bytes of its input the statement has read. */
  readonly onStart?: (progress: () => Progress) => void;
}

export interface Observations {
  /** In a dry run, go no further than binding: no rule runs, and the plan gets no operators. */
  readonly bindsOnly?: boolean;
  /** The plan as it was bound, before any rule. */
  plan?: LogicalPlan;
  readonly types: Environment['types'];
}

export interface Progress {
  readonly done: number;
  readonly total: number;
}

export type Result = Done | ResultRows | EncodedRows | Text | Explanation;

export interface Done {
  readonly kind: 'done';
  /** How many rows it wrote, if it writes. */
  readonly written?: number;
  /** The rows that `written` counts were updated, deleted or merged. */
  readonly isChange?: boolean;
}

interface Table {
  readonly fields: readonly Field[];
  /** The query has an ORDER BY. */
  readonly ordered: boolean;
  /** The names that Hive's shell would print above the rows, if `hive.cli.print.header` is set. */
  readonly hiveHeader?: readonly string[];
  /** What a query of this process ran under. Its settings say how a file of its rows is written. */
  readonly context?: QueryContext;
}

export interface ResultRows extends Table {
  readonly kind: 'rows';
  /** Each batch is valid until the next is asked for. */
  readonly cursor: Cursor<Batch>;
}

export interface EncodedRows extends Table {
  readonly kind: 'encoded';
  readonly encoding: RowEncoding;
  readonly cursor: Cursor<{ readonly bytes: Uint8Array; readonly rows: number }>;
}

/** Output that is no table in any format, such as that of SET or `!ls`. */
export interface Text {
  readonly kind: 'text';
  /** What to call the column, for a client that knows only tables. */
  readonly name: string;
  readonly cursor: Cursor<string>;
}

export interface Explanation {
  readonly kind: 'plan';
  readonly plan: PlanDescription;
  readonly json: boolean;
}

/** What SOURCE and QUIT ask of whoever runs the script. */
export type Directive = { readonly kind: 'source'; readonly script: Script } | { readonly kind: 'quit' };

/** Items to be read once. Whoever does not read to the end calls `return`, which frees the memory and scratch files. */
export interface Cursor<T> extends AsyncIterableIterator<T> {
  return(): Promise<IteratorResult<T>>;
}

/** Runs up to the first item, so that whatever fails before it fails here. */
export async function openCursor<T>(source: AsyncGenerator<T> | Iterator<T>): Promise<Cursor<T>> {
  let first: IteratorResult<T> | undefined = await source.next();
  return cursorOf(source, async () => {
    const step = first ?? source.next();
    first = undefined;
    return step;
  });
}

/** The same result, with `place` applied to what its cursor throws. `finish` is called once all of it has been read. */
export async function watchResult(
  result: Result,
  place: (error: unknown) => unknown,
  finish?: () => Promise<void>,
): Promise<Result> {
  if (!('cursor' in result)) {
    await finish?.();
    return result;
  }
  const source: Cursor<unknown> = result.cursor;
  let open = true;
  const cursor = cursorOf(source, async () => {
    try {
      const step = await source.next();
      if (step.done && open) {
        open = false;
        await finish?.();
      }
      return step;
    } catch (error) {
      open = false;
      throw place(error);
    }
  });
  return { ...result, cursor } as Result;
}

function cursorOf<T>(source: AsyncIterator<T> | Iterator<T>, next: () => Promise<IteratorResult<T>>): Cursor<T> {
  const cursor: Cursor<T> = {
    next,
    async return(): Promise<IteratorResult<T>> {
      await source.return?.(undefined);
      return { done: true, value: undefined };
    },
    [Symbol.asyncIterator]: () => cursor,
  };
  return cursor;
}
