import { inputAddress, outputAddress } from '../../memory/addresses';
import { SLACK } from '../../memory/bytes';
import { kernel } from '../../memory/kernel';
import { encodeText } from '../../memory/raw-bytes';
import { BIGINT, type DataType, DOUBLE, INT, STRING } from '../../types';
import { commonType } from '../../types/coercion';
import { comparatorFor } from '../../types/compare';
import { doubleToLong, remainderExact } from '../../types/exact';
import type { Exact, Value } from '../../types/values';
import { TextVector } from '../../vectors';
import type { ScalarBinding } from '../definition';
import { rememberLast } from '../remember';
import { type CallSite, scalar, sig, sigWith } from '../signature';
import { checkResultSize, reverseCharacters } from './characters';
import { TEXT } from './parameters';
import { reverseKernel, translateKernel } from './rewriting-kernels';

function replace(text: string, target: string, replacement: string): string {
  const pieces = target === '' ? ['', ...text, ''] : text.split(target);
  checkResultSize('replace', text.length + (pieces.length - 1) * (replacement.length - target.length));
  return pieces.join(replacement);
}

/** A replacement that is longer than this many times its target has to have the size of its result checked. */
const MAX_GROWTH = 4;

export function replacer(target: Value | undefined, replacement: Value | undefined): ScalarBinding['vectorized'] {
  if (typeof target !== 'string' || typeof replacement !== 'string') return undefined;
  const [needle, filler] = [target, replacement].map(encodeText);
  const growth = Math.max(1, Math.ceil(filler.length / needle.length));
  if (!(growth <= MAX_GROWTH)) return undefined;
  return ([column], allocator) => {
    const text = column as TextVector;
    const packed = allocator.bytes(growth * text.byteCount() + SLACK);
    const offsets = allocator.int32s(text.length + 1).fill(0, 0, 1);
    const change = [inputAddress(needle), needle.length, inputAddress(filler), filler.length] as const;
    kernel.packReplaced(...text.addresses(), text.length, ...change, outputAddress(packed), outputAddress(offsets));
    return TextVector.packed(STRING, packed, offsets, text.nulls);
  };
}

function translator(from: string, to: string): (text: string) => string {
  const targets = [...to];
  // Reversed, so that the first mention of a character is the one that stays in the map.
  const replacements = new Map([...from].map((character, at) => [character, targets[at] ?? ''] as const).reverse());
  return (text) => {
    let result = '';
    for (const character of text) result += replacements.get(character) ?? character;
    return result;
  };
}

function initialCapitals(text: string): string {
  return text.toLowerCase().replace(/(?<=^|[^\S\xa0\u2007\u202f\ufeff])\S/gu, (initial) => {
    const capital = initial.toUpperCase();
    return capital.length === initial.length ? capital : initial;
  });
}

/** The digit of each letter from A to Z. 0 parts two equal digits, and a hyphen does not. */
const SOUNDEX_DIGITS = '0123012-02245501262301-202';

function soundex(text: string): string | null {
  const letters = text.replace(/\P{L}/gu, '').toUpperCase();
  if (letters === '') return '';
  let code = letters[0];
  let previous = '';
  for (let at = 0; at < letters.length && code.length < 4; at++) {
    const digit = SOUNDEX_DIGITS.at(letters.charCodeAt(at) - 'A'.charCodeAt(0));
    if (digit === undefined) return null;
    if (digit === '-') continue;
    if (at > 0 && digit !== '0' && digit !== previous) code += digit;
    previous = digit;
  }
  return code.padEnd(4, '0');
}

function character(code: Exact): string {
  return code < 0 ? '' : String.fromCharCode(Number(remainderExact(code, 256)));
}

/** Hive converts nothing here: a value of another type is never equal. */
function bindField(site: CallSite): ScalarBinding {
  site.arity(2, Infinity);
  const types = site.types.map((_, index) => site.primitive(index));
  const isComparable = ({ kind }: DataType): boolean => kind === types[0].kind;
  const shared = types.filter(isComparable).reduce((a, b) => commonType(a, b) ?? a);
  const compare = comparatorFor(shared);
  const comparable = types.slice(1).map(isComparable);
  return {
    parameters: types.map((type) => (isComparable(type) ? shared : type)),
    result: INT,
    acceptsNulls: true,
    call: (wanted: Value, ...values: Value[]): number =>
      wanted === null ? 0 : values.findIndex((value, at) => comparable[at] && compare(value, wanted) === 0) + 1,
  };
}

export const rewritingFunctions = [
  scalar('replace', {
    usage: 'replace(str, old, new)',
    doc: 'Replaces each occurrence of old in str with new.',
    examples: [["replace('a.b.c', '.', '/')", 'a/b/c']],
    signatures: [
      sigWith([STRING, STRING, STRING], ({ args }) => ({
        result: STRING,
        call: replace,
        vectorized: replacer(args[1].constant, args[2].constant),
      })),
    ],
  }),
  scalar('translate', {
    usage: 'translate(str, from, to)',
    doc: 'Replaces each character of str that is in from with the one at the same place in to, or drops it if to is too short.',
    examples: [["translate('1,234.5', '.,', ',')", '1234,5']],
    signatures: [
      sigWith([TEXT, TEXT, TEXT], ({ args }) => {
        const translators = rememberLast((from: string) => rememberLast((to: string) => translator(from, to)));
        return {
          result: STRING,
          call: (text: string, from: string, to: string): string => translators(from)(to)(text),
          vectorized: translateKernel(args[1].constant, args[2].constant),
        };
      }),
    ],
  }),
  scalar('reverse', {
    usage: 'reverse(str)',
    doc: 'The characters of str, last first.',
    examples: [["reverse('drone')", 'enord']],
    signatures: [sig([STRING], STRING, reverseCharacters, { vectorized: reverseKernel(reverseCharacters) })],
  }),
  scalar('initcap', {
    usage: 'initcap(str)',
    doc: 'str with a capital after each stretch of white space and at its start, and small letters elsewhere.',
    examples: [["initcap('rOYAL jelly')", 'Royal Jelly']],
    signatures: [sig([TEXT], STRING, initialCapitals)],
  }),
  scalar('soundex', {
    usage: 'soundex(str)',
    doc: 'The American Soundex code of a name. It is NULL if it depends on a letter outside A to Z.',
    examples: [["soundex('Langstroth')", 'L523']],
    signatures: [sig([TEXT], STRING, soundex)],
  }),
  scalar('chr', {
    usage: 'chr(n)',
    doc: 'The character whose code is n modulo 256, or the empty string if n is negative.',
    examples: [['chr(66)', 'B']],
    signatures: [
      sig([BIGINT], STRING, character),
      sig([DOUBLE], STRING, (code: number): string => character(code < 0 ? -1 : doubleToLong(code))),
    ],
  }),
  scalar('field', {
    usage: 'field(x, candidate, ...)',
    doc: 'The place of x among the candidates, counting from 1, or 0 if it is not there or is NULL. A candidate of another type never matches.',
    examples: [["field('b', 'a', 'b')", '2']],
    bind: bindField,
  }),
];
