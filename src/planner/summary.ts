// SUMMARIZE is an ordinary query: one aggregation over all the columns, whose one row is then stacked into a row for each.

import { literal } from '../expr/expr';
import { printExpr } from '../expr/print';
import { parseQuery } from '../parser';
import type { Identifier, Query } from '../parser/ast';
import { type Field, isComplex, isNumeric, STRING, typeName } from '../types';

const HEADER = 'column_name, column_type, min, max, approx_unique, avg, std, q25, q50, q75, count, null_percentage';
const SOURCE = 'summarized__rows';

/** The query that gives statistics of each column of `query`, whose result has these fields. */
export function summaryOf(query: Query, fields: readonly Field[]): Query {
  const { span } = query;
  const cells = fields.flatMap((field, i) => statisticsOf(field, `c${i}`));
  const body = parseQuery(`select stack(${fields.length}, ${cells.join(', ')}) as (${HEADER}) from ${SOURCE}`);
  const named = (text: string): Identifier => ({ text, quoted: false, span });
  const columns = fields.map((_, i) => named(`c${i}`));
  return { kind: 'with', ctes: [{ name: named(SOURCE), columns, query, span }], body, span };
}

function statisticsOf({ name, type }: Field, column: string): string[] {
  const text = (value: string): string => printExpr(literal(value, STRING));
  const only = (applies: boolean, value: string, as: string): string => `cast(${applies ? value : 'null'} as ${as})`;
  const isOrdered = !isComplex(type) && type.kind !== 'binary' && type.kind !== 'void';
  const number = `cast(${column} as double)`;
  const quartiles = `percentile_approx(${number}, array(0.25D, 0.5D, 0.75D))`;
  const numeric = [`avg(${number})`, `stddev_samp(${number})`, ...[0, 1, 2].map((index) => `${quartiles}[${index}]`)];
  return [
    text(name),
    text(typeName(type)),
    only(isOrdered, `min(${column})`, 'string'),
    only(isOrdered, `max(${column})`, 'string'),
    only(isOrdered, `approx_count_distinct(${column})`, 'bigint'),
    ...numeric.map((value) => only(isNumeric(type), value, 'double')),
    'count(*)',
    `cast(100 * (count(*) - count(${column})) / count(*) as decimal(5,2))`,
  ];
}
