import type { DataType } from '.';
import { type Exact, exact } from './values';

// Arithmetic on integers of any size. Each function tries doubles first, which are exact up to 2^53.
// Adding 0 turns -0 into 0, so that every integer keeps its one form.

const MAX_SAFE = Number.MAX_SAFE_INTEGER;

export type Rounding = 'half-up' | 'half-even' | 'down' | 'floor' | 'ceiling';

export function addExact(a: Exact, b: Exact): Exact {
  if (typeof a === 'number' && typeof b === 'number' && Math.abs(a + b) <= MAX_SAFE) return a + b;
  return exact(BigInt(a) + BigInt(b));
}

export function subtractExact(a: Exact, b: Exact): Exact {
  if (typeof a === 'number' && typeof b === 'number' && Math.abs(a - b) <= MAX_SAFE) return a - b;
  return exact(BigInt(a) - BigInt(b));
}

export function multiplyExact(a: Exact, b: Exact): Exact {
  if (typeof a === 'number' && typeof b === 'number' && Math.abs(a * b) <= MAX_SAFE) return a * b + 0;
  return exact(BigInt(a) * BigInt(b));
}

export function negateExact(value: Exact): Exact {
  return typeof value === 'number' ? 0 - value : -value;
}

export function absExact(value: Exact): Exact {
  return value < 0 ? -value : value;
}

/** Has the sign of the dividend. The divisor must not be zero. */
export function remainderExact(a: Exact, b: Exact): Exact {
  if (typeof a === 'number' && typeof b === 'number') return a - Math.trunc(a / b) * b + 0;
  return exact(BigInt(a) % BigInt(b));
}

/** The divisor must not be zero. */
export function divideExact(a: Exact, b: Exact, rounding: Rounding): Exact {
  if (rounding === 'half-up' && (typeof a === 'bigint' || typeof b === 'bigint'))
    return divideHalfUp(BigInt(a), BigInt(b));
  const quotient =
    typeof a === 'number' && typeof b === 'number' ? Math.trunc(a / b) + 0 : exact(BigInt(a) / BigInt(b));
  if (rounding === 'down') return quotient;
  const remainder = remainderExact(a, b);
  if (remainder === 0) return quotient;
  const sign = a < 0 === b < 0 ? 1 : -1;
  if (rounding === 'floor') return addExact(quotient, Math.min(sign, 0));
  if (rounding === 'ceiling') return addExact(quotient, Math.max(sign, 0));
  const twice = multiplyExact(absExact(remainder), 2);
  const whole = absExact(b);
  const away = twice === whole ? rounding === 'half-up' || remainderExact(quotient, 2) !== 0 : twice > whole;
  return away ? addExact(quotient, sign) : quotient;
}

/** SQL's own rounding, in one division: each step on a `bigint` allocates. */
function divideHalfUp(a: bigint, b: bigint): Exact {
  const half = b / 2n;
  return exact((a < 0n === b < 0n ? a + half : a - half) / b);
}

/** The low 64 bits, as Java's `long` keeps them. */
export function wrapLong(value: Exact): Exact {
  return typeof value === 'number' ? value : exact(BigInt.asIntN(64, value));
}

/** The low 32 bits, as Java's `int` keeps them. */
export function wrapInt(value: Exact): number {
  return typeof value === 'number' ? value | 0 : Number(BigInt.asIntN(32, value));
}

/** Java's `(int) value`: it truncates, stops at the ends of the range, and makes NaN zero. */
export function doubleToInt(value: number): number {
  return Math.max(-0x8000_0000, Math.min(0x7fff_ffff, value)) | 0;
}

/** Java's `(long) value`. */
export function doubleToLong(value: number): Exact {
  if (Math.abs(value) <= MAX_SAFE) return Math.trunc(value) + 0;
  if (Number.isNaN(value)) return 0;
  return value >= 2 ** 63 ? 2n ** 63n - 1n : BigInt(Math.max(value, -(2 ** 63)));
}

/** Reads an optional sign and digits. */
export function exactOfDigits(digits: string): Exact {
  return digits.length < 16 ? Number(digits) + 0 : exact(BigInt(digits));
}

/** The width of an integer type. */
export function bitsOf({ kind }: DataType): number {
  if (kind === 'tinyint') return 8;
  if (kind === 'smallint') return 16;
  return kind === 'int' ? 32 : 64;
}

/** Gives back an integer that the type can hold, and NULL for any other. */
export function rangeCheck(type: DataType): (value: Exact) => Exact | null {
  const limit = 2 ** (bitsOf(type) - 1);
  return (value) => (value >= -limit && value < limit ? value : null);
}

/** Keeps as many low bits as the integer type has. */
export function wrapperFor(type: DataType): (value: Exact) => Exact {
  if (type.kind === 'bigint') return wrapLong;
  const spare = 32 - bitsOf(type);
  return (value) => (wrapInt(value) << spare) >> spare;
}
