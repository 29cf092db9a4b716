// A data page holds some of a leaf's entries: their repetition levels, their definition levels, and then the values of
// those that are not NULL. A leaf that cannot repeat, or cannot be NULL, has no such levels.
import type { Allocator } from '../../../memory';
import { inputAddress } from '../../../memory/addresses';
import { kernel } from '../../../memory/kernel';
import { damaged } from '../../columnar/errors';
import type { LeafNode } from '../metadata/schema';
import type { Encoding, PageHeader } from '../metadata/structures';
import { type Decoder, decoderOf, type StoredValues } from './encodings';
import { lengthPrefixed, Runs, tooFewValues } from './runs';

export interface EntryLevels {
  /** Absent if the leaf lies in no list. */
  readonly repetitions: Uint8Array | null;
  /** Absent if the leaf and all above it are required. */
  readonly definitions: Uint8Array | null;
}

export interface PageEntries extends EntryLevels {
  /** Codes, if the page uses the chunk's dictionary. */
  readonly values: StoredValues | Int32Array;
}

type LevelReader = Pick<Runs, 'bytes'>;

export const countLevel = (levels: Uint8Array, level: number): number =>
  kernel.countLevel(inputAddress(levels), levels.length, level);

export class DataPage {
  /** How many entries have not been read. */
  left: number;
  /** Of those entries. They are decoded at once, since they say where rows end. */
  private repetitions: Uint8Array | null;
  private readonly definitions: LevelReader | null;
  private readonly encoding: Encoding;
  /** It is made when the first value is needed: a page of NULLs may lack even the header of its encoding. */
  private decoder: Decoder | Runs | undefined;

  constructor(
    private readonly leaf: LeafNode,
    { data, dataV2 }: PageHeader,
    /** The page's body. The levels are taken off its start, which leaves the values. */
    private bytes: Buffer,
    private readonly memory: Allocator,
  ) {
    const { valueCount, encoding } = (dataV2 ?? data) as NonNullable<typeof data>;
    const { repetition, defined } = leaf.levels;
    this.left = valueCount;
    this.encoding = encoding;
    const repetitions = this.takeLevels(repetition, dataV2?.repetitionBytes, data?.repetitionEncoding);
    this.repetitions = repetitions?.bytes(valueCount, memory) ?? null;
    this.definitions = this.takeLevels(defined, dataV2?.definitionBytes, data?.definitionEncoding);
  }

  /** Whether the next entry starts a row, where it might go on with a list of the page before. */
  get isAtRow(): boolean {
    return !this.repetitions?.[0];
  }

  /** How many of the next entries finish the row that has begun, and make up at most `rows` more. */
  entriesOf(rows: number): number {
    const { repetitions, left } = this;
    return repetitions ? kernel.entriesOfRows(inputAddress(repetitions), left, rows) : Math.min(rows, left);
  }

  /** How many rows start in the next entries. */
  rowsIn(entries: number): number {
    return this.repetitions ? countLevel(this.repetitions.subarray(0, entries), 0) : entries;
  }

  read(entries: number, allocator: Allocator): PageEntries {
    const repetitions = this.repetitions?.subarray(0, entries) ?? null;
    const definitions = this.definitions?.bytes(entries, allocator) ?? null;
    const count = definitions ? countLevel(definitions, this.leaf.levels.defined) : entries;
    const values = count > 0 ? this.readValues(count, allocator) : allocator.int32s(0);
    this.repetitions = this.repetitions?.subarray(entries) ?? null;
    this.left -= entries;
    return { repetitions, definitions, values };
  }

  private readValues(count: number, allocator: Allocator): StoredValues | Int32Array {
    const { encoding, bytes, memory } = this;
    this.decoder ??= encoding.endsWith('DICTIONARY')
      ? new Runs(bytes.subarray(1), bytes[0] ?? 0, memory)
      : decoderOf(encoding, { element: this.leaf.element, bytes, maxCount: this.left, memory });
    return this.decoder instanceof Runs ? this.decoder.int32s(count, allocator) : this.decoder(count, allocator);
  }

  /** A page of the second version gives the levels' `length`, and one of the first their `encoding`. */
  private takeLevels(maxLevel: number, length: number | undefined, encoding: Encoding | undefined): LevelReader | null {
    const width = 32 - Math.clz32(maxLevel);
    const take = (count: number): Buffer => {
      const { bytes } = this;
      if (count > bytes.length) throw tooFewValues();
      this.bytes = bytes.subarray(count);
      return bytes.subarray(0, count);
    };
    if (length !== undefined) {
      const levels = take(length);
      return width === 0 ? null : new Runs(levels, width, this.memory);
    }
    if (width === 0) return null;
    if (encoding === 'BIT_PACKED') return highBitsFirst(take(Math.ceil((this.left * width) / 8)), width);
    if (encoding !== 'RLE') throw damaged(`a page has levels in the encoding ${encoding}, which is not known for them`);
    return new Runs(take(4 + lengthPrefixed(this.bytes).length).subarray(4), width, this.memory);
  }
}

/** The deprecated BIT_PACKED encoding, which only the oldest files use. */
function highBitsFirst(bytes: Buffer, width: number): LevelReader {
  let bit = 0;
  return {
    bytes(count: number, allocator: Allocator): Uint8Array {
      const levels = allocator.bytes(count);
      for (let i = 0; i < count; i++, bit += width) {
        const pair = (bytes[bit >> 3] << 8) | (bytes[(bit >> 3) + 1] ?? 0);
        levels[i] = (pair >> (16 - width - (bit & 7))) & ((1 << width) - 1);
      }
      return levels;
    },
  };
}
