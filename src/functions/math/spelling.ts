import { HiveletError } from '../../errors';
import { BIGINT, DOUBLE, INT, isFloating, isInteger, isNumeric, isText, STRING } from '../../types';
import { asDecimal } from '../../types/coercion';
import type { Exact } from '../../types/values';
import type { ScalarBinding, ScalarFunction } from '../definition';
import { rememberLast } from '../remember';
import { type CallSite, scalar, sig } from '../signature';
import { binaryDigits, shortestDigits } from './digits';
import { formatMagnitude, MAX_DECIMALS, multiplied, type NumberPattern, parseNumberPattern } from './number-pattern';

const ALL_ONES = 2n ** 64n - 1n;

const isRadix = (base: number): boolean => base >= 2 && base <= 36;

/** Reads digits up to the first that the base lacks. Too many give the largest unsigned 64-bit number. */
function readUnsigned(digits: string, base: number): bigint {
  let value = 0n;
  for (const character of digits) {
    const digit = Number.parseInt(character, base);
    if (Number.isNaN(digit)) break;
    value = value * BigInt(base) + BigInt(digit);
    if (value > ALL_ONES) return ALL_ONES;
  }
  return value;
}

function convertBase(text: string, from: number, to: number): string | null {
  if (text === '' || !isRadix(from) || !isRadix(Math.abs(to))) return null;
  const minus = text.startsWith('-');
  const value = BigInt.asIntN(64, readUnsigned(text.slice(Number(minus)), from));
  const spell = (bits: bigint): string => BigInt.asUintN(64, bits).toString(Math.abs(to)).toUpperCase();
  if (to < 0) return `${minus || value < 0n ? '-' : ''}${spell(value < 0n ? -value : value)}`;
  if (!minus) return spell(value);
  return spell(value < 0n ? ALL_ONES : -value);
}

function patternFor(format: string | number): NumberPattern {
  if (typeof format === 'string') return parseNumberPattern(format);
  if (format < 0) throw new HiveletError('data', `format_number cannot print ${format} decimals`);
  return parseNumberPattern(format === 0 ? '#,##0' : `#,##0.${'0'.repeat(Math.min(format, MAX_DECIMALS))}`);
}

function signed(magnitude: string, isNegative: boolean, { positive, negative }: NumberPattern): string {
  const [prefix, suffix] = isNegative ? negative : positive;
  return prefix + magnitude + suffix;
}

/** A double shows its shortest digits, but where those must be cut its exact value decides: 2.675 is below the half. */
function formatDouble(given: number, pattern: NumberPattern): string {
  const value = given * pattern.multiplier;
  if (Number.isNaN(value)) return 'NaN';
  if (!Number.isFinite(value)) return signed('∞', value < 0, pattern);
  const shortest = shortestDigits(value);
  const digits = shortest.scale > pattern.maxDecimals ? binaryDigits(value) : shortest;
  return signed(formatMagnitude(digits, pattern), value < 0 || Object.is(value, -0), pattern);
}

function bindFormatNumber(site: CallSite): ScalarBinding {
  site.arity(2);
  const type = site.expect(0, isNumeric, 'a number');
  const format = site.expect(1, (given) => isInteger(given) || isText(given), 'a count of decimals or a pattern');
  const pattern = rememberLast(patternFor);
  const { scale } = asDecimal(type);
  const formatExact = (unscaled: Exact, chosen: NumberPattern): string =>
    signed(formatMagnitude(multiplied({ unscaled, scale }, chosen), chosen), unscaled < 0, chosen);
  const print = isFloating(type) ? formatDouble : formatExact;
  return {
    parameters: [isFloating(type) ? DOUBLE : type, isText(format) ? STRING : INT],
    result: STRING,
    call: (value: number, given: string | number) => print(value, pattern(given)),
  };
}

export const spellingFunctions: readonly ScalarFunction[] = [
  scalar('bin', {
    usage: 'bin(n)',
    doc: "The integer in binary. A negative one has all 64 bits of its two's complement.",
    examples: [['bin(13)', '1101']],
    signatures: [sig([BIGINT], STRING, (value: Exact) => BigInt.asUintN(64, BigInt(value)).toString(2))],
  }),
  scalar('conv', {
    usage: 'conv(digits, from_base, to_base)',
    doc: 'Rewrites a 64-bit integer in another base, from 2 to 36. It is unsigned unless to_base is negative.',
    examples: [
      ["conv('ff', 16, 10)", '255'],
      ["conv('ffffffffffffffff', 16, -10)", '-1'],
    ],
    signatures: [sig([STRING, INT, INT], STRING, convertBase)],
  }),
  scalar('format_number', {
    usage: 'format_number(x, decimals | pattern)',
    doc: "Prints x with thousands marks and that many decimals, or by a pattern of Java's DecimalFormat. Halves round to even.",
    examples: [
      ['format_number(1234567.891, 2)', '1,234,567.89'],
      ["format_number(0.256, '#.#%')", '25.6%'],
    ],
    bind: bindFormatNumber,
  }),
];
