import { textParser } from '../../casts/text-forms';
import type { Allocator } from '../../memory';
import { copy, inputAddress, outputAddress, zeroed } from '../../memory/addresses';
import { SLACK } from '../../memory/bytes';
import { kernel } from '../../memory/kernel';
import { arrayOf, BINARY, type DataType, INT, isText, STRING } from '../../types';
import type { Value } from '../../types/values';
import { TextVector, type Vector } from '../../vectors';
import { combinedNulls } from '../../vectors/kernels';
import type { ScalarBinding } from '../definition';
import { type CallSite, lenient, matchParameters, repeated, type Signature, scalar, sig, sigWith } from '../signature';
import { checkResultSize, SHORT_RESULT } from './characters';
import { joiner } from './joining';
import { COUNT, PRINTED } from './parameters';
import { caseKernel, padKernel } from './rewriting-kernels';

const MAX_LENGTH = { char: 255, varchar: 65_535 };

function concatKernel(type: DataType, args: readonly Vector[], allocator: Allocator): Vector {
  const parts = args as readonly TextVector[];
  const { length } = parts[0];
  const nulls = combinedNulls(args, allocator);
  const starts = zeroed(allocator.int32s(length));
  for (const part of parts)
    kernel.addLengths(inputAddress(part.starts), inputAddress(part.ends), length, 1, outputAddress(starts));
  const bytes = allocator.bytes(kernel.sizesToOffsets(outputAddress(starts), length, SLACK) + SLACK);
  const ends = copy(starts, allocator.int32s(length));
  for (const part of parts) kernel.appendText(...part.addresses(), length, outputAddress(bytes), outputAddress(ends));
  if (nulls) for (let row = 0; row < length; row++) if (nulls[row]) ends[row] = starts[row];
  return new TextVector(type, bytes, starts, ends, nulls);
}

/** CHARs alone give a CHAR as long as all of them, and with VARCHARs a VARCHAR. */
function concatType(types: readonly DataType[]): DataType {
  if (types.every(({ kind }) => kind === 'binary')) return BINARY;
  const kind = types.every((type) => type.kind === 'char') ? 'char' : 'varchar';
  const length = types.reduce((sum, type) => sum + ('length' in type ? type.length : Infinity), 0);
  return length <= MAX_LENGTH[kind] ? { kind, length } : STRING;
}

function joined(name: string, parts: readonly string[], separator: string): string {
  checkResultSize(
    name,
    parts.reduce((sum, part) => sum + part.length + separator.length, 0),
  );
  return parts.join(separator);
}

function bindConcat(site: CallSite): ScalarBinding {
  const strings = matchParameters(site, [PRINTED, repeated(PRINTED)]);
  const result = concatType(site.types);
  if (site.types.some(({ kind }) => kind === 'boolean')) {
    // Here Hive spells a BOOLEAN in small letters, and a cast would give capitals.
    const parameters = site.types.map((type) => (type.kind === 'boolean' ? type : STRING));
    return { parameters, result, call: (...parts: Value[]): string => joined('concat', parts.map(String), '') };
  }
  return {
    parameters: result.kind === 'string' ? strings : site.types,
    result,
    call:
      result.kind === 'binary'
        ? (...parts: Uint8Array[]): Uint8Array => Buffer.concat(parts)
        : (...parts: string[]): string => joined('concat', parts, ''),
    vectorized: (args, allocator) => concatKernel(result, args, allocator),
  };
}

function bindConcatWithSeparator(site: CallSite): ScalarBinding {
  site.arity(2, Infinity);
  const isTextArray = (type: DataType): boolean =>
    type.kind === 'array' && (isText(type.element) || type.element.kind === 'void');
  const parameters = site.types.map((type, index) => {
    if (index > 0 && isTextArray(type)) return arrayOf(STRING);
    site.expect(index, isText, index === 0 ? 'a string' : 'a string or an array of strings');
    return STRING;
  });
  const call = (separator: string | null, ...parts: (string | (string | null)[] | null)[]): string | null => {
    if (separator === null) return null;
    // Hive skips a NULL argument, but spells out a NULL inside an array.
    const texts: string[] = [];
    for (const part of parts) {
      if (typeof part === 'string') texts.push(part);
      else if (part !== null) for (const element of part) texts.push(element ?? 'null');
    }
    return joined('concat_ws', texts, separator);
  };
  const { constant } = site.args[0];
  const vectorized = typeof constant === 'string' ? joiner(constant) : undefined;
  return { parameters, result: STRING, acceptsNulls: true, call, vectorized };
}

