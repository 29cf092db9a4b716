import { combinedNulls } from '../../functions/kernels';
import type { Allocator } from '../../memory';
import { inputAddress, outputAddress, zeroed } from '../../memory/addresses';
import { kernel } from '../../memory/kernel';
import { Float64Vector, Int32Vector, layoutOf, type NullMask, TextVector, type Vector } from '../../vectors';
import { rowsFlagged } from '../../vectors/batch';
import { conjuncts, disjuncts, type Expr } from '../expr';
import { type Range, rangeOf, withConstant } from '../ranges';
import { fingerprint } from '../walk';

/** A condition on a vector or two that the kernel can test, with no code to generate and warm up. */
export interface SimpleTest {
  readonly operands: readonly Expr[];
  /** Gives nothing for a batch with wide values, which the kernel cannot see. */
  select(vectors: readonly Vector[], allocator: Allocator): Int32Array | undefined;
}

/** A longer list is faster as a set. */
const MAX_NEEDLES = 16;

export function simpleTest(condition: Expr): SimpleTest | undefined {
  return (
    rangeTest(conjuncts(condition).map(rangeOf)) ??
    listTest(disjuncts(condition).map(needlesOf)) ??
    comparisonTest(condition)
  );
}

function areOfOneOperand<T extends { readonly operand: Expr }>(parts: readonly (T | undefined)[]): parts is T[] {
  const [first] = parts;
  return first !== undefined && parts.every((part) => part && fingerprint(part.operand) === fingerprint(first.operand));
}

function rangeTest(ranges: readonly (Range | undefined)[]): SimpleTest | undefined {
  if (!areOfOneOperand(ranges)) return undefined;
  const low = ranges.reduce((bound, range) => Math.max(bound, range.low), Number.NEGATIVE_INFINITY);
  const high = ranges.reduce((bound, range) => Math.min(bound, range.high), Number.POSITIVE_INFINITY);
  const [intLow, intHigh] = [Math.max(low, -(2 ** 31)), Math.min(high, 2 ** 31 - 1)];
  return {
    operands: [ranges[0].operand],
    select([vector], allocator) {
      const rows = allocator.int32s(vector.length);
      const column = [inputAddress((vector as Int32Vector).values), inputAddress(vector.nulls), vector.length] as const;
      if (!(vector instanceof Float64Vector)) {
        return rows.subarray(
          0,
          intLow > intHigh ? 0 : kernel.selectIntRange(...column, intLow, intHigh, outputAddress(rows)),
        );
      }
      if (vector.wide) return undefined;
      return rows.subarray(
        0,
        kernel.selectFloatRange(...column, low, Number.isFinite(high) ? high : Number.NaN, outputAddress(rows)),
      );
    },
  };
}

interface Needles {
  readonly operand: Expr;
  readonly values: readonly unknown[];
}

function needlesOf(term: Expr): Needles | undefined {
  if (term.kind === 'in') return { operand: term.args[0], values: term.values };
  const { operand, operator, value } = withConstant(term) ?? {};
  return operand && operator === '=' ? { operand, values: [value] } : undefined;
}

function listTest(lists: readonly (Needles | undefined)[]): SimpleTest | undefined {
  if (!areOfOneOperand(lists)) return undefined;
  const values = lists.flatMap((list) => list.values);
  const needles = values.flatMap((value) =>
    typeof value === 'string' ? Buffer.from(value) : Number.isFinite(value) ? (value as number) : [],
  );
  if (needles.length < values.length || needles.length > MAX_NEEDLES) return undefined;
  return {
    operands: [lists[0].operand],
    select([vector], allocator) {
      const flags = zeroed(allocator.bytes(vector.length));
      for (const needle of needles) flagEqual(vector, needle, flags);
      return withoutNulls(rowsFlagged(flags, 1, allocator), vector.nulls, allocator);
    },
  };
}

function flagEqual(vector: Vector, needle: Buffer | number, flags: Uint8Array): void {
  const { length } = vector;
  if (typeof needle !== 'number') {
    kernel.flagEqualText(
      ...(vector as TextVector).addresses(),
      length,
      inputAddress(needle),
      needle.length,
      outputAddress(flags),
    );
  } else if (vector instanceof Int32Vector)
    kernel.flagEqualInts(inputAddress(vector.values), length, needle, outputAddress(flags));
  else kernel.flagEqualFloats(inputAddress((vector as Float64Vector).values), length, needle, outputAddress(flags));
}

function withoutNulls(rows: Int32Array, nulls: NullMask, allocator: Allocator): Int32Array {
  return nulls ? rowsFlagged(nulls, 0, allocator, rows) : rows;
}

/** The outcomes that each operator accepts: 1 for less, 2 for equal and 4 for greater. */
const OUTCOMES = { '<': 1, '=': 2, '<=': 3, '>': 4, '<>': 5, '>=': 6 } as const;

function comparisonTest(term: Expr): SimpleTest | undefined {
  if (term.kind !== 'comparison' || term.operator === '<=>' || layoutOf(term.args[0].type) === 'object')
    return undefined;
  const outcomes = OUTCOMES[term.operator];
  return {
    operands: term.args,
    select(vectors, allocator) {
      if (vectors.some((vector) => vector instanceof Float64Vector && vector.wide)) return undefined;
      const rows = allocator.int32s(vectors[0].length);
      const count = selectCompared(vectors, outcomes, rows);
      return withoutNulls(rows.subarray(0, count), combinedNulls(vectors, allocator), allocator);
    },
  };
}

function selectCompared([a, b]: readonly Vector[], outcomes: number, rows: Int32Array): number {
  const rest = [rows.length, outcomes, outputAddress(rows)] as const;
  if (a instanceof TextVector)
    return kernel.selectComparedText(...a.addresses(), ...(b as TextVector).addresses(), ...rest);
  const select = a instanceof Int32Vector ? kernel.selectComparedInts : kernel.selectComparedFloats;
  return select(
    inputAddress((a as Int32Vector | Float64Vector).values),
    inputAddress((b as Int32Vector | Float64Vector).values),
    ...rest,
  );
}
