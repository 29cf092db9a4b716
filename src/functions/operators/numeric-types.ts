import {
  type DataType,
  type DecimalType,
  DOUBLE,
  decimal,
  isInteger,
  isNumeric,
  isText,
  MAX_PRECISION,
} from '../../types';
import { asDecimal, commonType } from '../../types/coercion';
import type { Argument } from '../definition';
import type { CallSite } from '../signature';

/** When a result would have too many digits, Hive gives up decimals, but keeps this many. */
const KEPT_SCALE = 6;

export type DecimalRule = (a: DecimalType, b: DecimalType) => DecimalType;

/** The type in which an argument takes part in arithmetic: text and a bare NULL count as DOUBLE. */
export function numericOperand(site: CallSite, index: number): DataType {
  const type = site.expect(index, (given) => isNumeric(given) || isText(given), 'a number');
  return isNumeric(type) ? type : DOUBLE;
}

export function widerOperand(site: CallSite): DataType {
  site.arity(2);
  return commonType(numericOperand(site, 0), numericOperand(site, 1)) ?? DOUBLE;
}

/** An integer constant has only the digits that it is written with. */
export function decimalOperand({ type, constant }: Argument): DecimalType {
  if (!isInteger(type) || constant === undefined || constant === null) return asDecimal(type);
  return decimal(String(constant).replace('-', '').length, 0);
}

export const wholeDigits = ({ precision, scale }: DecimalType): number => precision - scale;

function bounded(whole: number, scale: number): DecimalType {
  if (whole + scale <= MAX_PRECISION) return decimal(whole + scale, scale);
  return decimal(MAX_PRECISION, Math.max(MAX_PRECISION - whole, Math.min(scale, KEPT_SCALE)));
}

export const sumType: DecimalRule = (a, b) =>
  bounded(Math.max(wholeDigits(a), wholeDigits(b)) + 1, Math.max(a.scale, b.scale));

export const productType: DecimalRule = (a, b) => bounded(wholeDigits(a) + wholeDigits(b) + 1, a.scale + b.scale);

export const quotientType: DecimalRule = (a, b) =>
  bounded(wholeDigits(a) + b.scale, Math.max(KEPT_SCALE, a.scale + b.precision + 1));

export const remainderType: DecimalRule = (a, b) =>
  bounded(Math.min(wholeDigits(a), wholeDigits(b)), Math.max(a.scale, b.scale));

export const positiveRemainderType: DecimalRule = (a, b) => {
  const scale = Math.max(a.scale, b.scale);
  return decimal(Math.min(MAX_PRECISION, Math.max(wholeDigits(a), wholeDigits(b)) + scale), scale);
};
