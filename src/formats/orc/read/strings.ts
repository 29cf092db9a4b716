// The readers of text and binary columns. Their vectors point into the decompressed stream, so no value is copied.
import type { Allocator } from '../../../memory';
import { inputAddress, outputAddress } from '../../../memory/addresses';
import { kernel } from '../../../memory/kernel';
import { DictionaryVector, TextVector, type Vector } from '../../../vectors';
import { damaged } from '../../columnar/errors';
import { type Slots, StreamsReader, spread } from './column';
import type { InputStream } from './input-stream';
import { asInt32s, narrowed } from './numbers';
import { integerRuns, RunReader } from './runs';

const MAX_TEXT_BYTES = 2 ** 30;

/** Where each row's bytes or elements start, and last, where they all end. */
export function offsetsOf(lengths: Uint8Array, slots: Slots, limit: number, allocator: Allocator): Int32Array {
  const offsets = allocator.int32s(slots.count + 1);
  const total = kernel.orcOffsets(
    inputAddress(lengths),
    inputAddress(slots.nulls),
    slots.count,
    limit,
    outputAddress(offsets),
  );
  if (total < 0) throw damaged(`the lengths of ${slots.count} values add up to more than ${limit}`);
  return offsets;
}

abstract class TextReader extends StreamsReader {
  protected textOf(data: InputStream, lengths: Uint8Array, slots: Slots, allocator: Allocator): TextVector {
    const offsets = offsetsOf(lengths, slots, MAX_TEXT_BYTES, allocator);
    const text = TextVector.packed(this.type, data.take(offsets[slots.count]), offsets, slots.nulls);
    if (this.column.kind !== 'char') return text;
    const ends = allocator.int32s(slots.count);
    kernel.orcTrimPadding(...text.addresses(), slots.count, outputAddress(ends));
    return new TextVector(this.type, text.bytes, text.starts, ends, slots.nulls);
  }
}

export class DirectTextReader extends TextReader {
  private readonly data = this.openBytes('data');
  private readonly lengths = this.openIntegers('length', 'unsigned');

  protected decode(slots: Slots, arena: Allocator): Vector {
    return this.textOf(this.data, this.lengths.read(slots.filled, arena), slots, arena);
  }
}

export class DictionaryReader extends TextReader {
  private readonly codes = this.openIntegers('data', 'unsigned');
  private readonly size = this.stripe.encodingOf(this.column.id).dictionarySize ?? 0;
  private entries: TextVector | undefined = undefined;

  protected decode(slots: Slots, arena: Allocator): DictionaryVector {
    this.entries ??= this.readEntries();
    const codes = narrowed(this.codes.read(slots.filled, arena), 0, this.size - 1, 'a code of a dictionary');
    return new DictionaryVector(this.entries, asInt32s(spread(codes, 4, slots, arena, this.size)), arena);
  }

  /** NULL is one more entry, after the file's. It may be the parent's NULL, so every dictionary has it. */
  private readEntries(): TextVector {
    const { stripe, column, size } = this;
    const { memory } = stripe;
    const data = stripe.open(column.id, 'dictionary');
    data.fill(Number.POSITIVE_INFINITY);
    // Entries differ, so hardly any can be empty.
    if (size > data.end + 2) throw damaged('a dictionary is said to have more entries than it has bytes');
    const lengthStream = stripe.open(column.id, 'length');
    const encoding = integerRuns(stripe.encodingOf(column.id).version, false);
    const lengths = new RunReader(lengthStream, encoding, memory).read(size, memory);
    const nulls = memory.bytes(size + 1).fill(0);
    nulls[size] = 1;
    const entries = this.textOf(data, lengths, { count: size + 1, nulls, filled: size }, memory);
    memory.free(lengths);
    lengthStream.close();
    return entries;
  }
}
