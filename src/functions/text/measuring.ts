import { distance } from 'fastest-levenshtein';
import type { Allocator } from '../../memory';
import { inputAddress, outputAddress } from '../../memory/addresses';
import { byteSource } from '../../memory/bytes';
import { kernel } from '../../memory/kernel';
import { encodeText } from '../../memory/raw-bytes';
import { BINARY, INT, STRING } from '../../types';
import { Int32Vector, type TextVector, type Vector } from '../../vectors';
import type { ScalarBinding } from '../definition';
import { type CallSite, lenient, optional, scalar, sig, sigWith } from '../signature';
import { characterCount, sliceCharacters } from './characters';
import { PRINTED, TEXT } from './parameters';

function characterCounts([text]: readonly Vector[], allocator: Allocator): Vector {
  const counts = allocator.int32s(text.length);
  kernel.countCharacters(...(text as TextVector).addresses(), text.length, outputAddress(counts));
  return new Int32Vector(INT, counts, text.nulls);
}

function byteCounts([text]: readonly Vector[], allocator: Allocator): Vector {
  const { starts, ends, nulls, length } = text as TextVector;
  const counts = allocator.int32s(length);
  for (let row = 0; row < length; row++) counts[row] = ends[row] - starts[row];
  return new Int32Vector(INT, counts, nulls);
}

function position(text: string, part: string): number {
  const at = text.indexOf(part);
  return at < 0 ? 0 : characterCount(text.slice(0, at)) + 1;
}

function positionKernel({ args }: CallSite): ScalarBinding['vectorized'] {
  const { constant } = args[1];
  if (typeof constant !== 'string' || constant === '') return undefined;
  const needle = byteSource(constant);
  return ([column], allocator) => {
    const text = column as TextVector;
    const positions = allocator.int32s(text.length);
    kernel.locateTexts(
      ...text.addresses(),
      text.length,
      inputAddress(needle.bytes),
      needle.length,
      outputAddress(positions),
    );
    return new Int32Vector(INT, positions, text.nulls);
  };
}

function locate(part: string | null, text: string | null, from: number | null = 1): number | null {
  if (part === null || text === null) return null;
  if (from === null || from < 1 || from > characterCount(text) + 1) return 0;
  const found = position(sliceCharacters(text, from - 1, text.length), part);
  return found === 0 || part === '' ? found : found + from - 1;
}

const binaryLength = sig([BINARY], INT, (bytes: Uint8Array): number => bytes.length, { vectorized: byteCounts });
const textLength = sig([STRING], INT, characterCount, { vectorized: characterCounts });

export const measuringFunctions = [
  scalar('length', {
    usage: 'length(str)',
    doc: 'The number of characters in a string, or of bytes in a BINARY.',
    examples: [["length('Zürich')", '6']],
    signatures: [textLength, binaryLength],
  }),
  scalar('character_length', {
    aliases: ['char_length'],
    usage: 'character_length(str)',
    doc: 'The number of characters in a string, or in a BINARY that is read as UTF-8.',
    examples: [["character_length(cast('Zürich' as binary))", '6']],
    signatures: [
      textLength,
      sig([BINARY], INT, (bytes: Uint8Array): number => characterCount(Buffer.from(bytes).toString())),
    ],
  }),
  scalar('octet_length', {
    usage: 'octet_length(str)',
    doc: 'The number of bytes in a string or a BINARY.',
    examples: [["octet_length('Zürich')", '7']],
    signatures: [
      sig([STRING], INT, (text: string): number => encodeText(text).length, { vectorized: byteCounts }),
      binaryLength,
    ],
  }),
  scalar('instr', {
    usage: 'instr(str, part)',
    doc: 'Where part first occurs in str, counting from 1, or 0 if it does not.',
    examples: [["instr('honeycomb', 'comb')", '6']],
    signatures: [
      sigWith([PRINTED, PRINTED], (site) => ({ result: INT, call: position, vectorized: positionKernel(site) })),
    ],
  }),
  scalar('locate', {
    usage: 'locate(part, str [, pos])',
    doc: 'Where part first occurs in str at or after pos, counting from 1, or 0 if it does not.',
    examples: [["locate('o', 'honeycomb', 3)", '7']],
    signatures: [sig([PRINTED, PRINTED, optional(lenient(INT))], INT, locate, { acceptsNulls: true })],
  }),
  scalar('find_in_set', {
    usage: 'find_in_set(str, list)',
    doc: 'The place of str in a list that is separated by commas, counting from 1, or 0 if it is not there.',
    examples: [["find_in_set('b', 'a,b,c')", '2']],
    signatures: [sig([STRING, STRING], INT, (item: string, list: string): number => list.split(',').indexOf(item) + 1)],
  }),
  scalar('ascii', {
    usage: 'ascii(str)',
    doc: 'The first byte of str as a signed number, or 0 if str is empty.',
    examples: [["ascii('Ant')", '65']],
    signatures: [sig([STRING], INT, (text: string): number => (encodeText(text.slice(0, 2))[0] << 24) >> 24)],
  }),
  scalar('levenshtein', {
    usage: 'levenshtein(a, b)',
    doc: 'The fewest insertions, deletions and replacements of a character that turn a into b.',
    examples: [["levenshtein('hive', 'honey')", '3']],
    signatures: [sig([TEXT, TEXT], INT, distance)],
  }),
];
