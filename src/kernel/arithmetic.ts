// Arithmetic on two columns of one layout. Integers wrap around, as Java's do.
// A division by zero gives no value, so its row is flagged in `unsure`, for the operator's plain definition to settle.
import { floatAt, intAt, longAt, setFloat, setInt, setLong } from './arrays';
import { FLOAT64, INT32 } from './layouts';

// The operators, numbered as in `../vectors/decimal-steps.ts`.
const ADD = 0;
const SUBTRACT = 1;
const MULTIPLY = 2;
const DIVIDE = 3;

function apply<T extends number>(operator: i32, a: T, b: T): T {
  if (operator === ADD) return (a + b) as T;
  if (operator === SUBTRACT) return (a - b) as T;
  if (operator === MULTIPLY) return (a * b) as T;
  return (operator === DIVIDE ? a / b : a % b) as T;
}

function combineLoop(operator: i32, layout: i32, a: usize, b: usize, count: i32, out: usize, unsure: usize): void {
  for (let row = 0; row < count; row++) {
    const isZero =
      layout === FLOAT64 ? floatAt(b, row) === 0 : layout === INT32 ? intAt(b, row) === 0 : longAt(b, row) === 0;
    if (operator >= DIVIDE && isZero) store<u8>(unsure + row, 1);
    else if (layout === FLOAT64)
      setFloat(out, row, inline.always(apply<f64>(operator, floatAt(a, row), floatAt(b, row))));
    else if (layout === INT32) setInt(out, row, inline.always(apply<i32>(operator, intAt(a, row), intAt(b, row))));
    else setLong(out, row, inline.always(apply<i64>(operator, longAt(a, row), longAt(b, row))));
  }
}

/** Only doubles are divided, and only integers give a remainder. */
export function combineNumbers(
  operator: i32,
  layout: i32,
  a: usize,
  b: usize,
  count: i32,
  out: usize,
  unsure: usize,
): void {
  if (operator === ADD) inline.always(combineLoop(ADD, layout, a, b, count, out, unsure));
  else if (operator === SUBTRACT) inline.always(combineLoop(SUBTRACT, layout, a, b, count, out, unsure));
  else if (operator === MULTIPLY) inline.always(combineLoop(MULTIPLY, layout, a, b, count, out, unsure));
  else combineLoop(operator, layout, a, b, count, out, unsure);
}
