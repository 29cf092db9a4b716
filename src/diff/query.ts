// The one query of a diff. It reads each side once, and cancels the rows that both have:
//
//   paired:   SELECT c0, c1, sum(in_a) a, sum(in_b) b FROM (A UNION ALL B) GROUP BY c0, c1
//   surplus:  the same, with all rows for which a = b folded into one, which is kept only for its counts
//   result:   SELECT c0, c1, a, b, position FROM surplus ORDER BY key, exact columns, position
import { hasPart, type Tolerance } from '../functions/diff/nearness';
import type { Expression, Query } from '../parser/ast';
import { type DataType, isText, sameType } from '../types';
import type { ComparedColumn } from './columns';
import type { Side } from './pairing';
import { columnNamed, constantOf, NOWHERE, named, selectOver, unionAll } from './syntax';

/** A side's rows, and how many columns they have. */
export interface SideQuery {
  readonly query: Query;
  readonly width: number;
}

const placeNames = (count: number): string[] => Array.from({ length: count }, (_, index) => `c${index}`);

/** The widest tolerance of any column. */
export function widestTolerance(columns: readonly ComparedColumn[]): Tolerance {
  const widest = (part: keyof Tolerance): number =>
    columns.reduce((most, { tolerance }) => Math.max(most, tolerance?.[part] ?? 0), 0);
  return { relative: widest('relative'), absolute: widest('absolute') };
}

/** Each row of the result has a value for each column, then how many such rows A and B have, and then its position. */
export function surplusQuery(sides: Record<Side, SideQuery>, columns: readonly ComparedColumn[]): Query {
  const names = placeNames(columns.length);
  const namesWhere = (test: (column: ComparedColumn) => unknown): string[] => names.filter((_, i) => test(columns[i]));
  const groupBy = (keys: readonly string[]): string => (keys.length > 0 ? `group by ${keys}` : '');

  const both = unionAll([converted(sides.a, 'a', columns), converted(sides.b, 'b', columns)]);
  const counts = ['coalesce(sum(a), 0L)', 'coalesce(sum(b), 0L)'];
  const withCounts = [...names, 'a', 'b'];
  const paired = selectOver(both, `select ${[...names, ...counts]} ${groupBy(names)}`, withCounts);
  const blanked = selectOver(
    paired,
    `select ${[...names.map((name) => `if(a = b, null, ${name})`), 'a', 'b', 'a = b']}`,
    withCounts,
  );
  const surplus = selectOver(blanked, `select ${[...names, ...counts]} ${groupBy([...names, 'cancels'])}`, [
    ...withCounts,
    'cancels',
  ]);

  const inexact = namesWhere(({ tolerance }) => tolerance);
  const { relative, absolute } = widestTolerance(columns);
  const position = inexact.length > 0 ? `\`diff position\`(${relative}D, ${absolute}D, ${inexact})` : '0D';
  const order = [...namesWhere(({ isKey }) => isKey), ...namesWhere(({ isKey, tolerance }) => !isKey && !tolerance)];
  return selectOver(surplus, `select ${withCounts}, ${position} as place order by ${[...order, 'place']}`, withCounts);
}

/** A side's compared columns in their common types, and then a 1 in the column that counts its rows. */
function converted({ query, width }: SideQuery, side: Side, columns: readonly ComparedColumn[]): Query {
  const select = selectOver(query, side === 'a' ? 'select 1, 0' : 'select 0, 1', placeNames(width));
  const items = columns.map((column) => {
    const [own, other] = side === 'a' ? [column.a, column.b] : [column.b, column.a];
    const span = NOWHERE;
    const value = columnNamed(`c${own.index}`);
    const isAsWanted = sameType(own.type, column.type) && (sameType(own.type, other.type) || !holdsText(own.type));
    const args = [value, constantOf(null, other.type), constantOf(null, column.type)];
    const call: Expression = { kind: 'call', name: { name: named('diff value'), span }, args, distinct: false, span };
    return { expression: isAsWanted ? value : call, aliases: [], span };
  });
  return { ...select, items: [...items, ...select.items] };
}

/** Text keeps its type where it meets numbers or dates, but is respelt. */
const holdsText = (type: DataType): boolean => hasPart(type, isText);
