import type { Allocator } from '../../memory';
import { inputAddress } from '../../memory/addresses';
import { byteSource } from '../../memory/bytes';
import { kernel } from '../../memory/kernel';
import { BINARY, STRING } from '../../types';
import type { Int32Vector, TextVector, Vector } from '../../vectors';
import { combinedNulls } from '../../vectors/kernels';
import { allocateSlices, sliceAddresses, textWithNulls } from '../../vectors/text-results';
import type { ScalarBinding, ScalarFunction } from '../definition';
import { type CallSite, type Manual, optional, scalar, sig, sigWith } from '../signature';
import { characterCount, isAsciiText, sliceCharacters } from './characters';
import { COUNT } from './parameters';

const SPACE = 0x20;
const TO_THE_END = 0x7fff_ffff;

/** Positions count from 1, or back from the end if negative. 0 is the same as 1. */
function substringRange(size: number, position: number, length = TO_THE_END): [start: number, end: number] {
  if (length <= 0 || Math.abs(position) > size) return [0, 0];
  const start = position < 0 ? size + position : Math.max(position - 1, 0);
  return [start, start + length];
}

/** Gives slices of its input's own buffer. */
function substringKernel(args: readonly Vector[], allocator: Allocator): Vector {
  const text = args[0] as TextVector;
  const [positions, lengths = 0] = args.slice(1).map((counts) => inputAddress((counts as Int32Vector).values));
  const slices = allocateSlices(text.bytes, text.length, allocator);
  kernel.sliceTexts(...text.addresses(), text.length, positions, lengths, ...sliceAddresses(slices));
  return textWithNulls(slices, combinedNulls(args, allocator));
}

function trimmer(name: string, sides: { left: boolean; right: boolean }, manual: Manual): ScalarFunction {
  const { left, right } = sides;
  const call = (text: string): string => {
    let start = 0;
    let end = text.length;
    while (left && start < end && text.charCodeAt(start) === SPACE) start++;
    while (right && start < end && text.charCodeAt(end - 1) === SPACE) end--;
    return text.slice(start, end);
  };
  const vectorized = ([column]: readonly Vector[], allocator: Allocator): Vector => {
    const text = column as TextVector;
    const slices = allocateSlices(text.bytes, text.length, allocator, text.nulls);
    kernel.trimTexts(...text.addresses(), text.length, left, right, ...sliceAddresses(slices));
    return slices;
  };
  return scalar(name, { ...manual, signatures: [sig([STRING], STRING, call, { vectorized })] });
}

function substringIndex(text: string, delimiter: string, count: number): string {
  if (delimiter === '' || count === 0) return '';
  let at = count > 0 ? -1 : text.length;
  for (let left = Math.abs(count); left > 0; left--) {
    if (count < 0 && at === 0) return text;
    at = count > 0 ? text.indexOf(delimiter, at + 1) : text.lastIndexOf(delimiter, at - 1);
    if (at < 0) return text;
  }
  // Hive drops only the delimiter's first character, however long it is.
  return count > 0 ? text.slice(0, at) : text.slice(at + 1);
}

function substringIndexKernel({ args: [, delimiter, { constant: count }] }: CallSite): ScalarBinding['vectorized'] {
  if (!isAsciiText(delimiter.constant) || delimiter.constant === '') return undefined;
  if (typeof count !== 'number' || count === 0 || count !== (count | 0)) return undefined;
  const needle = byteSource(delimiter.constant);
  return ([column], allocator) => {
    const text = column as TextVector;
    const slices = allocateSlices(text.bytes, text.length, allocator, text.nulls);
    const wanted = [inputAddress(needle.bytes), needle.length, count] as const;
    kernel.sliceAtNeedles(...text.addresses(), text.length, ...wanted, ...sliceAddresses(slices));
    return slices;
  };
}

export const slicingFunctions = [
  scalar('substr', {
    aliases: ['substring'],
    usage: 'substr(str, pos [, len])',
    doc: 'The len characters of str from pos on, or all the rest. pos counts from 1, or back from the end if negative. Of a BINARY it takes bytes.',
    examples: [
      ["substr('honeycomb', 6)", 'comb'],
      ["substr('honeycomb', -4, 2)", 'co'],
    ],
    signatures: [
      sig(
        [STRING, COUNT, optional(COUNT)],
        STRING,
        (text: string, position: number, length?: number): string =>
          sliceCharacters(text, ...substringRange(characterCount(text), position, length)),
        { vectorized: substringKernel },
      ),
      sig(
        [BINARY, COUNT, optional(COUNT)],
        BINARY,
        (bytes: Uint8Array, position: number, length?: number): Uint8Array =>
          bytes.subarray(...substringRange(bytes.length, position, length)),
      ),
    ],
  }),
  scalar('substring_index', {
    usage: 'substring_index(str, delimiter, n)',
    doc: 'What comes before the nth delimiter in str or, if n is negative, after the first character of the nth from the end.',
    examples: [["substring_index('a.b.c', '.', -2)", 'b.c']],
    signatures: [
      sigWith([STRING, STRING, COUNT], (site) => ({
        result: STRING,
        call: substringIndex,
        vectorized: substringIndexKernel(site),
      })),
    ],
  }),
  trimmer(
    'trim',
    { left: true, right: true },
    {
      usage: 'trim(str)',
      doc: 'Removes the spaces at both ends of str. Tabs and newlines stay.',
      examples: [["concat('[', trim('  bee '), ']')", '[bee]']],
    },
  ),
  trimmer(
    'ltrim',
    { left: true, right: false },
    {
      usage: 'ltrim(str)',
      doc: 'Removes the spaces at the start of str.',
      examples: [["concat('[', ltrim('  bee '), ']')", '[bee ]']],
    },
  ),
  trimmer(
    'rtrim',
    { left: false, right: true },
    {
      usage: 'rtrim(str)',
      doc: 'Removes the spaces at the end of str.',
      examples: [["concat('[', rtrim('  bee '), ']')", '[  bee]']],
    },
  ),
];
