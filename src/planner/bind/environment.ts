import type { Catalog } from '../../catalog';
import type { BareTable } from '../../formats/bare';
import type { Expression } from '../../parser/ast';
import type { QueryContext } from '../../settings';
import type { Field } from '../../types';

/** Everything that a name in a statement can stand for. The keys of its maps are in lower case. */
export interface Environment {
  readonly catalog: Catalog;
  readonly context: QueryContext;
  readonly macros: ReadonlyMap<string, Macro>;
  /** The class name of each temporary function. */
  readonly functionClasses: ReadonlyMap<string, string>;
  /** A source that has been sniffed already. A name that is not a bare table's is looked up in the catalog. */
  bareTable(source: Source): BareTable | undefined;
  /** Tells the user of a guess that the statement's result depends on. */
  readonly notice?: (message: string) => void;
}

export interface Macro {
  readonly parameters: readonly Field[];
  readonly body: Expression;
}

/** What a FROM may read without DDL: `'path'`, or a name in lower case, such as `stdin` or one given by `-t`. */
export type Source =
  { readonly kind: 'path'; readonly path: string } | { readonly kind: 'name'; readonly name: string };
