// Pieces of syntax tree. A diff builds its query as a tree, so that no name or value of the user's is written into SQL.
import type { Span } from '../errors';
import { parseQuery } from '../parser';
import type { Expression, Identifier, Query, Relation, Select } from '../parser/ast';
import type { DataType } from '../types';

export const NOWHERE: Span = { start: 0, end: 0 };

export const named = (text: string): Identifier => ({ text, quoted: false, span: NOWHERE });

export const columnNamed = (name: string): Expression => ({ kind: 'column', name: named(name), span: NOWHERE });

export function constantOf(text: string | null, type: DataType): Expression {
  const operand: Expression =
    text === null ? { kind: 'null', span: NOWHERE } : { kind: 'string', value: text, span: NOWHERE };
  return { kind: 'cast', operand, type, span: NOWHERE };
}

export const allOf = (from: Relation): Select => ({ ...(parseQuery('select *') as Select), from });

/** `select` is SQL without a FROM clause. The columns of `input` go by the names `columns`, or else by their own. */
export function selectOver(input: Query, select: string, columns?: readonly string[]): Select {
  const from: Relation = {
    kind: 'subquery',
    query: input,
    alias: named('t'),
    columns: columns?.map(named),
    span: NOWHERE,
  };
  return { ...(parseQuery(select) as Select), from };
}

export const rowsWhere = (input: Query, where: Expression): Query => ({ ...selectOver(input, 'select *'), where });

export function unionAll(inputs: readonly Query[]): Query {
  const ordering = { orderBy: [], sortBy: [], distributeBy: [], clusterBy: [] };
  return { kind: 'setOperation', operator: 'union', all: true, inputs, ...ordering, span: NOWHERE };
}
