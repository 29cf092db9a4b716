import { formatDecimal, rescale } from '../../types/decimal';
import { exactOfDigits } from '../../types/exact';

// Java rounds the shortest digits of a double half up, so 1.005 gives 1.01 where `toFixed` gives 1.00.

function shortest(magnitude: number): { digits: string; exponent: number } {
  const [mantissa, exponent] = magnitude.toExponential().split('e');
  return { digits: mantissa.replace('.', ''), exponent: Number(exponent) };
}

function significant(magnitude: number, count: number): { digits: string; exponent: number } {
  const { digits, exponent } = shortest(magnitude);
  if (count >= digits.length) return { digits: digits.padEnd(count, '0'), exponent };
  const rounded = String(rescale(exactOfDigits(digits), digits.length, count));
  return { digits: rounded.slice(0, count), exponent: exponent + rounded.length - count };
}

export function fixed(magnitude: number, decimals = 6): string {
  const { digits, exponent } = shortest(magnitude);
  const scale = digits.length - 1 - exponent;
  const kept = Math.min(decimals, Math.max(scale, 1));
  return formatDecimal(rescale(exactOfDigits(digits), scale, kept), kept) + '0'.repeat(decimals - kept);
}

export function scientific(magnitude: number, decimals = 6): string {
  const { digits, exponent } = significant(magnitude, decimals + 1);
  const power = `${exponent < 0 ? '-' : '+'}${String(Math.abs(exponent)).padStart(2, '0')}`;
  return `${digits[0]}${decimals > 0 ? '.' : ''}${digits.slice(1)}e${power}`;
}

export function general(magnitude: number, precision = 6): string {
  const count = Math.max(precision, 1);
  const { exponent } = significant(magnitude, count);
  return exponent < -4 || exponent >= count ? scientific(magnitude, count - 1) : fixed(magnitude, count - 1 - exponent);
}

export function hexadecimal(magnitude: number, decimals?: number): string {
  const bits = magnitude.toString(2);
  const first = bits.indexOf('1');
  const point = `${bits}.`.indexOf('.');
  const exponent = first < 0 ? 0 : point - first - Number(first < point);
  const mantissa = magnitude / 2 ** exponent;
  const places = decimals === undefined ? undefined : Math.max(decimals, 1);
  const unit = 2 ** 52 / 16 ** Math.min(places ?? 13, 13);
  // Adding a large number and taking it off again rounds half to even, as Java does here.
  const rounded = places === undefined || places >= 13 ? mantissa : mantissa + unit - unit;
  const carry = Number(rounded === 2);
  const [whole, fraction = '0'] = (rounded / 2 ** carry).toString(16).split('.');
  return `${whole}.${fraction.padEnd(places ?? 1, '0')}p${exponent + carry}`;
}
