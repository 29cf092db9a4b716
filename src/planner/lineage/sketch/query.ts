import type { Span } from '../../../errors';
import type {
  CommonTable,
  Expression,
  Identifier,
  LateralView,
  Node,
  QualifiedName,
  Query,
  Relation,
  Select,
  SelectItem,
} from '../../../parser/ast';
import { lower } from '../../../parser/names';
import { type BaseColumn, type Predicate, sourcesAndFields, UNKNOWN_COLUMNS } from '../model';
import {
  columnAmong,
  columnInScope,
  mergedValue,
  relationInScope,
  renamedColumns,
  type SketchedColumn,
  type SketchedRelation,
  type SketchedValue,
  type SketchScope,
  unitedColumns,
} from './scope';

/** What is known of the tables that a statement names. */
export interface SketchContext {
  textAt(span: Span): string;
  fullName(name: QualifiedName): string;
  /** With the partition columns last, or nothing if the table's definition is missing. */
  columnsOf(name: QualifiedName): readonly string[] | undefined;
  /** Called for each name in an expression: with what it is made from, or as a stray if nothing in scope has it. */
  readonly onUse?: (sources: readonly BaseColumn[]) => void;
  readonly onStray?: (name: Identifier) => void;
}

/** A common table is walked once, however often it is used. */
type CommonTables = ReadonlyMap<string, () => { readonly columns: SketchedColumn[]; readonly sketch: QuerySketch }>;

const TABLE_FUNCTIONS = /^(explode|posexplode|inline|stack|json_tuple|parse_url_tuple)(_outer)?$/;
const UNRESOLVED: SketchedValue = { dependency: 'SIMPLE', sources: [], uncertain: true };

/** Walks the syntax of one output's query, and notes the tables and predicates that it meets. */
export class QuerySketch {
  readonly inputs = new Set<string>();
  readonly predicates = new Set<Predicate>();

  constructor(
    private readonly context: SketchContext,
    private commonTables: CommonTables = new Map(),
  ) {}

  define(tables: readonly CommonTable[]): void {
    for (const { name, columns, query } of tables) {
      const sketch = new QuerySketch(this.context, this.commonTables);
      let walked: SketchedColumn[] | undefined;
      const walk = (): { columns: SketchedColumn[]; sketch: QuerySketch } => {
        walked ??= withNames(sketch.query(query), columns);
        return { columns: walked, sketch };
      };
      this.commonTables = new Map(this.commonTables).set(lower(name), walk);
    }
  }

  /** `from` is the shared FROM of a multi-insert. */
  query(query: Query, outer?: SketchScope, from?: Relation): SketchedColumn[] {
    switch (query.kind) {
      case 'select':
        return this.select(query, outer, query.from ?? from);
      case 'setOperation': {
        const branches = query.inputs.map((input) => this.query(input, outer, from));
        return query.operator === 'union' ? unitedColumns(branches) : branches[0];
      }
      case 'values':
        return unitedColumns(
          query.rows.map((row) => row.map((cell, i) => this.column(`_c${i}`, cell, { relations: [] }))),
        );
      case 'with': {
        const visible = this.commonTables;
        this.define(query.ctes);
        const columns = this.query(query.body, outer, from);
        this.commonTables = visible;
        return columns;
      }
    }
  }

  relations(relation: Relation, outer?: SketchScope): SketchedRelation[] {
    switch (relation.kind) {
      case 'table':
        return [this.table(relation.name, relation.alias)];
      case 'file':
        return [this.stored(relation.path, undefined, relation.alias && lower(relation.alias))];
      case 'subquery': {
        const columns = withNames(this.query(relation.query, outer), relation.columns);
        return [{ alias: relation.alias && lower(relation.alias), columns }];
      }
      case 'lateral':
        return this.withLateralView(this.relations(relation.input, outer), relation.view, outer);
      case 'pivot': {
        const inputs = this.relations(relation.input, outer).flatMap(({ columns }) => columns);
        const columns = [{ ...mergedValue('EXPRESSION', inputs, true), name: UNKNOWN_COLUMNS, expression: 'pivot' }];
        return [{ alias: relation.alias && lower(relation.alias), columns }];
      }
      case 'join': {
        const [left, right] = [this.relations(relation.left, outer), this.relations(relation.right, outer)];
        this.choose(relation.on, { relations: [...left, ...right], outer }, true);
        for (const name of relation.using?.map(lower) ?? []) {
          const sides = [left, right].map((side) => columnAmong(side, name) ?? UNRESOLVED);
          this.context.onUse?.(sides.flatMap(({ sources }) => sources));
          this.notePredicate(`using (${name})`, mergedValue('EXPRESSION', sides), true);
        }
        return relation.type === 'semi' || relation.type === 'anti' ? left : [...left, ...right];
      }
    }
  }

