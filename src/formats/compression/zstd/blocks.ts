// The compressed blocks of one frame. A block may use the tables and the recent offsets of those before it.
import { outputAddress, threadMemory } from '../../../memory/addresses';
import { kernel } from '../../../memory/kernel';
import { Holdings } from '../../columnar/holdings';
import { corrupt, type Distribution, fseStates, MAX_HUFFMAN_BITS, readDistribution, readHuffmanTable } from './tables';

export const MAX_BLOCK_BYTES = 128 * 1024;
/** The kernel reads and writes whole words, a little outside what it is given. */
export const PADDING = 64;

/** One of the three numbers of a sequence. A symbol stands for a range of values, and further bits choose among them. */
interface SequenceField {
  readonly maxLog: number;
  readonly extraBits: readonly number[];
  /** Where the range of each symbol starts. */
  readonly bases: readonly number[];
  readonly predefined: Distribution;
}

const times = (count: number, value: number): number[] => Array(count).fill(value);

function sequenceField(least: number, maxLog: number, extraBits: number[], predefined: Distribution): SequenceField {
  const bases = [least];
  for (const bits of extraBits) bases.push(bases[bases.length - 1] + 2 ** bits);
  return { maxLog, extraBits, bases, predefined };
}

/** The count of literals, the match's offset and its length. */
const FIELDS = [
  sequenceField(0, 9, [...times(16, 0), 1, 1, 1, 1, 2, 2, 3, 3, 4, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16], {
    log: 6,
    counts: [4, 3, ...times(11, 2), 1, 1, 1, ...times(9, 2), 3, 2, ...times(5, 1), ...times(4, -1)],
  }),
  sequenceField(1, 8, [...Array(32).keys()], {
    log: 5,
    counts: [...times(6, 1), 2, 2, 2, ...times(15, 1), ...times(5, -1)],
  }),
  sequenceField(3, 9, [...times(32, 0), 1, 1, 1, 1, 2, 2, 3, 3, 4, 4, 5, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16], {
    log: 6,
    counts: [1, 4, 3, ...times(6, 2), ...times(37, 1), ...times(7, -1)],
  }),
];

enum LiteralsType {
  Raw,
  Repeated,
  NewCode,
  SameCode,
}

enum TableMode {
  Predefined,
  OneSymbol,
  Described,
  Same,
}

/** A field's table starts with its log, or -1 until there is one. Two words follow for each state. */
const TABLE_WORDS = 1 + 2 * 512;

export class BlockDecoder {
  private readonly memory = new Holdings(threadMemory);
  private readonly input = this.memory.bytes(MAX_BLOCK_BYTES + 2 * PADDING).subarray(PADDING);
  private readonly literals = this.memory.bytes(MAX_BLOCK_BYTES + PADDING);
  private readonly huffman = this.memory.int32s(1 << MAX_HUFFMAN_BITS);
  private readonly tables = FIELDS.map(() => this.memory.int32s(TABLE_WORDS).fill(-1, 0, 1));
  private readonly recentOffsets = this.memory.int32s(3);
  private hasHuffman = false;
  /** What is still to be read of the block. */
  private rest = this.input;

  constructor() {
    this.recentOffsets.set([1, 4, 8]);
  }

  /** Appends to the window in `output`, which ends at `start`. Gives how many bytes that was. */
  decode(block: Uint8Array, output: Uint8Array, start: number): number {
    this.input.set(block);
    this.rest = this.input.subarray(0, block.length);
    const literalCount = this.readLiterals();
    const sequenceCount = this.readSequenceCount();
    if (sequenceCount > 0) {
      const modes = this.takeNumber(1);
      for (const index of FIELDS.keys()) this.readTable(index, (modes >> (6 - 2 * index)) & 3);
    }
    const [literalLengths, offsets, matchLengths] = this.tables.map(outputAddress);
    const length = kernel.zstdSequences(
      this.rest.byteOffset,
      this.rest.length,
      sequenceCount,
      literalLengths,
      offsets,
      matchLengths,
      outputAddress(this.recentOffsets),
      outputAddress(this.literals),
      literalCount,
      outputAddress(output),
      start,
      MAX_BLOCK_BYTES,
    );
    if (length < 0) throw corrupt('broken sequences');
    return length;
  }

