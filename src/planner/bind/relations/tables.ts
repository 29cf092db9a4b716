import { parse } from 'node:path';
import { fullName, type View } from '../../../catalog';
import { didYouMean, HiveletError, refuse, type Span } from '../../../errors';
import { LIMITS } from '../../../errors/limits';
import { counted } from '../../../errors/wording';
import type { FileRelation, TableRelation } from '../../../parser/ast';
import { lower } from '../../../parser/names';
import type { BareSource } from '../../../sources/statement-sources';
import type { TableSource } from '../../../sources/table-source';
import { BIGINT, type Field, STRING } from '../../../types';
import type { Scan, ScanColumn } from '../../plan';
import { tableNamed } from '../../table-name';
import { columnOf } from '../../tree';
import { noteBareText } from '../bare-text';
import { type Binder, type BoundQuery, type BoundRelation, within } from '../binder';
import { temporaryViewsIn } from '../environment';
import { bindRows } from '../query';
import { type Entry, type Qualifier, Scope } from '../scope';
import { namesIn, queryOfView } from '../syntax';
import { sampled } from './samples';

const VIRTUAL_COLUMNS = [
  { name: 'input__file__name', type: STRING, source: { kind: 'fileName' } },
  { name: 'block__offset__inside__file', type: BIGINT, source: { kind: 'offset' } },
] as const;

/** A name is first a common table's, then a temporary view's, then a bare table's, then the catalog's. */
export function bindNamed(node: TableRelation, binder: Binder): BoundRelation {
  const { database, name, span } = node.name;
  const alias = lower(node.alias ?? name);
  const common = database ? undefined : binder.commonTables.get(lower(name))?.();
  if (common) return derived(common, node, { table: alias });
  const view = database ? undefined : binder.temporaryView(lower(name));
  if (view) return derived(expandView(view, span, binder.hintFor(alias), binder), node, { table: alias });
  const bare = database ? undefined : binder.environment.bareTable({ kind: 'name', name: lower(name) });
  if (bare) return scanBare(bare, node, alias, binder);

  const { catalog } = binder.environment;
  const wanted = tableNamed(node.name, binder.database);
  if (!database && !catalog.find(wanted)) refuseIfCommon(node, binder);
  const table = catalog.get(wanted, span);
  const qualifier = { table: alias, database: node.alias ? undefined : table.database };
  if (table.kind === 'view') return derived(expandView(table, span, binder.hintFor(alias), binder), node, qualifier);
  const withProperties =
    node.properties.length === 0 ? table : { ...table, properties: new Map([...table.properties, ...node.properties]) };
  return sampled(
    scan(binder.environment.declaredTable(withProperties), qualifier, binder),
    node.sample,
    table.bucketing,
    binder,
  );
}

export function bindFile(node: FileRelation, binder: Binder): BoundRelation {
  const bare = binder.environment.bareTable({ kind: 'path', path: node.path });
  if (!bare) refuse(`'${node.path}' cannot be read here`, node.span);
  return scanBare(bare, node, node.alias ? lower(node.alias) : parse(node.path).name.toLowerCase(), binder);
}

function refuseIfCommon({ name: { name, span } }: TableRelation, { commonTables }: Binder): void {
  if (commonTables.has(lower(name)))
    refuse(`the common table ${name.text} reads itself`, span, 'HiveQL has no recursive WITH');
  const hint = didYouMean(name.text, commonTables.keys());
  if (hint) refuse(`no table named ${name.text}`, span, hint);
}

function derived(
  { plan, columns }: BoundQuery,
  { sample, properties, span }: TableRelation,
  qualifier: Qualifier,
): BoundRelation {
  if (sample) refuse('only a table can be sampled, not a view or a common table', sample.span);
  if (properties.length > 0) refuse('only a table can be given properties, not a view or a common table', span);
  return { plan, scope: Scope.of(columns, qualifier) };
}

function scanBare(bare: BareSource, node: TableRelation | FileRelation, alias: string, binder: Binder): BoundRelation {
  if (node.kind === 'table' && node.properties.length > 0)
    refuse('only a declared table can be given properties', node.span);
  const relation = scan(bare, { table: alias }, binder);
  noteBareText(
    bare.sampled,
    relation.plan.columns.slice(0, bare.fields.length + bare.partitionFields.length).map(columnOf),
    binder,
  );
  return sampled(relation, node.sample, undefined, binder);
}

export function scan(
  table: TableSource,
  qualifier: Qualifier,
  { ids, root, hintFor }: Binder,
): BoundRelation & { readonly plan: Scan } {
  const { fields, partitionFields } = table;
  const stored = (kind: 'field' | 'partition', list: readonly Field[]): ScanColumn[] =>
    list.map(({ name, type }, index) => ({ column: ids.create(name, type), source: { kind, index, name } }));
  const columns = [...stored('field', fields), ...stored('partition', partitionFields)];
  const virtual = VIRTUAL_COLUMNS.filter(
    ({ name }) => root && namesIn(root).has(name) && !fields.some((field) => field.name.toLowerCase() === name),
  ).map(({ name, type, source }) => ({ column: ids.create(name, type), source }));
  const entry = ({ column, source }: ScanColumn): Entry => ({
    table: qualifier.table,
    database: qualifier.database,
    name: column.name,
    expr: column,
    partition: source.kind === 'partition',
  });
  const alias = qualifier.table;
  return {
    plan: {
      kind: 'scan',
      table: table.name,
      alias,
      hint: hintFor(alias),
      columns: [...columns, ...virtual],
      source: table,
    },
    scope: new Scope([
      ...columns.map(entry),
      ...virtual.map((column): Entry => ({ hidden: 'virtual', ...entry(column) })),
    ]),
  };
}

function expandView(view: View, span: Span, hint: Scan['hint'], outside: Binder): BoundQuery {
  const name = fullName(view);
  if (outside.expanding.includes(name)) refuse(`the view ${name} reads itself`, span);
  if (outside.expanding.length >= LIMITS.nesting) {
    throw new HiveletError('limit', `views can be nested at most ${LIMITS.nesting} deep`, { span });
  }
  const bindText = (): BoundQuery => {
    const root = queryOfView(view);
    const expanding = [...outside.expanding, name];
    const binder = {
      ...outside,
      root,
      expanding,
      database: view.textDatabase,
      commonTables: new Map(),
      temporaryView: temporaryViewsIn(view, outside.environment),
      hintFor: () => hint,
    };
    return asDeclared(bindRows(root, binder), [...view.columns, ...view.partitionColumns]);
  };
  return outside.expanding.length > 0 ? bindText() : within(`the view ${name}`, span, bindText);
}

/** A view keeps the columns that it was created with, though the tables beneath its `*` may have gained some since. */
function asDeclared({ plan, columns }: BoundQuery, fields: readonly Field[]): BoundQuery {
  const named = new Map(columns.toReversed().map((column) => [column.name.toLowerCase(), column]));
  const byName = fields.flatMap(({ name }) => named.get(name) ?? []);
  const kept = columns.length === fields.length || byName.length < fields.length ? columns : byName;
  if (kept.length < fields.length) {
    refuse(
      `the query now gives ${counted(columns.length, 'column')}, not ${fields.length}`,
      undefined,
      'create the view again',
    );
  }
  return { plan, columns: fields.map(({ name }, i) => ({ ...kept[i], name })) };
}
