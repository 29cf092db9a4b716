import type { Span } from '../../errors';
import { refuse } from '../../errors';
import type { Column, Expr } from '../../expr/expr';
import { columnsIn } from '../../expr/walk';
import type { Identifier, QualifiedName } from '../../parser/ast';
import { lower } from '../../parser/names';
import { idsOf } from '../tree';

/** A table's name or alias, in lower case. Only a table without an alias is known by its database too. */
export interface Qualifier {
  readonly table: string;
  readonly database?: string;
}

/** A name and what it stands for: a column of a FROM, an item of a select list or an argument of a macro. */
export interface Entry extends Partial<Qualifier> {
  /** Spelt as a result shows it. */
  readonly name: string;
  readonly expr: Expr;
  /** No star gives a `virtual` column. One that USING has `merged` with another is only found through its table. */
  readonly hidden?: 'virtual' | 'merged';
  /** A partition column, straight from its table. */
  readonly partition?: boolean;
}

/** The names that an expression can use. They match in any letter case. */
export class Scope {
  static of(columns: readonly Column[], qualifier?: Qualifier): Scope {
    return new Scope(columns.map((column) => ({ name: column.name, expr: column, ...qualifier })));
  }

  private byName?: Map<string, Entry[]>;
  private ids?: ReadonlySet<number>;

  constructor(readonly entries: readonly Entry[]) {}

  /** The ids of the columns behind the names. */
  get columnIds(): ReadonlySet<number> {
    this.ids ??= idsOf(columnsIn(this.entries.map((entry) => entry.expr)));
    return this.ids;
  }

  get tables(): Set<string> {
    return new Set(this.entries.flatMap((entry) => entry.table ?? []));
  }

  find(name: Identifier, table?: QualifiedName): Entry | undefined {
    const found = this.named(lower(name)).filter((entry) => (table ? isOf(entry, table) : entry.hidden !== 'merged'));
    if (found.length > 1) {
      const choices = new Set(found.flatMap((entry) => (entry.table ? `${entry.table}.${entry.name}` : [])));
      const hint = choices.size > 1 ? `write ${[...choices].join(' or ')}` : 'give the columns different aliases';
      refuse(`the column name ${name.text} is ambiguous`, name.span, hint);
    }
    return found[0];
  }

  /** The entry that gave this column under this name. */
  entryFor(column: Expr, name: Identifier): Entry | undefined {
    const isSame = ({ expr }: Entry): boolean =>
      expr.kind === 'column' && column.kind === 'column' ? expr.id === column.id : expr === column;
    return this.named(lower(name)).find(isSame);
  }

  /** What `*` or `table.*` stands for. */
  star(table?: QualifiedName): Entry[] {
    return this.entries.filter((entry) => (table ? entry.hidden !== 'virtual' && isOf(entry, table) : !entry.hidden));
  }

  /** The names of both sides of a join. */
  beside(right: Scope, span: Span): Scope {
    const taken = new Map(this.entries.map((entry) => [entry.table, entry.database]));
    const clash = right.entries.find(({ table, database }) => {
      const other = taken.get(table);
      return table && taken.has(table) && !(database && other && database !== other);
    });
    if (clash) refuse(`two tables are called ${clash.table}`, span, 'give each an alias of its own');
    return new Scope([...this.entries, ...right.entries]);
  }

  private named(name: string): readonly Entry[] {
    if (!this.byName) {
      this.byName = new Map();
      for (const entry of this.entries) {
        const key = entry.name.toLowerCase();
        const namesakes = this.byName.get(key);
        if (namesakes) namesakes.push(entry);
        else this.byName.set(key, [entry]);
      }
    }
    return this.byName.get(name) ?? [];
  }
}

function isOf(entry: Entry, { database, name }: QualifiedName): boolean {
  return entry.table === lower(name) && (!database || entry.database === lower(database));
}

const spans = new WeakMap<Column, Span>();

/** The entry's expression, remembering where it was named, for the checks that can only be made later. */
export function useEntry({ expr }: Entry, span: Span): Expr {
  if (expr.kind !== 'column') return expr;
  const column: Column = { kind: 'column', type: expr.type, id: expr.id, name: expr.name };
  spans.set(column, span);
  return column;
}

export const spanOfUse = (column: Column): Span | undefined => spans.get(column);
