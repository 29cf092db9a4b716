import { didYouMean, refuse } from '../../../errors';
import { type Expr, literal } from '../../../expr/expr';
import type { Expression, Identifier, MemberAccess, QualifiedName, Star } from '../../../parser/ast';
import { lower } from '../../../parser/names';
import { setting } from '../../../settings';
import { javaRegex } from '../../../text/java-regex';
import { STRING, typeName } from '../../../types';
import { located } from '../binder';
import type { Clause } from '../clause';
import { type Entry, type Scope, useEntry } from '../scope';
import { bindExpression, call } from './expression';

const LISTED_NAMES = 12;

/** Where to look for a name, nearest first. */
function scopesOf(clause: Clause | undefined): Scope[] {
  const scopes: Scope[] = [];
  for (let around = clause; around; around = around.outer) {
    if (around.parameters) scopes.push(around.parameters);
    if (around.aliases) scopes.push(around.aliases);
    scopes.push(around.input);
  }
  return scopes;
}

export function bindColumn(name: Identifier, clause: Clause): Expr {
  const scopes = scopesOf(clause);
  for (const scope of scopes) {
    const entry = scope.find(name);
    if (entry) return useEntry(entry, name.span);
  }
  if (lower(name) === 'grouping__id') {
    return clause.aggregation?.groupingId() ?? refuse('GROUPING__ID needs GROUPING SETS, ROLLUP or CUBE', name.span);
  }
  if (clause.items?.some((item) => item.aliases.some((alias) => lower(alias) === lower(name)))) {
    const hint = `${clause.name} cannot use an alias: repeat its expression, or move it into a subquery`;
    refuse(`no column named ${name.text}`, name.span, hint);
  }
  const names = scopes.flatMap((scope) => scope.star().map((entry) => entry.name));
  return refuse(`no column named ${name.text}`, name.span, suggest(name, names, 'columns'));
}

/** `table.column`, `database.table.column` or `struct.field`. */
export function bindMember({ object, name, span }: MemberAccess, clause: Clause): Expr {
  const table = asTableName(object);
  if (table) {
    const scopes = scopesOf(clause);
    const isValue = (scope: Scope): boolean => {
      const type = scope.find(table.database ?? table.name)?.expr.type;
      return type?.kind === 'struct' || type?.kind === 'array';
    };
    for (const scope of scopes) {
      const entry = scope.find(name, table);
      if (entry) return useEntry(entry, span);
      if (isValue(scope)) break;
    }
    if (!scopes.some(isValue)) checkQualifier(table, name, scopes);
  }
  return call('getfield', [bindExpression(object, clause), literal(lower(name), STRING)], span, clause);
}

/** Explains why `table.name` was not found, unless `table` may yet be a value. */
function checkQualifier(table: QualifiedName, name: Identifier, scopes: readonly Scope[]): void {
  const names = scopes.flatMap((scope) => scope.star(table).map((entry) => entry.name));
  if (names.length > 0) {
    refuse(`no column named ${name.text} in ${table.name.text}`, name.span, suggest(name, names, 'columns'));
  }
  if (!table.database && !scopes.some((scope) => scope.find(table.name))) refuseTable(table, scopes);
}

function refuseTable({ name, span }: QualifiedName, scopes: readonly Scope[]): never {
  const tables = scopes.flatMap((scope) => [...scope.tables]);
  return refuse(`no table named ${name.text} can be used here`, span, suggest(name, tables, 'tables'));
}

function asTableName(node: Expression): QualifiedName | undefined {
  if (node.kind === 'column') return { name: node.name, span: node.span };
  if (node.kind !== 'member' || node.object.kind !== 'column') return undefined;
  return { database: node.object.name, name: node.name, span: node.span };
}

export function suggest(name: Identifier, candidates: readonly string[], plural: string): string | undefined {
  const names = [...new Set(candidates)];
  if (names.length === 0) return undefined;
  const list = names.slice(0, LISTED_NAMES).join(', ') + (names.length > LISTED_NAMES ? ', ...' : '');
  return didYouMean(name.text, names) ?? `the ${plural} are ${list}`;
}

/** The columns that a star or a regular expression stands for, or nothing if the node is neither. */
export function expandColumns(node: Expression, clause: Clause): Entry[] | undefined {
  const { input, binder } = clause;
  const entriesOf = (table: QualifiedName | undefined): Entry[] => {
    const entries = input.star(table).map((entry) => ({ ...entry, expr: useEntry(entry, node.span) }));
    if (entries.length > 0) return entries;
    return table ? refuseTable(table, [input]) : refuse('there are no columns without a FROM', node.span);
  };
  if (node.kind === 'star') return withoutExceptions(fieldsOfStruct(node, clause) ?? entriesOf(node.table), node);
  if (node.kind !== 'column' && node.kind !== 'member') return undefined;
  const { text, quoted } = node.name;
  if (!quoted || /^\w+$/.test(text) || setting(binder.context, 'hive.support.quoted.identifiers') !== 'none') {
    return undefined;
  }
  const pattern = located(node.span, () => javaRegex(text, { whole: true, ignoreCase: true }));
  const table = node.kind === 'member' ? asTableName(node.object) : undefined;
  const matches = entriesOf(table).filter((entry) => pattern.test(entry.name));
  return matches.length > 0 ? matches : refuse(`no column matches ${text}`, node.span);
}

/** What `struct.*` stands for, unless the star is a table's. */
function fieldsOfStruct({ table, fields = [], span }: Star, clause: Clause): Entry[] | undefined {
  const { input, parameters } = clause;
  if (!table || (fields.length === 0 && input.star(table).length > 0)) return undefined;
  const [first, ...rest] = [table.database ?? [], table.name, fields].flat();
  const isKnown = parameters?.find(first) || input.find(first) || input.tables.has(lower(first));
  if (!isKnown && fields.length === 0) return undefined;
  const path = rest.reduce<Expression>((object, name) => ({ kind: 'member', object, name, span }), {
    kind: 'column',
    name: first,
    span,
  });
  const struct = bindExpression(path, clause);
  const { type } = struct;
  if (type.kind !== 'struct') refuse(`.* needs a table or a struct, not ${typeName(type)}`, span);
  return type.fields.map(({ name }) => ({
    name,
    expr: call('getfield', [struct, literal(name, STRING)], span, clause),
  }));
}

function withoutExceptions(entries: Entry[], { except, span }: Star): Entry[] {
  if (!except) return entries;
  const dropped = except.flatMap(({ database: table, name }) => {
    const named = entries.filter(
      (entry) => entry.name.toLowerCase() === lower(name) && (!table || entry.table === lower(table)),
    );
    const names = entries.map((entry) => entry.name);
    return named.length > 0
      ? named
      : refuse(`no column named ${name.text}`, name.span, suggest(name, names, 'columns'));
  });
  const kept = entries.filter((entry) => !dropped.includes(entry));
  return kept.length > 0 ? kept : refuse('every column is left out', span);
}

/** The arguments of a call or a script, among which a star stands for its columns. */
export function bindArguments(
  nodes: readonly Expression[],
  clause: Clause,
  keeps = (_: Entry): boolean => true,
): Expr[] {
  return nodes.flatMap(
    (node) =>
      expandColumns(node, clause)
        ?.filter(keeps)
        .map(({ expr }) => expr) ?? bindExpression(node, clause),
  );
}
