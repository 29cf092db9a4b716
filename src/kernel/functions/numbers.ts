import { floatAt, intAt, longAt, setFloat, setInt, setLong } from '../arrays';
import { compareValues, FLOAT64, INT32, INT64, lowWord, widthOf } from '../layouts';

// The ways to round, numbered as in `../../vectors/decimal-steps.ts`.
const HALF_UP = 0;
const DOWN = 1;
const FLOOR = 2;

// The operations on two integers, numbered as in `../../functions/operators/vector-arithmetic.ts`.
const AND = 0;
const OR = 1;
const XOR = 2;
const QUOTIENT = 3;

/** The divisor is not zero. Like Java's, each step wraps around at the width of the layout. */
function applyToIntegers(operation: i32, layout: i32, a: i64, b: i64): i64 {
  if (operation <= XOR) return operation === AND ? a & b : operation === OR ? a | b : a ^ b;
  // The least integer divided by -1 would trap.
  if (operation === QUOTIENT) return b === -1 ? -a : a / b;
  const sum = (a % b) + b;
  return (layout === INT32 ? i64(i32(sum)) : sum) % b;
}

/** The bit operators, `div` and `pmod`, on 32 or 64 bits. A division by zero is flagged. */
export function combineIntegers(
  operation: i32,
  layout: i32,
  a: usize,
  b: usize,
  count: i32,
  out: usize,
  unsure: usize,
): void {
  for (let row = 0; row < count; row++) {
    const right = inline.always(lowWord(layout, b, row));
    if (operation >= QUOTIENT && right === 0) {
      store<u8>(unsure + row, 1);
      continue;
    }
    const result = inline.always(applyToIntegers(operation, layout, inline.always(lowWord(layout, a, row)), right));
    if (layout === INT32) setInt(out, row, i32(result));
    else setLong(out, row, result);
  }
}

/** Of each two values, the greater if `direction` is 1 and the lesser if it is -1. In a tie it is `a`. */
export function chooseExtremes(layout: i32, direction: i32, a: usize, b: usize, count: i32, out: usize): void {
  const width = widthOf(layout);
  for (let row = 0; row < count; row++) {
    const chosen = select<usize>(b, a, inline.always(compareValues(layout, b, row, a, row)) === direction);
    for (let at = row * width; at < (row + 1) * width; at += 4) store<i32>(out + at, load<i32>(chosen + at));
  }
}

/** Negates each number, or only the negative ones. Integers wrap around. */
export function changeSigns(layout: i32, values: usize, count: i32, isAbsolute: bool, out: usize): void {
  for (let row = 0; row < count; row++) {
    if (layout === FLOAT64) setFloat(out, row, isAbsolute ? abs(floatAt(values, row)) : -floatAt(values, row));
    else if (layout === INT32) setInt(out, row, isAbsolute ? abs(intAt(values, row)) : -intAt(values, row));
    else if (layout === INT64) setLong(out, row, isAbsolute ? abs(longAt(values, row)) : -longAt(values, row));
    else {
      const low = longAt(values, 2 * row);
      const high = longAt(values, 2 * row + 1);
      const invert = isAbsolute ? high >> 63 : -1;
      setLong(out, 2 * row, (low ^ invert) - invert);
      setLong(out, 2 * row + 1, (high ^ invert) - (low === 0 ? invert : 0));
    }
  }
}

/**
 * Hive rounds the digits that a double prints as. The point halfway to the next integer has at most 15 digits, so its
 * nearest double prints as just those, and a value's digits reach that point exactly when the value reaches that double.
 */
function roundHalfUp(value: f64, power: f64): f64 {
  const whole = floor(abs(value) * power);
  return whole < 1e13 ? copysign(whole + f64(abs(value) >= (whole + 0.5) / power), value) : f64.NaN;
}

/** Rounds doubles to 64-bit integers of up to 18 digits. `HALF_UP` first multiplies them by an exact power of ten. */
export function doublesToIntegers(
  values: usize,
  count: i32,
  rounding: i32,
  power: f64,
  out: usize,
  unsure: usize,
): void {
  for (let row = 0; row < count; row++) {
    const value = floatAt(values, row);
    let rounded: f64;
    if (rounding === HALF_UP) rounded = inline.always(roundHalfUp(value, power));
    else rounded = rounding === DOWN ? trunc(value) : rounding === FLOOR ? floor(value) : ceil(value);
    const fits = abs(rounded) < 1e18;
    setLong(out, row, fits ? i64(rounded) : 0);
    if (!fits) store<u8>(unsure + row, 1);
  }
}
