import { rescale } from '../types/decimal';
import { exactOfDigits } from '../types/exact';
import { type Exact, exact } from '../types/values';

const INTEGER_TEXT = /^(?=[+-]?\.?\d)([+-]?)0*(\d{0,19})(?:\.\d*)?$/;
const DOUBLE_TEXT = /^[+-]?(?:NaN|Infinity|((?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?)[dDfF]?)$/;

/** Hive drops any decimals, and allows neither spaces nor an exponent. */
export function parseInteger(text: string): Exact | null {
  const match = INTEGER_TEXT.exec(text);
  return match && exactOfDigits(`${match[1]}0${match[2]}`);
}

/** Java's `Double.parseDouble`, without its hexadecimal form. */
export function parseDouble(text: string): number | null {
  const trimmed = text.trim();
  return DOUBLE_TEXT.test(trimmed) ? Number.parseFloat(trimmed) : null;
}

/** Java's `Double.toString`: `10.0`, `1.0E7`. */
export function formatDouble(value: number): string {
  const size = Math.abs(value);
  if (size >= 1e-3 && size < 1e7) return Number.isInteger(value) ? `${value}.0` : String(value);
  if (value === 0) return Object.is(value, -0) ? '-0.0' : '0.0';
  if (!Number.isFinite(value)) return String(value);
  return isWideInteger(size, 53) ? formatWideInteger(value, 53) : formatScientific(value);
}

/** Java's `Float.toString`. */
export function formatFloat(value: number): string {
  return isWideInteger(Math.abs(value), 24) ? formatWideInteger(value, 24) : formatDouble(shortestFloat(value));
}

/** The double with the fewest digits that reads back as this float: 0.1 for 0.10000000149. */
export function shortestFloat(value: number): number {
  if (value === 0 || !Number.isFinite(value)) return value;
  for (let digits = Math.abs(value) < 1e-37 ? 2 : 6; ; digits++) {
    const candidate = Number(value.toPrecision(digits));
    if (Math.fround(candidate) === value) return candidate;
  }
}

function formatScientific(value: number): string {
  const [digits, exponent] = value.toExponential().split('e');
  return `${digits.includes('.') ? digits : `${digits}.0`}E${Number(exponent)}`;
}

function isWideInteger(size: number, significantBits: number): boolean {
  return size >= 2 ** significantBits && size < 2 ** 63;
}

/** Java prints whatever fits a `long` from that integer's digits, which can be more than are needed. */
function formatWideInteger(value: number, significantBits: number): string {
  const integer = BigInt(Math.abs(value));
  const noiseBits = integer.toString(2).length - significantBits - 2;
  const noiseDigits = Math.max(0, Math.floor(noiseBits * Math.log10(2)));
  const digits = String(rescale(exact(integer), noiseDigits, 0));
  const decimals = digits.slice(1).replace(/0+$/, '') || '0';
  return `${value < 0 ? '-' : ''}${digits[0]}.${decimals}E${digits.length - 1 + noiseDigits}`;
}
