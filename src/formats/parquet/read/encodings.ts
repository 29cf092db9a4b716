// Decoders of a page's values, which give them in the form of their physical type. `./leaves` gives that its meaning.
import type { Allocator } from '../../../memory';
import { inputAddress, outputAddress } from '../../../memory/addresses';
import { SLACK } from '../../../memory/bytes';
import { heapBuffer, kernel } from '../../../memory/kernel';
import { BINARY } from '../../../types';
import { TextVector } from '../../../vectors';
import { damaged } from '../../columnar/errors';
import type { Encoding, SchemaElement } from '../metadata/structures';
import { lengthPrefixed, Runs, tooFewValues } from './runs';

/** Values of one width that lie end to end in the heap, at any address. A boolean takes four bytes. */
export interface FixedValues {
  readonly bytes: Uint8Array;
  readonly length: number;
}

/** Byte arrays are slices, whether or not their length is fixed. */
export type StoredValues = FixedValues | TextVector;

/** Gives a page's next values. They may lie in the page. */
export type Decoder = (count: number, allocator: Allocator) => StoredValues;

/** What a decoder is made from. */
export interface EncodedValues {
  readonly element: SchemaElement;
  /** In the heap, and followed by `SLACK` spare bytes. */
  readonly bytes: Buffer;
  /** The page has no more values than this. */
  readonly maxCount: number;
  /** Lasts as long as the page. */
  readonly memory: Allocator;
}

const WIDTHS: Readonly<Record<string, number>> = { INT32: 4, INT64: 8, INT96: 12, FLOAT: 4, DOUBLE: 8 };

/** In bytes, for a type whose values are all as long. */
export function widthOf({ type, typeLength }: SchemaElement): number | undefined {
  return type === 'FIXED_LEN_BYTE_ARRAY' ? Math.max(typeLength ?? 0, 0) : WIDTHS[type ?? ''];
}

export function decoderOf(encoding: Encoding, page: EncodedValues): Decoder {
  const { element, bytes, memory } = page;
  const { type } = element;
  const width = widthOf(element);
  const isBytes = type === 'BYTE_ARRAY' || type === 'FIXED_LEN_BYTE_ARRAY';
  if (encoding === 'PLAIN' && width !== undefined) return plainValues(element, bytes, width);
  if (encoding === 'PLAIN' && isBytes) return plainByteArrays(bytes);
  if (encoding === 'PLAIN' && type === 'BOOLEAN') return booleans(Runs.ofBits(bytes, memory));
  if (encoding === 'RLE' && type === 'BOOLEAN') return booleans(new Runs(lengthPrefixed(bytes), 1, memory));
  if (encoding === 'BYTE_STREAM_SPLIT' && width) return byteStreams(element, bytes, width);
  if (encoding === 'DELTA_BINARY_PACKED' && (type === 'INT32' || type === 'INT64')) {
    return plainValues(element, deltas(bytes, WIDTHS[type], page).values, WIDTHS[type]);
  }
  if (encoding === 'DELTA_LENGTH_BYTE_ARRAY' && isBytes) return slicesOf(deltaLengths(page), width);
  if (encoding === 'DELTA_BYTE_ARRAY' && isBytes) return slicesOf(deltaPrefixes(page), width);
  throw damaged(`a page of ${type} values has the encoding ${encoding}, which is not known for them`);
}

/** Counts what a decoder takes against what its page has. The function gives the place of the first value taken. */
function countdown(available: number): (count: number) => number {
  let taken = 0;
  return (count) => {
    if (count > available - taken) throw tooFewValues();
    taken += count;
    return taken - count;
  };
}

const withSlack = ({ byteOffset, length }: Uint8Array): Buffer => Buffer.from(heapBuffer, byteOffset, length + SLACK);

function storedValues(element: SchemaElement, bytes: Uint8Array, length: number, allocator: Allocator): StoredValues {
  if (element.type !== 'FIXED_LEN_BYTE_ARRAY') return { bytes, length };
  const offsets = allocator.int32s(length + 1);
  kernel.evenOffsets(widthOf(element) as number, length, outputAddress(offsets));
  return TextVector.packed(BINARY, withSlack(bytes), offsets, null);
}

