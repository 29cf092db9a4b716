// Numbers as people write them, and the type that holds a column of them unchanged.

import { BIGINT, type DataType, DOUBLE, decimal, MAX_PRECISION } from '../../types';
import { exactOfDigits, rangeCheck } from '../../types/exact';

export type DecimalMark = '.' | ',';

export interface Numeral {
  /** In JavaScript's spelling. */
  readonly plain: string;
  readonly wholeDigits: number;
  readonly decimals: number;
  /** It has an exponent, or is NaN or infinite. */
  readonly floating: boolean;
  readonly grouped: boolean;
}

const numeralPattern = (point: string, thousands: string): RegExp =>
  new RegExp(
    `^([-−]?)(0|[1-9]\\d*|[1-9]\\d{0,2}([${thousands}'’ \u00a0\u202f])\\d{3}(?:\\3\\d{3})*|(?=[${point}]))` +
      `(?:[${point}](\\d+))?([eE][-+]?\\d{1,3})?$`,
  );
const NUMERALS = { '.': numeralPattern('.', ','), ',': numeralPattern(',', '.') };
/** `(1.50)` and `1.50-`. Without decimals, they are more likely labels. */
const ACCOUNTANTS_NEGATIVE = /^\((\d.{0,60}[.,]\d+)\)$|^(\d.{0,60}[.,]\d+)-$/;
const NOT_FINITE = /^(NaN|-?Infinity)$/;

/** Every decimal number of this many digits has a double to itself. */
const DOUBLE_DIGITS = 15;
/** The usual precision. It leaves Hive's rules room to add decimals to an average or a quotient. */
const USUAL_PRECISION = 18;
/** How many more digits than the sample's a later value may have without a second scan. */
const SPARE_DIGITS = 3;

/** Nothing for text that would not survive as a number: `007`, `+41`, the telephone number `123 456`, the code `12E3`. */
export function readNumeral(text: string, mark: DecimalMark): Numeral | undefined {
  if (NOT_FINITE.test(text)) return { plain: text, wholeDigits: 0, decimals: 0, floating: true, grouped: false };
  const match = NUMERALS[mark].exec(text.replace(ACCOUNTANTS_NEGATIVE, '-$1$2'));
  if (!match) return undefined;
  const [, sign, spelt, thousandsMark, fraction = '', exponent = ''] = match;
  const whole = thousandsMark ? spelt.replaceAll(thousandsMark, '') : spelt;
  if (fraction === '' && (thousandsMark === ' ' || (whole.length > 1 && /^.\d/.test(exponent)))) return undefined;
  return {
    plain: `${sign && '-'}${whole || '0'}${fraction && '.'}${fraction}${exponent}`,
    wholeDigits: whole.length,
    decimals: fraction.length,
    floating: exponent !== '',
    grouped: thousandsMark !== undefined,
  };
}

export function isBigint({ plain, wholeDigits, decimals, floating }: Numeral): boolean {
  return !floating && decimals === 0 && (wholeDigits < 19 || rangeCheck(BIGINT)(exactOfDigits(plain)) !== null);
}

const significantDigits = (text: string): string => text.replace(/[eE].*|\D/g, '').replace(/^0+|0+$/g, '');

/** Whether a double has all of the number's digits, as it does when a program printed them from one. */
export function isDouble({ plain, wholeDigits, decimals, floating }: Numeral): boolean {
  if (floating ? NOT_FINITE.test(plain) : wholeDigits + decimals <= DOUBLE_DIGITS) return true;
  const digits = significantDigits(plain);
  const value = Number(plain);
  if (digits === significantDigits(String(value))) return Number.isFinite(value);
  const mayBePrinted = floating ? digits.length <= 100 : decimals > 0 && digits.length <= 17;
  return mayBePrinted && digits !== '' && digits === significantDigits(value.toPrecision(digits.length));
}

/** With `keepZeros`, numbers that all have the same count of decimals are a DECIMAL, so that `1.50` stays `1.50`. */
export function numberType(numerals: readonly Numeral[], keepZeros: boolean): DataType | undefined {
  if (numerals.every(isBigint)) return BIGINT;
  if (numerals.every(({ plain }) => NOT_FINITE.test(plain))) return undefined;
  const scale = numerals.reduce((most, { decimals }) => Math.max(most, decimals), 0);
  const digits = numerals.reduce((most, { wholeDigits }) => Math.max(most, wholeDigits), 0) + scale;
  const exact =
    digits <= MAX_PRECISION && !numerals.some(({ floating }) => floating)
      ? decimal(digits + SPARE_DIGITS <= USUAL_PRECISION ? USUAL_PRECISION : MAX_PRECISION, scale)
      : undefined;
  if (exact && (keepZeros || scale === 0) && numerals.every(({ decimals }) => decimals === scale)) return exact;
  return numerals.every(isDouble) ? DOUBLE : exact;
}
