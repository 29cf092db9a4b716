import type { Catalog, Table, View } from '../../catalog';
import type { Span } from '../../errors';
import type { Expression } from '../../parser/ast';
import type { QueryContext } from '../../settings';
import type { BareName } from '../../sources/bare-tables';
import type { BareSource } from '../../sources/statement-sources';
import type { TableSource } from '../../sources/table-source';
import type { DataType, Field } from '../../types';

/** Everything that a name in a statement can stand for. The keys of its maps are in lower case. */
export interface Environment {
  readonly catalog: Catalog;
  readonly context: QueryContext;
  readonly macros: ReadonlyMap<string, Macro>;
  /** The class name of each temporary function. */
  readonly functionClasses: ReadonlyMap<string, string>;
  /** It hides a table of any database whose name is written without that database. */
  readonly temporaryView: (name: string) => View | undefined;
  declaredTable(table: Table): TableSource;
  /** A table that has been sampled already. A name that is not a bare table's is looked up in the catalog. */
  bareTable(name: BareName): BareSource | undefined;
  /** Tells the user of a guess that the statement's result depends on. */
  readonly notice?: (message: string) => void;
  /** If present, it collects each expression's type, under the very object that is the expression's span. */
  readonly types?: Map<Span, DataType>;
}

/** A view's text goes on meaning what it meant, whatever temporary views have been made since. */
export function temporaryViewsIn(
  view: View,
  { temporaryView }: Pick<Environment, 'temporaryView'>,
): Environment['temporaryView'] {
  return (name) => (view.temporaryViews?.includes(name) ? temporaryView(name) : undefined);
}

export interface Macro {
  readonly parameters: readonly Field[];
  readonly body: Expression;
}
