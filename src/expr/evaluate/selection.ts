// A filter wants a list of rows, not a column of truth values, and has no need to tell FALSE from NULL.
import type { Allocator } from '../../memory';
import { inputAddress, outputAddress, zeroed } from '../../memory/addresses';
import { kernel } from '../../memory/kernel';
import { type FixedVector, Float64Vector, gatherInt32s, Int32Vector, layoutOf, type Vector } from '../../vectors';
import { type Batch, rowRange, rowsFlagged } from '../../vectors/batch';
import { EntryFilter } from '../../vectors/combinations';
import { flatten } from '../../vectors/encoded';
import { setFlags } from '../../vectors/kernels';
import { conjuncts, disjuncts, type Expr } from '../expr';
import { type Range, rangeOf } from '../ranges';
import { isVolatile } from '../rebind';
import { fingerprint } from '../walk';
import { type ColumnScope, onChosenRows, type Selector, toVector } from './node';

/** Gives those of `rows` for which a condition is TRUE. */
export type Narrower = (batch: Batch, rows: Int32Array, allocator: Allocator) => Int32Array;

export function selectorOf(condition: Expr, scope: ColumnScope): Selector {
  if (condition.kind === 'or') return anyOf(disjuncts(condition).map((term) => narrowerOf(term, scope)));
  const [first = rangeFor(condition), ...others] = mergedRanges(conjuncts(condition).map(rangeFor));
  const select = rangeSelector(first, scope);
  const narrowers = others.map((range) => narrowing(range.operand, scope, (inner) => rangeSelector(range, inner)));
  return (batch, allocator) =>
    narrowers.reduce((rows, narrow) => narrow(batch, rows, allocator), select(batch, allocator));
}

export function narrowerOf(condition: Expr, scope: ColumnScope): Narrower {
  return narrowing(condition, scope, (inner) => selectorOf(condition, inner));
}

function narrowing(reads: Expr, scope: ColumnScope, prepare: (scope: ColumnScope) => Selector): Narrower {
  const select = onChosenRows(reads, scope, prepare);
  return (batch, rows, allocator) => {
    if (rows.length === 0) return rows;
    const kept = select(batch, rows, allocator);
    return rows.length === batch.length ? kept : gatherInt32s(rows, kept, allocator);
  };
}

/** Each term sees only the rows that no earlier one has accepted. */
function anyOf(terms: readonly Narrower[]): Selector {
  return (batch, allocator) => {
    const accepted = zeroed(allocator.bytes(batch.length));
    let open = rowRange(0, batch.length, allocator);
    for (const narrow of terms) {
      const rows = narrow(batch, open, allocator);
      setFlags(accepted, rows);
      if (rows.length > 0) open = rowsFlagged(accepted, 0, allocator, open);
    }
    return rowsFlagged(accepted, 1, allocator);
  };
}

/** Any term is a range: if not of its operand, then of its own value, from TRUE to TRUE. */
function rangeFor(term: Expr): Range {
  const range = rangeOf(term);
  return range && layoutOf(range.operand.type) !== 'int128' ? range : { operand: term, low: 1, high: 1 };
}

/** Neighbouring ranges of one operand, as BETWEEN makes them, are tested in one pass. */
function mergedRanges(ranges: readonly Range[]): Range[] {
  const merged: Range[] = [];
  for (const { operand, low, high } of ranges) {
    const last = merged.at(-1);
    if (last && fingerprint(last.operand) === fingerprint(operand) && !isVolatile(operand)) {
      merged[merged.length - 1] = { operand, low: Math.max(low, last.low), high: Math.min(high, last.high) };
    } else merged.push({ operand, low, high });
  }
  return merged;
}

function rangeSelector({ operand, low, high }: Range, scope: ColumnScope): Selector {
  if (operand.kind === 'or' && low === 1 && high === 1) return selectorOf(operand, scope);
  const node = scope.node(operand);
  const inRange = (vector: Vector, allocator: Allocator): Int32Array => {
    const rows = allocator.int32s(vector.length);
    return rows.subarray(0, selectRange(vector as FixedVector, low, high, rows));
  };
  const arena = scope.arena();
  const byEntries = arena && new EntryFilter(arena, inRange);
  return (batch, allocator) => {
    const values = toVector(node(batch, allocator), operand.type, batch.length, allocator);
    return byEntries?.select(values, allocator) ?? inRange(flatten(values), allocator);
  };
}

function selectRange(vector: FixedVector, low: number, high: number, rows: Int32Array): number {
  const column = [inputAddress(vector.words), inputAddress(vector.nulls), vector.length] as const;
  if (vector instanceof Float64Vector) {
    return kernel.selectFloatRange(...column, low, Number.isFinite(high) ? high : Number.NaN, outputAddress(rows));
  }
  if (!(vector instanceof Int32Vector))
    return low > high ? 0 : kernel.selectLongRange(...column, low, high, outputAddress(rows));
  const [least, most] = [Math.max(low, -(2 ** 31)), Math.min(high, 2 ** 31 - 1)];
  return least > most ? 0 : kernel.selectIntRange(...column, least, most, outputAddress(rows));
}
