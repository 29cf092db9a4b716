import { HiveletError, refuse, type Span } from '../../errors';
import type { Column } from '../../expr/expr';
import type { Identifier, Reader } from '../../parser/ast';
import { lower } from '../../parser/names';
import type { QueryContext } from '../../settings';
import { ColumnIds, type Output, type Plan, type Scan } from '../plan';
import type { BareText } from './bare-text';
import type { Environment } from './environment';
import type { Entry, Scope } from './scope';

/** What is known at one place in a statement. Going inwards makes a copy, and the copies share what is mutable. */
export interface Binder {
  readonly environment: Environment;
  readonly context: QueryContext;
  readonly ids: ColumnIds;
  readonly shared: Plan[];
  /** The columns of bare files, by id. */
  readonly bareText: Map<number, BareText>;
  /** The statement or view whose text this is. */
  readonly root?: Reader;
  /** The session's database, or inside a view the one that it was created in. */
  readonly database: string;
  /** Each reads its common table once more, or gives nothing from inside that table's own definition. */
  readonly commonTables: ReadonlyMap<string, () => BoundQuery | undefined>;
  readonly temporaryView: Environment['temporaryView'];
  /** The views and macros whose text this is inside, outermost first. */
  readonly expanding: readonly string[];
  /** How many parameters the lambdas around this place have, counting those outside a macro. */
  readonly lambdaLevel?: number;
  /** The hint for the table or subquery with this alias. */
  readonly hintFor: (alias: string) => Scan['hint'];
}

export interface BoundQuery {
  readonly plan: Plan;
  /** Columns of the plan, under the names of the result. One may repeat, and the plan may have others. */
  readonly columns: readonly Column[];
  readonly qualifiers?: Output['qualifiers'];
}

export interface BoundRelation {
  readonly plan: Plan;
  readonly scope: Scope;
  /** The keys on the right of its semi joins, which a later ON may still name. */
  readonly semiKeys?: readonly Entry[];
}

export function createBinder(environment: Environment, root?: Reader, ids: ColumnIds = new ColumnIds()): Binder {
  return {
    environment,
    context: environment.context,
    ids,
    shared: [],
    bareText: new Map(),
    root,
    database: environment.context.database,
    commonTables: new Map(),
    temporaryView: environment.temporaryView,
    expanding: [],
    hintFor: () => undefined,
  };
}

/** Gives a place to the errors of code that knows nothing of the statement's text. */
export function located<T>(span: Span, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw error instanceof HiveletError ? error.withDefaults({ span }) : error;
  }
}

/** Binds text from outside the statement, whose own spans would mislead, and blames the place that refers to it. */
export function within<T>(what: string, span: Span, work: () => T): T {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof HiveletError)) throw error;
    throw new HiveletError(error.kind, `${error.message}, in ${what}`, { ...error.details, span });
  }
}

export function refuseRepeats(names: readonly Identifier[], noun: string): void {
  const seen = new Set<string>();
  for (const name of names) {
    if (seen.has(lower(name))) refuse(`the ${noun} ${name.text} is named twice`, name.span);
    seen.add(lower(name));
  }
}