function plainValues(element: SchemaElement, bytes: Uint8Array, width: number): Decoder {
  const take = countdown(width > 0 ? bytes.length / width : 0);
  return (count, allocator) => {
    const start = take(count) * width;
    return storedValues(element, bytes.subarray(start, start + count * width), count, allocator);
  };
}

function plainByteArrays(bytes: Buffer): Decoder {
  const text = withSlack(bytes);
  let offset = 0;
  return (count, allocator) => {
    if (4 * count > bytes.length - offset) throw tooFewValues();
    const [starts, ends] = [allocator.int32s(count), allocator.int32s(count)];
    offset = kernel.findByteArrays(
      text.byteOffset,
      offset,
      bytes.length,
      count,
      outputAddress(starts),
      outputAddress(ends),
    );
    if (offset < 0) throw tooFewValues();
    return new TextVector(BINARY, text, starts, ends);
  };
}

function booleans(runs: Runs): Decoder {
  return (length, allocator) => {
    const { byteOffset, byteLength } = runs.int32s(length, allocator);
    return { bytes: new Uint8Array(heapBuffer, byteOffset, byteLength), length };
  };
}

function byteStreams(element: SchemaElement, bytes: Buffer, width: number): Decoder {
  const stride = Math.floor(bytes.length / width);
  const take = countdown(stride);
  return (count, allocator) => {
    const streams = bytes.byteOffset + take(count);
    const joined = allocator.bytes(count * width + SLACK).subarray(0, count * width);
    kernel.joinByteStreams(streams, stride, width, count, outputAddress(joined));
    return storedValues(element, joined, count, allocator);
  };
}

const malformedDeltas = (): Error => damaged('a page of deltas is malformed');

/** Decodes the integers at the start of `bytes`. What follows them can be found in no other way. */
function deltas(bytes: Buffer, width: number, { maxCount, memory }: EncodedValues): { values: Buffer; rest: Buffer } {
  const count = kernel.countDeltas(inputAddress(bytes));
  if (count > maxCount) throw malformedDeltas();
  const values = memory.bytes(count * width);
  const length = kernel.decodeDeltas(inputAddress(bytes), bytes.length, width, outputAddress(values));
  if (length < 0) throw malformedDeltas();
  return { values, rest: bytes.subarray(length) };
}

function deltaLengths(page: EncodedValues, bytes = page.bytes): TextVector {
  const { values: lengths, rest } = deltas(bytes, 4, page);
  const count = lengths.length / 4;
  const offsets = page.memory.int32s(count + 1);
  if (!kernel.offsetsOfLengths(inputAddress(lengths), count, rest.length, outputAddress(offsets)))
    throw malformedDeltas();
  return TextVector.packed(BINARY, withSlack(rest), offsets, null);
}

function deltaPrefixes(page: EncodedValues): TextVector {
  const { values: prefixes, rest } = deltas(page.bytes, 4, page);
  const suffixes = deltaLengths(page, rest);
  if (4 * suffixes.length !== prefixes.length) throw malformedDeltas();
  const offsets = page.memory.int32s(suffixes.length + 1);
  const parts = [inputAddress(prefixes), ...suffixes.addresses(), suffixes.length, outputAddress(offsets)] as const;
  const total = kernel.joinPrefixes(...parts, 0);
  if (total < 0) throw malformedDeltas();
  const text = page.memory.bytes(total + SLACK);
  kernel.joinPrefixes(...parts, outputAddress(text));
  return TextVector.packed(BINARY, text, offsets, null);
}

function slicesOf(values: TextVector, width: number | undefined): Decoder {
  if (width !== undefined && values.byteCount() !== width * values.length) throw malformedDeltas();
  const take = countdown(values.length);
  return (count) => {
    const start = take(count);
    return values.slice(start, start + count);
  };
}
