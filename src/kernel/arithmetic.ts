// Arithmetic on doubles, two at a time. For integers that doubles stand for, a result is exact if it is safe.
import { floatAt, intAt, setFloat } from './arrays';

const ADD = 0;
const SUBTRACT = 1;

function apply(operator: i32, a: v128, b: v128): v128 {
  if (operator === ADD) return f64x2.add(a, b);
  return operator === SUBTRACT ? f64x2.sub(a, b) : f64x2.mul(a, b);
}

/** `operator` is 0 to add, 1 to subtract and 2 to multiply. */
export function combineFloats(operator: i32, a: usize, b: usize, count: i32, out: usize): void {
  const pairs = usize(count & ~1) << 3;
  for (let at: usize = 0; at < pairs; at += 16) {
    v128.store(out + at, inline.always(apply(operator, v128.load(a + at), v128.load(b + at))));
  }
  if (count & 1) v128.store64_lane(out + pairs, apply(operator, v128.load(a + pairs), v128.load(b + pairs)), 0);
}

/** Multiplies by `factor`, and turns -0 into 0. Gives whether every result is a safe integer, which NaN is not. */
export function scaleIntegers(values: usize, factor: f64, count: i32, out: usize): bool {
  let areSafe = true;
  for (let i = 0; i < count; i++) {
    const value = floatAt(values, i) * factor + 0;
    setFloat(out, i, value);
    if (!(abs(value) <= f64.MAX_SAFE_INTEGER)) areSafe = false;
  }
  return areSafe;
}

export function divideFloats(values: usize, divisor: f64, count: i32, out: usize): void {
  for (let i = 0; i < count; i++) setFloat(out, i, floatAt(values, i) / divisor);
}

export function intsToFloats(ints: usize, count: i32, out: usize): void {
  for (let i = 0; i < count; i++) setFloat(out, i, f64(intAt(ints, i)));
}
