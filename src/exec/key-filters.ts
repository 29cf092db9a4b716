import type { Column, Expr } from '../expr/expr';
import { selectivity } from '../planner/estimate';
import type { JoinSide, MapJoin, Operator } from '../planner/physical';
import type { SharedTable } from './join/shared-table';

/** A join's held keys, on their way down its streamed side, to drop rows as early as they can. */
export interface KeyFilter {
  readonly table: SharedTable;
  readonly keys: readonly Column[];
  /** About what share of the rows it keeps. */
  readonly selectivity: number;
}

const USEFUL_SELECTIVITY = 0.5;

export function keyFilterOf({ pairing: { streamed }, streamedKeyCount }: MapJoin, table: SharedTable): KeyFilter[] {
  const share = table.rows / streamedKeyCount;
  const dropsUnmatched = streamed.unpairedRows === 'none' || streamed.unpairedRows === 'matched';
  return dropsUnmatched && streamed.keys.length > 0 && share < USEFUL_SELECTIVITY
    ? [{ table, keys: streamed.keys, selectivity: share }]
    : [];
}

function renamed(filter: KeyFilter, from: readonly Column[], to: readonly Expr[]): KeyFilter | undefined {
  const keys = filter.keys.map((key) => to[from.findIndex(({ id }) => id === key.id)]);
  return keys.every((key) => key?.kind === 'column') ? { ...filter, keys } : undefined;
}

/** The same filter for an operator's parent, if dropping rows there drops only rows that it would drop here. */
export function filterForParent(
  filter: KeyFilter,
  op: Operator,
  parent: Operator,
  parentIndex: number,
): KeyFilter | undefined {
  switch (op.kind) {
    case 'filter':
      // The query's own filter on a table is usually cheaper, so it goes first unless it keeps far more rows.
      return parent.kind === 'scan' && 4 * filter.selectivity > selectivity(op.condition) ? undefined : filter;
    case 'select':
      return renamed(filter, op.columns, op.exprs);
    case 'groupBy':
      return renamed(filter, op.columns, op.keys);
    case 'reduceSink':
      return parent.kind === 'groupBy' && parent.mode === 'hash' ? filter : undefined;
    case 'union':
      return renamed(filter, op.columns, parent.columns);
    case 'mapJoin': {
      const { held, streamed } = op.pairing;
      return parentIndex === 0 ? filterForSide(filter, streamed, held) : filterForSide(filter, held, streamed);
    }
    default:
      return undefined;
  }
}

/**
 * Moves a filter into one input of a join: onto that input's own columns or, failing that, from the other input's join
 * keys onto its own. An outer join must still give its unmatched rows, so nothing is moved that could make or drop one.
 */
function filterForSide(filter: KeyFilter, side: JoinSide, other: JoinSide): KeyFilter | undefined {
  const own = other.unpairedRows === 'none' ? renamed(filter, side.columns, side.columns) : undefined;
  return own ?? (side.unpairedRows === 'none' ? renamed(filter, other.keys, side.keys) : undefined);
}
