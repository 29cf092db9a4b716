import { at, to, zeroed } from '../../core/addresses';
import { rowsFlagged } from '../../core/batch';
import { kernel } from '../../core/kernel';
import type { Allocator } from '../../core/memory';
import { Float64Vector, type Int32Vector, layoutOf, type TextVector, type Vector } from '../../core/vector';
import { type ComparisonOperator, conjuncts, disjuncts, type Expr } from '../expr';
import { fingerprint } from '../walk';

/** A condition on one vector that the kernel can test, with no code to generate and warm up. */
export interface SimpleTest {
  readonly operand: Expr;
  select(vector: Vector, allocator: Allocator): Int32Array | undefined;
}

/** A longer list is faster as a set. */
const MAX_NEEDLES = 16;

const MIRRORED: Partial<Record<ComparisonOperator, ComparisonOperator>> = {
  '<': '>',
  '<=': '>=',
  '>': '<',
  '>=': '<=',
};

export function simpleTest(condition: Expr): SimpleTest | undefined {
  return rangeTest(conjuncts(condition).map(rangeOf)) ?? textTest(disjuncts(condition).map(needlesOf));
}

function withConstant(term: Expr): { operand: Expr; operator: ComparisonOperator; value: unknown } | undefined {
  if (term.kind !== 'comparison') return undefined;
  const {
    operator,
    args: [a, b],
  } = term;
  if (b.kind === 'literal') return { operand: a, operator, value: b.value };
  return a.kind === 'literal' ? { operand: b, operator: MIRRORED[operator] ?? operator, value: a.value } : undefined;
}

function areOfOneOperand<T extends { readonly operand: Expr }>(parts: readonly (T | undefined)[]): parts is T[] {
  const [first] = parts;
  return first !== undefined && parts.every((part) => part && fingerprint(part.operand) === fingerprint(first.operand));
}

/** The bounds are inclusive. */
interface Range {
  readonly operand: Expr;
  readonly low: number;
  readonly high: number;
}

function rangeOf(term: Expr): Range | undefined {
  if (term.kind === 'call' && term.name === 'not') return { operand: term.args[0], low: 0, high: 0 };
  if (term.kind === 'call' || term.kind === 'column') return { operand: term, low: 1, high: 1 };
  const { operand, operator, value } = withConstant(term) ?? {};
  if (!operand || typeof value !== 'number' || !Number.isFinite(value) || operator === '<>') return undefined;
  const beside = (direction: number): number =>
    layoutOf(operand.type) === 'float64' ? nextDouble(value, direction) : value + direction;
  const low = operator === '>' ? beside(1) : operator === '<' || operator === '<=' ? Number.NEGATIVE_INFINITY : value;
  const high = operator === '<' ? beside(-1) : operator === '>' || operator === '>=' ? Number.POSITIVE_INFINITY : value;
  return { operand, low, high };
}

function nextDouble(value: number, direction: number): number {
  if (value === 0) return direction * Number.MIN_VALUE;
  const float = Float64Array.of(value);
  new BigInt64Array(float.buffer)[0] += BigInt(direction * Math.sign(value));
  return float[0];
}

function rangeTest(ranges: readonly (Range | undefined)[]): SimpleTest | undefined {
  if (!areOfOneOperand(ranges)) return undefined;
  const low = ranges.reduce((bound, range) => Math.max(bound, range.low), Number.NEGATIVE_INFINITY);
  const high = ranges.reduce((bound, range) => Math.min(bound, range.high), Number.POSITIVE_INFINITY);
  const [intLow, intHigh] = [Math.max(low, -(2 ** 31)), Math.min(high, 2 ** 31 - 1)];
  return {
    operand: ranges[0].operand,
    select(vector, allocator) {
      const rows = allocator.int32s(vector.length);
      const column = [at((vector as Int32Vector).values), at(vector.nulls), vector.length] as const;
      if (!(vector instanceof Float64Vector)) {
        return rows.subarray(0, intLow > intHigh ? 0 : kernel.selectIntRange(...column, intLow, intHigh, to(rows)));
      }
      if (vector.wide) return undefined;
      return rows.subarray(
        0,
        kernel.selectFloatRange(...column, low, Number.isFinite(high) ? high : Number.NaN, to(rows)),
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

function textTest(lists: readonly (Needles | undefined)[]): SimpleTest | undefined {
  if (!areOfOneOperand(lists)) return undefined;
  const values = lists.flatMap((list) => list.values);
  // The empty string is left to compiled code, since a NULL looks the same here.
  if (values.length > MAX_NEEDLES || !values.every((value) => typeof value === 'string' && value !== ''))
    return undefined;
  const needles = values.map((value) => Buffer.from(value as string));
  return {
    operand: lists[0].operand,
    select(vector, allocator) {
      const flags = zeroed(allocator.bytes(vector.length));
      for (const needle of needles) {
        kernel.flagEqualText(
          ...(vector as TextVector).addresses(),
          vector.length,
          at(needle),
          needle.length,
          to(flags),
        );
      }
      return rowsFlagged(flags, 1, allocator);
    },
  };
}
