import { HiveletError } from '../../errors';
import { padded } from '../../time/text';
import { rescale } from '../../types/decimal';
import { absExact, multiplyExact } from '../../types/exact';
import type { Digits } from './digits';

// Java's DecimalFormat patterns, such as `#,##0.00;(#)`, in its US English locale.

/** The most decimals that Java prints of a double. */
export const MAX_DECIMALS = 340;

export interface NumberPattern {
  /** The text before and after a positive number, and a negative one. */
  readonly positive: readonly [string, string];
  readonly negative: readonly [string, string];
  readonly multiplier: number;
  readonly groupSize: number;
  readonly minWhole: number;
  readonly maxWhole: number;
  readonly minDecimals: number;
  readonly maxDecimals: number;
  readonly alwaysPoint: boolean;
  /** 0 for plain notation. */
  readonly exponentDigits: number;
}

const AFFIX = "((?:'[^']*'|[^#0,.;'])*)";
const SUBPATTERN = `${AFFIX}([#,]*(?:0[0,]*)?)(?:\\.(0*#*))?(?:E(0+))?${AFFIX}`;

const unquoted = (affix: string): string =>
  affix.replace(/'([^']*)'|¤¤?/g, (text, quoted?: string) =>
    quoted === undefined ? ['$', 'USD'][text.length - 1] : quoted || "'",
  );

export function parseNumberPattern(pattern: string): NumberPattern {
  const match = new RegExp(`^${SUBPATTERN}(?:;${SUBPATTERN})?$`).exec(pattern || `#,##0.${'#'.repeat(MAX_DECIMALS)}`);
  if (!match || match[2].endsWith(',')) {
    throw new HiveletError('semantic', `'${pattern}' is not a number pattern`, {
      hint: "patterns are Java's, such as #,##0.00",
    });
  }
  const [, before, whole, decimals, exponent = '', after, negativeBefore = '', , , , negativeAfter = ''] = match;
  const zeros = (digits = ''): number => digits.replace(/[^0]/g, '').length;
  // Java reads `#.##` as `0.##`, and `.##` as `.0#`.
  const impliedZero = decimals !== undefined && zeros(whole + decimals) === 0 ? 1 : 0;
  const symbols = (before + after).replace(/'[^']*'/g, '');
  const [prefix, suffix] = [before, after].map(unquoted);
  const hasNegative = negativeBefore + negativeAfter !== '' && (negativeBefore !== before || negativeAfter !== after);
  return {
    positive: [prefix, suffix],
    negative: hasNegative ? [unquoted(negativeBefore), unquoted(negativeAfter)] : [`-${prefix}`, suffix],
    multiplier: symbols.includes('%') ? 100 : 1000 ** Number(symbols.includes('‰')),
    groupSize: whole.includes(',') ? whole.length - whole.lastIndexOf(',') - 1 : 0,
    minWhole: whole === '' ? 0 : zeros(whole) + impliedZero,
    maxWhole: whole.replaceAll(',', '').length,
    minDecimals: whole === '' ? zeros(decimals) + impliedZero : zeros(decimals),
    maxDecimals: decimals?.length ?? 0,
    alwaysPoint: decimals === '' || (decimals !== undefined && whole === ''),
    exponentDigits: exponent.length,
  };
}

/** Prints the size of a number, without sign or affixes. Halves round to even. */
export function formatMagnitude({ unscaled, scale }: Digits, pattern: NumberPattern): string {
  const size = { unscaled: absExact(unscaled), scale };
  return pattern.exponentDigits > 0 ? formatScientific(size, pattern) : formatPlain(size, pattern);
}

export function multiplied({ unscaled, scale }: Digits, { multiplier }: NumberPattern): Digits {
  return { unscaled: multiplyExact(unscaled, multiplier), scale };
}

function formatPlain({ unscaled, scale }: Digits, pattern: NumberPattern): string {
  const { groupSize, minWhole, minDecimals, maxDecimals } = pattern;
  const kept = Math.min(scale, maxDecimals);
  const digits = String(rescale(unscaled, scale, kept, 'half-even')).padStart(kept, '0');
  const point = digits.length - kept;
  const decimals = digits.slice(point).replace(/0+$/, '').padEnd(minDecimals, '0');
  const whole = digits
    .slice(0, point)
    .replace(/^0/, '')
    .padStart(decimals === '' ? Math.max(minWhole, 1) : minWhole, '0');
  return grouped(whole, groupSize) + (decimals !== '' || pattern.alwaysPoint ? `.${decimals}` : '');
}

function grouped(whole: string, size: number): string {
  if (size === 0) return whole;
  const groups: string[] = [];
  for (let end = whole.length; end > 0; end -= size) groups.push(whole.slice(Math.max(0, end - size), end));
  return groups.reverse().join(',');
}

/** With more `#` than `0` before the point, the exponent is a multiple of their count: engineering notation. */
function formatScientific({ unscaled, scale }: Digits, pattern: NumberPattern): string {
  const { minWhole, maxWhole, minDecimals, maxDecimals } = pattern;
  const dropped = Math.max(0, String(unscaled).length - maxWhole - maxDecimals);
  const rounded = rescale(unscaled, dropped, 0, 'half-even');
  const wholeDigits = String(rounded).length + dropped - scale;
  const isEngineering = maxWhole > 1 && maxWhole > minWhole;
  const leading = isEngineering ? wholeDigits - Math.floor((wholeDigits - 1) / maxWhole) * maxWhole : minWhole;
  const exponent = rounded === 0 ? 0 : wholeDigits - leading;
  const digits = String(rounded)
    .replace(/0+$/, '')
    .padEnd(Math.max(leading, minWhole + minDecimals), '0');
  const decimals = digits.slice(leading);
  const mantissa = digits.slice(0, leading) + (decimals === '' ? '' : `.${decimals}`);
  return `${mantissa}E${exponent < 0 ? '-' : ''}${padded(Math.abs(exponent), pattern.exponentDigits)}`;
}