function bindCase(site: CallSite, firstLetter: 'a' | 'A', change: (text: string) => string): ScalarBinding {
  site.arity(1);
  const type = isText(site.primitive(0)) ? site.types[0] : STRING;
  // A change of case can lengthen a text past what its type holds: ß becomes SS.
  const narrow = textParser(type);
  const call = (text: string): string => narrow(change(text)) as string;
  return {
    parameters: [type],
    result: type,
    call,
    vectorized: caseKernel(firstLetter, change, call),
  };
}

function repeat(name: string, text: string, times: number): string {
  if (text.length * times > SHORT_RESULT) checkResultSize(name, Buffer.byteLength(text) * times);
  return text.repeat(Math.max(times, 0));
}

/** Hive pads by UTF-16 units, so an emoji counts as two. Java writes half of one as a question mark. */
function pad(name: 'lpad' | 'rpad', text: string, length: number, filler: string): string | null {
  if (length < 0 || filler === '') return null;
  const firstUnits = (whole: string, count: number): string => whole.slice(0, count).replace(/[\ud800-\udbff]$/, '?');
  const missing = length - text.length;
  if (missing <= 0) return firstUnits(text, length);
  const padding = firstUnits(repeat(name, filler, Math.ceil(missing / filler.length)), missing);
  return name === 'lpad' ? padding + text : text + padding;
}

function padding(name: 'lpad' | 'rpad'): Signature {
  const call = pad.bind(null, name);
  return sigWith([PRINTED, COUNT, PRINTED], ({ args: [, width, filler] }) => ({
    result: STRING,
    call,
    vectorized: padKernel(name === 'lpad', width.constant, filler.constant, call),
  }));
}

export const buildingFunctions = [
  scalar('concat', {
    usage: 'concat(x, ...)',
    doc: 'Joins strings, or BINARY values, end to end. It is NULL if any of them is.',
    examples: [["concat('cell ', 6)", 'cell 6']],
    bind: bindConcat,
  }),
  scalar('concat_ws', {
    usage: 'concat_ws(separator, str | array, ...)',
    doc: 'Joins strings and arrays of strings with a separator, skipping arguments that are NULL.',
    examples: [["concat_ws('-', 'a', null, array('b', 'c'))", 'a-b-c']],
    bind: bindConcatWithSeparator,
  }),
  scalar('upper', {
    aliases: ['ucase'],
    usage: 'upper(str)',
    doc: 'str in capital letters.',
    examples: [["upper('Straße')", 'STRASSE']],
    bind: (site) => bindCase(site, 'a', (text) => text.toUpperCase()),
  }),
  scalar('lower', {
    aliases: ['lcase'],
    usage: 'lower(str)',
    doc: 'str in small letters.',
    examples: [["lower('Queen BEE')", 'queen bee']],
    bind: (site) => bindCase(site, 'A', (text) => text.toLowerCase()),
  }),
  scalar('repeat', {
    usage: 'repeat(str, n)',
    doc: 'str, n times over.',
    examples: [["repeat('bz', 3)", 'bzbzbz']],
    signatures: [sig([STRING, COUNT], STRING, (text: string, times: number): string => repeat('repeat', text, times))],
  }),
  scalar('space', {
    usage: 'space(n)',
    doc: 'A string of n spaces.',
    examples: [["concat('[', space(3), ']')", '[   ]']],
    signatures: [sig([COUNT], STRING, (count: number): string => repeat('space', ' ', count))],
  }),
  scalar('lpad', {
    usage: 'lpad(str, len, pad)',
    doc: 'str, made len characters long by repeating pad before it, or by cutting off its end. An emoji counts as two.',
    examples: [["lpad('7', 3, '0')", '007']],
    signatures: [padding('lpad')],
  }),
  scalar('rpad', {
    usage: 'rpad(str, len, pad)',
    doc: 'str, made len characters long by repeating pad after it, or by cutting off its end. An emoji counts as two.',
    examples: [["rpad('b', 4, 'zy')", 'bzyz']],
    signatures: [padding('rpad')],
  }),
  scalar('elt', {
    usage: 'elt(n, str, ...)',
    doc: 'The nth of the strings, counting from 1, or NULL if there is none.',
    examples: [["elt(2, 'egg', 'larva', 'pupa')", 'larva']],
    signatures: [
      sig(
        [lenient(INT), PRINTED, repeated(PRINTED)],
        STRING,
        (place: number | null, ...choices: (string | null)[]): string | null => choices[(place ?? 0) - 1] ?? null,
        { acceptsNulls: true },
      ),
    ],
  }),
];
