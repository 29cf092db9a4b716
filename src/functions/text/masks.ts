import { castFunction } from '../../casts';
import { displayFormatter, textParser } from '../../casts/text-forms';
import { civilFromDays, daysFromCivil } from '../../time';
import { type DataType, INT, isInteger, isText, STRING } from '../../types';
import { exactOfDigits, wrapperFor } from '../../types/exact';
import type { Exact, Value } from '../../types/values';
import { digest } from '../binary/digests';
import type { ScalarBinding, ScalarFunction } from '../definition';
import { type CallSite, type Manual, scalar } from '../signature';

/** Whether to mask the character or digit at `index`, of `size` in all, given the function's count. */
type Region = (index: number, size: number, count: number) => boolean;

/** As a replacement, it leaves what it would replace as it is. */
const KEEP = -1;

/** The optional arguments, in their order. */
class MaskOptions {
  constructor(
    private readonly site: CallSite,
    private index: number,
  ) {}

  integer(fallback: number, least = -Infinity, most = Infinity): number {
    const [type, value] = this.next();
    const number = value === null ? null : (castFunction(type, INT)?.(value as never) as number | null);
    return typeof number === 'number' && number >= least && number <= most ? number : fallback;
  }

  /** A string's first character, or the one with a given code. Nothing means to keep the original. */
  character(fallback: string | undefined): string | undefined {
    const [type, value] = this.next();
    if (isText(type) && value) return String(value)[0];
    if (!isInteger(type) || value === null) return fallback;
    return value === KEEP ? undefined : String.fromCharCode(Number(value));
  }

  private next(): [DataType, Value] {
    const index = this.index++;
    return index < this.site.args.length ? [this.site.primitive(index), this.site.constant(index)] : [INT, null];
  }
}

/** Hive masks a CHAR's padding too, and widens the type so that nothing is cut off. */
function textBinding(site: CallSite, change: (text: string) => string): ScalarBinding {
  const [type] = site.types;
  const result = 'length' in type ? { kind: type.kind, length: type.kind === 'char' ? 255 : 65_535 } : STRING;
  const [padded, stored] = [displayFormatter(type), textParser(result)];
  return { parameters: site.types, result, call: (text: string): Value => stored(change(padded(text))) };
}

/** An option that is NULL takes its default. */
function bindMask(site: CallSite, region: Region | undefined): ScalarBinding {
  site.arity(1, region ? 10 : 9);
  const { call, ...binding } = maskOfType(site, region);
  return { ...binding, acceptsNulls: true, call: (value: Value) => (value === null ? null : call(value as never)) };
}

function maskOfType(site: CallSite, region: Region | undefined): ScalarBinding {
  const type = site.primitive(0);
  const options = new MaskOptions(site, 1);
  const count = region ? Math.max(options.integer(4), 0) : 0;
  const [upper, lower, digit, other] = ['X', 'x', 'n', undefined].map((fallback) => options.character(fallback));
  const number = String(options.integer(1, 0, 9));
  const masked = (text: string, replace: (character: string) => string | undefined): string =>
    [...text].map((old, at, all) => ((region?.(at, all.length, count) ?? true) && replace(old)) || old).join('');

  if (isText(type)) {
    const replacement = (character: string): string | undefined => {
      if (/\p{Lu}/u.test(character)) return upper;
      if (/\p{Ll}/u.test(character)) return lower;
      return /\p{Nd}/u.test(character) ? digit : other;
    };
    return textBinding(site, (text) => masked(text, replacement));
  }
  const binding = { parameters: site.types, result: type };
  if (isInteger(type)) {
    const wrap = wrapperFor(type);
    const maskDigits = (digits: string): string => masked(digits, () => number);
    const call = (value: Exact): Exact =>
      value === 0 ? 0 : wrap(exactOfDigits(`${value}`.replace(/\d+/, maskDigits)));
    return { ...binding, call };
  }
  return { ...binding, call: type.kind === 'date' ? dateMasker(options) : (): null => null };
}

/** As in Java's `Date`, months count from 0 and years from 1900. */
function dateMasker(options: MaskOptions): (days: number) => number {
  const day = options.integer(1, KEEP, 31) || 1;
  const month = options.integer(0, KEEP, 11);
  const year = options.integer(0);
  return (days) => {
    const date = civilFromDays(days);
    return daysFromCivil(
      year === KEEP ? date.year : year + 1900,
      month === KEEP ? date.month : month + 1,
      day === KEEP ? date.day : day,
    );
  };
}

function partialMask(name: string, region: Region, manual: Omit<Manual, 'usage'>): ScalarFunction {
  return scalar(name, { ...manual, usage: `${name}(x [, n, ...])`, bind: (site) => bindMask(site, region) });
}

export const maskFunctions = [
  scalar('mask', {
    usage: 'mask(x [, upper, lower, digit, other, number, day, month, year])',
    doc: 'Hides a value. In text, capitals become X, small letters x and digits n; the digits of an integer become 1; a date becomes 1900-01-01; other types give NULL. The constant arguments change these replacements, and -1 keeps the original.',
    examples: [
      ["mask('Hive-23')", 'Xxxx-nn'],
      ["mask('Hive-23', -1, '*', '#')", 'H***-##'],
    ],
    bind: (site) => bindMask(site, undefined),
  }),
  partialMask('mask_first_n', (index, _, count) => index < count, {
    doc: 'Masks the first n characters or digits, by default 4. Further arguments are those of `mask`.',
    examples: [["mask_first_n('1234-5678')", 'nnnn-5678']],
  }),
  partialMask('mask_last_n', (index, size, count) => index >= size - count, {
    doc: 'Masks the last n characters or digits, by default 4. Further arguments are those of `mask`.',
    examples: [['mask_last_n(98765, 2)', '98711']],
  }),
  partialMask('mask_show_first_n', (index, _, count) => index >= count, {
    doc: 'Masks all but the first n characters or digits, by default 4. Further arguments are those of `mask`.',
    examples: [["mask_show_first_n('Apiary', 2)", 'Apxxxx']],
  }),
  partialMask('mask_show_last_n', (index, size, count) => index < size - count, {
    doc: 'Masks all but the last n characters or digits, by default 4. Further arguments are those of `mask`.',
    examples: [["mask_show_last_n('1234-5678')", 'nnnn-5678']],
  }),
  scalar('mask_hash', {
    usage: 'mask_hash(str)',
    doc: 'The MD5 digest of a string, in hexadecimal. Any other type gives NULL.',
    examples: [["mask_hash('a')", '0cc175b9c0f1b6a831c399e269772661']],
    bind: (site) => {
      site.arity(1);
      const type = site.primitive(0);
      if (isText(type)) return textBinding(site, (text) => digest('md5', text));
      return { parameters: [type], result: type, call: (): null => null };
    },
  }),
];
