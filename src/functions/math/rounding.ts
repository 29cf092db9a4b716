import { BIGINT, type DataType, type DecimalType, DOUBLE, decimal, INT, isInteger, MAX_PRECISION } from '../../types';
import { decimalToDouble, rescale, withinPrecision } from '../../types/decimal';
import { doubleToLong, type Rounding, wrapperFor } from '../../types/exact';
import type { Exact, Value } from '../../types/values';
import type { DoubleRounding } from '../../vectors/decimal-steps';
import type { ScalarBinding, ScalarFunction } from '../definition';
import { numericOperand, wholeDigits } from '../operators/numeric-types';
import { type CallSite, scalar } from '../signature';
import { binaryDigits, type Digits, shortestDigits } from './digits';
import { wholeKernel, withRoundKernel } from './kernels';

/** No double has a digit this far from the point, so rounding further out changes nothing more. */
const FARTHEST_PLACE = 1100;

const bounded = (places: number): number => Math.max(-FARTHEST_PLACE, Math.min(FARTHEST_PLACE, places));

/** Rounds to `places` decimals, and leaves the value at its scale. */
function roundExact(value: Exact, scale: number, places: number, rounding: Rounding): Exact {
  return places >= scale ? value : rescale(rescale(value, scale, bounded(places), rounding), bounded(places), scale);
}

function roundDigits({ unscaled, scale }: Digits, places: number, rounding: Rounding): number {
  return decimalToDouble(roundExact(unscaled, scale, places, rounding), scale);
}

/** Hive rounds the digits that a double prints as, so 1.005 goes up, but truncates its exact binary value. */
function roundDouble(value: number, places: number, rounding: Rounding): number {
  if (!Number.isFinite(value)) return value;
  if (places >= 0 && places <= 15) {
    const scaled = value * 10 ** places;
    const kept = rounding === 'down' ? Math.trunc(scaled) : Math.round(scaled);
    const dropped = Math.abs(scaled - kept);
    const isClearCut = rounding === 'down' ? dropped > 0.01 && dropped < 0.99 : dropped < 0.49;
    if (isClearCut && Math.abs(scaled) < 1e13) return decimalToDouble(kept + 0, places);
  }
  return roundDigits(rounding === 'down' ? binaryDigits(value) : shortestDigits(value), places, rounding);
}

function roundedType(type: DecimalType, places: number): DecimalType {
  const scale = Math.max(0, Math.min(places, MAX_PRECISION));
  const carry = places < type.scale ? 1 : 0;
  return decimal(Math.min(MAX_PRECISION, wholeDigits(type) + carry + scale), scale);
}

function decimalRounder(type: DecimalType, result: DecimalType, rounding: Rounding): ScalarBinding['call'] {
  return (value: Exact, places = 0) =>
    withinPrecision(
      rescale(roundExact(value, type.scale, places, rounding), type.scale, result.scale),
      result.precision,
    );
}

function rounder(type: DataType, rounding: Rounding): ScalarBinding['call'] {
  if (type.kind === 'double') return (value: number, places = 0) => roundDouble(value, places, rounding);
  if (type.kind === 'float') return (value: number, places = 0) => Math.fround(roundDouble(value, places, rounding));
  const wrap = wrapperFor(type);
  return (value: Exact, places = 0) => wrap(roundExact(value, 0, places, rounding));
}

/** Binds `f(number[, places])`. */
function bindPlaces(
  site: CallSite,
  rounding: Rounding,
  decimalResult: (type: DecimalType) => DecimalType,
): ScalarBinding {
  site.arity(1, 2);
  const type = numericOperand(site, 0);
  const parameters = [type];
  if (site.types.length === 2) {
    site.expect(1, isInteger, 'an integer');
    parameters.push(INT);
  }
  if (type.kind !== 'decimal') return { parameters, result: type, call: rounder(type, rounding) };
  const result = decimalResult(type);
  return { parameters, result, call: decimalRounder(type, result, rounding) };
}

function bindRound(site: CallSite, rounding: Rounding): ScalarBinding {
  return bindPlaces(site, rounding, (type) =>
    roundedType(type, site.types.length === 2 ? Number(site.constant(1)) : 0),
  );
}

/** Unlike `round`, it takes NULL places as none. */
export function bindNumberTrunc(site: CallSite): ScalarBinding {
  const binding = bindPlaces(site, 'down', () => decimal(MAX_PRECISION, 18));
  const truncate = binding.call as (value: Exact, places: number) => Value;
  const call = (value: Exact | null, places?: number | null): Value =>
    value === null ? null : truncate(value, places ?? 0);
  return { ...binding, acceptsNulls: true, call };
}

function bindWhole(site: CallSite, rounding: DoubleRounding, ofDouble: (value: number) => Exact): ScalarBinding {
  site.arity(1);
  const type = numericOperand(site, 0);
  if (type.kind !== 'decimal')
    return {
      parameters: [DOUBLE],
      result: BIGINT,
      call: ofDouble,
      vectorized: wholeKernel(rounding, BIGINT, ofDouble),
    };
  const result = decimal(Math.min(MAX_PRECISION, wholeDigits(type) + 1), 0);
  return { parameters: [type], result, call: (value: Exact) => rescale(value, type.scale, 0, rounding) };
}

export const roundingFunctions: readonly ScalarFunction[] = [
  scalar('round', {
    usage: 'round(x[, places])',
    doc: 'Rounds x to that many decimals, or to none; a half goes away from zero. Negative places round to tens, hundreds and so on. For a DECIMAL, places must be a constant.',
    examples: [
      ['round(2.5D)', '3.0'],
      ['round(1.005D, 2)', '1.01'],
      ['round(1250, -2)', '1300'],
    ],
    bind: (site) => withRoundKernel(site.args.length > 1 ? site.args[1].constant : 0, bindRound(site, 'half-up')),
  }),
  scalar('bround', {
    usage: 'bround(x[, places])',
    doc: "Like round, but a half goes to the even neighbour: bankers' rounding.",
    examples: [
      ['bround(2.5D)', '2.0'],
      ['bround(1.35, 1)', '1.4'],
    ],
    bind: (site) => bindRound(site, 'half-even'),
  }),
  scalar('floor', {
    usage: 'floor(x)',
    doc: 'The largest whole number that is not above x: a DECIMAL for a DECIMAL, and otherwise a BIGINT.',
    examples: [['floor(-1.5)', '-2']],
    bind: (site) => bindWhole(site, 'floor', (value) => doubleToLong(Math.floor(value))),
  }),
  scalar('ceil', {
    aliases: ['ceiling'],
    usage: 'ceil(x)',
    doc: 'The smallest whole number that is not below x: a DECIMAL for a DECIMAL, and otherwise a BIGINT.',
    examples: [['ceil(1.2)', '2']],
    bind: (site) => bindWhole(site, 'ceiling', (value) => doubleToLong(Math.ceil(value))),
  }),
];
