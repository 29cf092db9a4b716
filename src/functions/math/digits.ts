import { rescale } from '../../types/decimal';
import { exactOfDigits } from '../../types/exact';
import { type Exact, exact } from '../../types/values';

/** A number of any size, as `unscaled / 10^scale`. The scale is never negative. */
export interface Digits {
  readonly unscaled: Exact;
  readonly scale: number;
}

/** The fewest digits that identify a finite double: 0.1. */
export function shortestDigits(value: number): Digits {
  const [mantissa, exponent] = value.toExponential().split('e');
  const [whole, fraction = ''] = mantissa.split('.');
  const last = fraction.length - Number(exponent);
  const scale = Math.max(last, 0);
  return { unscaled: rescale(exactOfDigits(whole + fraction), last, scale), scale };
}

/** The exact value of a finite double: 0.1000000000000000055… */
export function binaryDigits(value: number): Digits {
  let whole = value;
  let scale = 0;
  for (; !Number.isInteger(whole); scale++) whole *= 2;
  return { unscaled: exact(BigInt(whole) * 5n ** BigInt(scale)), scale };
}
