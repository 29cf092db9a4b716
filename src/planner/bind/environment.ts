import type { Catalog, Table } from '../../catalog';
import type { Expression } from '../../parser/ast';
import type { QueryContext } from '../../settings';
import type { BareName } from '../../sources/bare-tables';
import type { BareSource } from '../../sources/statement-sources';
import type { TableSource } from '../../sources/table-source';
import type { Field } from '../../types';

/** Everything that a name in a statement can stand for. The keys of its maps are in lower case. */
export interface Environment {
  readonly catalog: Catalog;
  readonly context: QueryContext;
  readonly macros: ReadonlyMap<string, Macro>;
  /** The class name of each temporary function. */
  readonly functionClasses: ReadonlyMap<string, string>;
  declaredTable(table: Table): TableSource;
  /** A table that has been sampled already. A name that is not a bare table's is looked up in the catalog. */
  bareTable(name: BareName): BareSource | undefined;
  /** Tells the user of a guess that the statement's result depends on. */
  readonly notice?: (message: string) => void;
}

export interface Macro {
  readonly parameters: readonly Field[];
  readonly body: Expression;
}
