// What several rules ask of a statement's syntax.
import type { TableOrView } from '../catalog';
import type { Expression, QualifiedName, Query, Relation, TableTarget } from '../parser/ast';
import type { Plan } from '../planner/plan';
import { nodesOf } from '../planner/tree';
import { splitName } from './repository/definitions';
import { ofKind, syntaxParts } from './repository/syntax-tree';
import type { RuleSubject } from './rule';

export function declaredAs(name: QualifiedName, { mentions, session }: RuleSubject): TableOrView | undefined {
  const mention = mentions.find(({ node }) => node === name);
  return mention && session.catalog.find(splitName(mention.table));
}

/** A branch of an insert that writes to a declared table. */
export interface TableInsert {
  readonly target: TableTarget;
  readonly query: Query;
  readonly table: TableOrView;
  /** Its place among all the branches, and so among the plan's outputs. */
  readonly index: number;
}

export function tableInserts(subject: RuleSubject): TableInsert[] {
  const { statement } = subject;
  if (statement.kind !== 'insert') return [];
  return statement.branches.flatMap(({ target, query }, index) => {
    if (target.kind !== 'table') return [];
    const table = declaredAs(target.table, subject);
    return table ? [{ target, query, table, index }] : [];
  });
}

export function planNodes({ plan }: RuleSubject): Plan[] {
  const { shared = [], outputs = [] } = plan ?? {};
  return [...shared, ...outputs.map(({ input }) => input)].flatMap((root) => nodesOf(root));
}

/** The tables and subqueries that a FROM joins. */
export function joinedRelations(relation: Relation): Relation[] {
  if (relation.kind === 'join') return [...joinedRelations(relation.left), ...joinedRelations(relation.right)];
  return relation.kind === 'lateral' ? joinedRelations(relation.input) : [relation];
}

export function aliasOfRelation(relation: Relation): string | undefined {
  const alias = 'alias' in relation ? relation.alias : undefined;
  return (alias ?? (relation.kind === 'table' ? relation.name.name : undefined))?.text.toLowerCase();
}

/** The name of a column or a field, in lower case, if the expression is no more than that. */
export function referencedName(node: Expression): string | undefined {
  return node.kind === 'column' || node.kind === 'member' ? node.name.text.toLowerCase() : undefined;
}

/** The names of a query's columns, with a gap for each that has none. It gives nothing if a `*` cannot be spelt out. */
export function resultNames(query: Query, subject: RuleSubject): (string | undefined)[] | undefined {
  if (query.kind === 'with') return resultNames(query.body, subject);
  if (query.kind === 'setOperation') return resultNames(query.inputs[0], subject);
  if (query.kind !== 'select' || query.transform) return undefined;
  const lists = query.items.map(({ expression, aliases }) => {
    if (aliases.length > 0) return aliases.map(({ text }) => text.toLowerCase());
    if (expression.kind !== 'star') return [referencedName(expression)];
    return query.from && !expression.except && !expression.fields ? columnNamesOf(query.from, subject) : undefined;
  });
  return lists.every((list) => list !== undefined) ? lists.flat() : undefined;
}

export function columnNamesOf(relation: Relation, subject: RuleSubject): (string | undefined)[] | undefined {
  if (relation.kind === 'subquery') return relation.columns ? undefined : resultNames(relation.query, subject);
  const table = relation.kind === 'table' ? declaredAs(relation.name, subject) : undefined;
  return table && [...table.columns, ...table.partitionColumns].map(({ name }) => name);
}

/** Whether the expression is a column of this side of a join. */
export function belongsTo(node: Expression, side: Relation, subject: RuleSubject): boolean {
  if (node.kind === 'member')
    return node.object.kind === 'column' && referencedName(node.object) === aliasOfRelation(side);
  const name = referencedName(node);
  // A column of USING is merged from both sides.
  const isMerged = subject.nodes('join').some(({ using }) => using?.some(({ text }) => text.toLowerCase() === name));
  return name !== undefined && !isMerged && (columnNamesOf(side, subject)?.includes(name) ?? false);
}

const KEEPS_NULL =
  /^(upper|lower|[lr]?trim|length|substr(ing)?|concat|abs|round|to_date|year|month|day|datediff|date_(add|sub|format)|from_unixtime|unix_timestamp|get_json_object|regexp_(extract|replace))$/i;

/** The parts of an expression that make all of it NULL if they are. */
function nullMakers(node: Expression): Expression[] {
  if (node.kind === 'cast') return nullMakers(node.operand);
  if (node.kind === 'binary' && node.operator !== '<=>') return [node.left, node.right].flatMap(nullMakers);
  return node.kind === 'call' && KEEPS_NULL.test(node.name.name.text) ? node.args.flatMap(nullMakers) : [node];
}

/** The operands that a condition needs to be other than NULL. IS NOT NULL, which says so outright, is left out. */
export function nullRejected(condition?: Expression): Expression[] {
  switch (condition?.kind) {
    case 'and':
      return condition.operands.flatMap(nullRejected);
    case 'binary':
      return /^(=|<>|[<>]=?)$/.test(condition.operator) ? [condition.left, condition.right].flatMap(nullMakers) : [];
    case 'like':
    case 'rlike':
    case 'between':
    case 'inList':
      return nullMakers(condition.operand);
    default:
      return [];
  }
}

/** The subqueries in some expressions, at any depth. Those in a FROM do not count. */
export function subqueriesIn(root: object): { readonly span: Expression['span']; readonly query: Query }[] {
  const parts = syntaxParts(root);
  const relations: object[] = ofKind(parts, 'select').flatMap(({ from }) => (from ? joinedRelations(from) : []));
  const scalars = ofKind(parts, 'subquery').filter((node) => !relations.includes(node));
  return [...scalars, ...ofKind(parts, 'inSubquery'), ...ofKind(parts, 'exists')];
}