  release(): void {
    this.memory.release();
  }

  private take(count: number): Buffer {
    if (count > this.rest.length) throw corrupt('a part that runs past its end');
    const taken = this.rest.subarray(0, count);
    this.rest = this.rest.subarray(count);
    return taken;
  }

  private takeNumber(bytes: number): number {
    return this.take(bytes).readUIntLE(0, bytes);
  }

  /** Gives their count. */
  private readLiterals(): number {
    const [type, sizeFormat] = [this.rest[0] & 3, (this.rest[0] >> 2) & 3];
    const isCoded = type >= LiteralsType.NewCode;
    const headerBytes = (isCoded ? [3, 3, 4, 5] : [1, 2, 1, 3])[sizeFormat];
    const sizes = Math.floor(this.takeNumber(headerBytes) / (headerBytes === 1 ? 8 : 16));
    // The header of coded literals has two sizes of equal width: before and after coding.
    const sizeRange = 2 ** (4 * headerBytes - 2);
    const count = isCoded ? sizes % sizeRange : sizes;
    if (count > MAX_BLOCK_BYTES) throw corrupt('too many literals');
    if (type === LiteralsType.Raw) this.literals.set(this.take(count));
    else if (type === LiteralsType.Repeated) this.literals.fill(this.takeNumber(1), 0, count);
    else {
      const coded = this.take(Math.floor(sizes / sizeRange));
      const tableBytes = type === LiteralsType.NewCode ? readHuffmanTable(coded, this.huffman) : 0;
      this.hasHuffman ||= tableBytes > 0;
      if (!this.hasHuffman) throw corrupt('no code for its literals');
      this.decodeLiterals(coded.subarray(tableBytes), sizeFormat === 0 ? 1 : 4, count);
    }
    return count;
  }

  /** The streams come after the lengths of all but the last, and have equal shares of the literals. */
  private decodeLiterals(coded: Buffer, streams: number, count: number): void {
    const share = Math.ceil(count / streams);
    for (let index = 0, at = 2 * (streams - 1); index < streams; index++) {
      const length = index < streams - 1 ? coded[2 * index] | (coded[2 * index + 1] << 8) : coded.length - at;
      const wanted = Math.min(share, count - index * share);
      const target = outputAddress(this.literals) + index * share;
      const fits = wanted >= 0 && length > 0 && at + length <= coded.length;
      if (!fits || !kernel.zstdLiterals(coded.byteOffset + at, length, outputAddress(this.huffman), target, wanted)) {
        throw corrupt('broken literals');
      }
      at += length;
    }
  }

  private readSequenceCount(): number {
    const first = this.takeNumber(1);
    if (first < 128) return first;
    return first < 255 ? ((first - 128) << 8) + this.takeNumber(1) : 0x7f00 + this.takeNumber(2);
  }

  private readTable(index: number, mode: TableMode): void {
    const { maxLog, extraBits, bases, predefined } = FIELDS[index];
    const table = this.tables[index];
    if (mode === TableMode.Same) {
      if (table[0] < 0) throw corrupt('no table for its sequences');
      return;
    }
    const [distribution, used] =
      mode === TableMode.Described ? readDistribution(this.rest, maxLog, extraBits.length) : [predefined, 0];
    this.take(used);
    const states = mode === TableMode.OneSymbol ? Int32Array.of(this.takeNumber(1)) : fseStates(distribution);
    table[0] = Math.log2(states.length);
    // The kernel has no use for the symbol itself, only for the range that it stands for.
    for (let state = 0; state < states.length; state++) {
      const symbol = states[state] & 0xff;
      if (symbol >= extraBits.length) throw corrupt('a broken table');
      table[1 + 2 * state] = states[state] - symbol + extraBits[symbol];
      table[2 + 2 * state] = bases[symbol];
    }
  }
}