  table(name: QualifiedName, written?: Identifier): SketchedRelation {
    const alias = lower(written ?? name.name);
    const common = name.database ? undefined : this.commonTables.get(lower(name.name))?.();
    if (!common) return this.stored(this.context.fullName(name), this.context.columnsOf(name), alias);
    for (const input of common.sketch.inputs) this.inputs.add(input);
    for (const predicate of common.sketch.predicates) this.predicates.add(predicate);
    return { alias, columns: common.columns };
  }

  column(name: string, expression: Expression, scope: SketchScope): SketchedColumn {
    const value = this.value(expression, scope);
    const computed = 'expression' in value && value.dependency !== 'SIMPLE' ? String(value.expression) : undefined;
    return { ...value, name, expression: computed ?? this.textOf(expression) };
  }

  choose(condition: Expression | undefined, scope: SketchScope, joins = false): void {
    if (condition) this.notePredicate(this.textOf(condition), this.value(condition, scope), joins);
  }

  private notePredicate(expression: string, { sources, uncertain }: SketchedValue, joins: boolean): void {
    this.predicates.add({ expression, ...sourcesAndFields(sources), uncertain, joins });
  }

  private stored(table: string, names: readonly string[] = [UNKNOWN_COLUMNS], alias?: string): SketchedRelation {
    this.inputs.add(table);
    const columnOf = (name: string): SketchedColumn => ({
      name,
      expression: name,
      dependency: 'SIMPLE',
      sources: [{ table, name }],
      isPath: true,
    });
    return { alias, columns: names.map(columnOf) };
  }

  private select(select: Select, outer?: SketchScope, from?: Relation): SketchedColumn[] {
    let relations = from ? this.relations(from, outer) : [];
    for (const view of select.lateralViews) relations = this.withLateralView(relations, view, outer);
    const scope = { relations, outer };
    this.choose(select.where, scope);
    const columns = select.items.flatMap((item, position) => this.item(item, position, scope));
    // These clauses may use the aliases of the select list.
    const withAliases = { relations: [{ columns }, ...relations], outer };
    for (const test of [select.having, select.qualify]) this.choose(test, withAliases);
    const { groupBy, windows, orderBy, sortBy, distributeBy, clusterBy } = select;
    const scripted = select.transform && [{ columns: [{ ...UNRESOLVED, name: UNKNOWN_COLUMNS, expression: '' }] }];
    const keys = operandsOf([groupBy?.keys, Object.values(groupBy?.grouping ?? {}), windows]);
    for (const key of keys) this.value(key, withAliases);
    for (const key of operandsOf([orderBy, sortBy, distributeBy, clusterBy]))
      this.value(key, scripted ? { relations: scripted } : withAliases);
    if (!select.transform) return columns;
    const expression = `transform(${columns.map((column) => column.expression).join(', ')})`;
    const names = select.transform.columns?.map((column) => lower(column.name)) ?? ['key', 'value'];
    return names.map((name) => ({ ...mergedValue('SCRIPT', columns), name, expression }));
  }

  private item({ expression, aliases }: SelectItem, position: number, scope: SketchScope): SketchedColumn[] {
    if (expression.kind === 'star') {
      const relation = expression.table && relationInScope(scope, lower(expression.table.name));
      if (expression.fields?.length || (expression.table && !relation)) {
        const struct =
          expression.table &&
          (relation
            ? columnAmong([relation], lower(expression.fields?.[0] ?? expression.table.name))
            : columnInScope(scope, lower(expression.table.name)));
        return [
          {
            ...mergedValue('EXPRESSION', [struct ?? UNRESOLVED], true),
            name: UNKNOWN_COLUMNS,
            expression: this.textOf(expression),
          },
        ];
      }
      const left = new Set(expression.except?.map(({ name }) => lower(name)));
      return (relation ? [relation] : scope.relations)
        .flatMap(({ columns }) => columns)
        .filter(({ name }) => !left.has(name));
    }
    const isNamed = expression.kind === 'column' || expression.kind === 'member';
    const names = aliases.length > 0 ? aliases.map(lower) : [isNamed ? lower(expression.name) : `_c${position}`];
    const column = this.column(names[0], expression, scope);
    return names.map((name) => ({ ...column, name }));
  }

