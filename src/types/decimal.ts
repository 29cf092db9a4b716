import { type DecimalType, MAX_PRECISION } from '.';
import { absExact, divideExact, exactOfDigits, multiplyExact, type Rounding } from './exact';
import { type Exact, exact } from './values';

// A DECIMAL is an unscaled integer, so its arithmetic is that of './exact' and the scaling here.

/** The powers of ten that a double holds exactly. */
const DOUBLE_POWERS = [
  1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20,
  1e21, 1e22,
];
const SAFE_DIGITS = 15;
const widePowers: Exact[] = [];

export function powerOfTen(exponent: number): Exact {
  if (exponent <= SAFE_DIGITS) return DOUBLE_POWERS[exponent];
  widePowers[exponent] ??= exact(10n ** BigInt(exponent));
  return widePowers[exponent];
}

/** The same number with `to` decimals instead of `from`. Either may be negative. */
export function rescale(value: Exact, from: number, to: number, rounding: Rounding = 'half-up'): Exact {
  if (to === from) return value;
  if (to > from) return multiplyExact(value, powerOfTen(to - from));
  return divideExact(value, powerOfTen(from - to), rounding);
}

/** The value, or NULL if it has more digits than `precision`. */
export function withinPrecision(value: Exact, precision: number): Exact | null {
  if (typeof value === 'number' && precision > SAFE_DIGITS) return value;
  return absExact(value) < powerOfTen(precision) ? value : null;
}

/** An unscaled value of the given scale as a value of `type`: rounded half up, and NULL if it is too large. */
export function fitDecimal(value: Exact, scale: number, type: DecimalType): Exact | null {
  return withinPrecision(rescale(value, scale, type.scale), type.precision);
}

const DECIMAL_TEXT = /^ *([+-]?)(?=\.?\d)(\d*)(?:\.(\d*))?(?:[eE]([+-]?\d+))? *$/;

/** Reads plain or scientific notation, rounding half up. NULL if it is no number, or too large for the type. */
export function parseDecimal(text: string, type: DecimalType): Exact | null {
  const match = DECIMAL_TEXT.exec(text);
  if (!match) return null;
  const [, sign, whole, fraction = '', exponent = '0'] = match;
  const digits = (whole + fraction).replace(/^0+/, '');
  const kept = digits.length - fraction.length + Number(exponent) + type.scale;
  if (digits === '' || kept < 0) return 0;
  if (kept > MAX_PRECISION) return null;
  // Rounding half up looks at one digit more than it keeps.
  return fitDecimal(exactOfDigits(sign + digits.slice(0, kept + 1).padEnd(kept + 1, '0')), type.scale + 1, type);
}

/** With all its decimals: 150 at scale 2 is `1.50`. */
export function formatDecimal(value: Exact, scale: number): string {
  if (scale === 0) return String(value);
  const digits = String(absExact(value)).padStart(scale + 1, '0');
  return `${value < 0 ? '-' : ''}${digits.slice(0, -scale)}.${digits.slice(-scale)}`;
}

/** Without the zeros that end its decimals: 150 at scale 2 is `1.5`. */
export function formatDecimalTrimmed(value: Exact, scale: number): string {
  return scale === 0 ? String(value) : formatDecimal(value, scale).replace(/\.?0*$/, '');
}

/** The nearest double. */
export function decimalToDouble(value: Exact, scale: number): number {
  if (typeof value === 'number' && scale < DOUBLE_POWERS.length) return value / DOUBLE_POWERS[scale];
  return Number(`${value}e${-scale}`);
}

/** Converts the double's shortest digits, not its binary value: 1.005 rounds to 1.01. */
export function doubleToDecimal(value: number, type: DecimalType): Exact | null {
  const scaled = Math.abs(value) * DOUBLE_POWERS[type.scale];
  const nearest = Math.round(scaled);
  // Only near a tie can the error of the multiplication decide which way it rounds.
  if (scaled < 1e13 && Math.abs(scaled - nearest) < 0.49) {
    return withinPrecision(value < 0 ? 0 - nearest : nearest, type.precision);
  }
  return parseDecimal(String(value), type);
}