  private withLateralView(relations: SketchedRelation[], view: LateralView, outer?: SketchScope): SketchedRelation[] {
    const names = view.columns.length > 0 ? view.columns.map(lower) : [UNKNOWN_COLUMNS];
    const value = mergedValue('SCRIPT', [this.value(view.call, { relations, outer })]);
    const columns = names.map((name) => ({ ...value, name, expression: this.textOf(view.call) }));
    return [...relations, { alias: lower(view.alias), columns }];
  }

  private value(expression: Expression, scope: SketchScope): SketchedValue {
    switch (expression.kind) {
      case 'column':
      case 'member': {
        const value = this.path(expression, scope);
        if (value.isPath) this.context.onUse?.(value.sources);
        return value;
      }
      case 'lambda': {
        const columns = expression.parameters.map((name) => ({
          ...mergedValue('SIMPLE', []),
          name: lower(name),
          expression: '',
        }));
        return this.value(expression.body, { relations: [{ columns }], outer: scope });
      }
      case 'exists':
        this.query(expression.query, scope);
        return mergedValue('EXPRESSION', []);
      case 'subquery':
        return mergedValue('EXPRESSION', this.query(expression.query, scope));
      case 'inSubquery':
        return mergedValue('EXPRESSION', [
          this.value(expression.operand, scope),
          ...this.query(expression.query, scope),
        ]);
      default: {
        const operands = operandsOf(expression).map((operand) => this.value(operand, scope));
        if (expression.kind !== 'call') return mergedValue(operands.length > 0 ? 'EXPRESSION' : 'SIMPLE', operands);
        const isScript = expression.over !== undefined || TABLE_FUNCTIONS.test(lower(expression.name.name));
        return mergedValue(isScript ? 'SCRIPT' : 'EXPRESSION', operands);
      }
    }
  }

  /** As `value`, but it notes no use: of `a.b.c`, only the whole path is one. */
  private path(expression: Expression, scope: SketchScope): SketchedValue {
    if (expression.kind === 'member') return this.member(expression.object, expression.name, scope);
    if (expression.kind !== 'column') return this.value(expression, scope);
    return columnInScope(scope, lower(expression.name)) ?? this.stray(expression.name);
  }

  private stray(name: Identifier): SketchedValue {
    this.context.onStray?.(name);
    return UNRESOLVED;
  }

  /** `table.column`, `database.table.column` or `struct.field`. */
  private member(object: Expression, written: Identifier, scope: SketchScope): SketchedValue {
    const name = lower(written);
    const isQualified =
      object.kind === 'member' && object.object.kind === 'column' && !relationInScope(scope, lower(object.object.name));
    const relation = (object.kind === 'column' || isQualified) && relationInScope(scope, lower(object.name));
    if (relation) return columnAmong([relation], name) ?? this.stray(written);
    const struct = this.path(object, scope);
    const value = mergedValue('EXPRESSION', [struct]);
    if (!struct.isPath) return value;
    const sources = struct.sources.map((source) => ({ ...source, field: [...(source.field ?? []), name] }));
    return { ...value, sources, isPath: true };
  }

  private textOf({ span }: Node): string {
    return this.context.textAt(span).replace(/\s*\n\s*/g, ' ');
  }
}

function withNames(columns: SketchedColumn[], names?: readonly Identifier[]): SketchedColumn[] {
  return names ? renamedColumns(columns, names.map(lower)) : columns;
}

/** The nearest expressions under a node. Only an expression has both a kind and a span. */
function operandsOf(node: object): Expression[] {
  return Object.values(node).flatMap((part) => {
    if (typeof part !== 'object' || part === null) return [];
    return 'kind' in part && 'span' in part ? [part] : operandsOf(part);
  });
}
