// The streams of the stripe that is being written. Each is compressed a chunk at a time as it fills.
import { type Allocator, Arena } from '../../../memory';
import { copy, inputAddress, outputAddress, threadMemory } from '../../../memory/addresses';
import { ByteBuilder } from '../../../memory/bytes';
import { kernel } from '../../../memory/kernel';
import { type Codec, maxCompressedLength } from '../../codecs';
import { CHUNK_HEADER_BYTES } from '../layout';

export interface StreamTarget {
  readonly codec: Codec | undefined;
  readonly chunkBytes: number;
  readonly memory: Allocator;
}

export interface Stream {
  /** Ends a row group, and notes the position of the next. */
  mark(): void;
  /** For each row group, the numbers that a reader needs to start there. */
  readonly marks: readonly (readonly number[])[];
  /** Gives all its bytes, in pieces. */
  finish(): readonly Uint8Array[];
}

/** For the one chunk that a thread is compressing. */
const scratch = new Arena(threadMemory);

const SAMPLE_BYTES = 4096;
/** A small stripe has many chunks so short that starting a codec costs more than they could save. */
const MIN_COMPRESSED_BYTES = 128;

export class OutputStream implements Stream {
  readonly marks: number[][];
  private readonly chunks: Uint8Array[] = [];
  private length = 0;
  private wasIncompressible = false;
  private readonly pending: ByteBuilder;

  constructor(private readonly target: StreamTarget) {
    this.pending = new ByteBuilder(target.memory);
    this.marks = [target.codec ? [0, 0] : [0]];
  }

  /** Lets `fill` write up to that many bytes at an address. It gives how many it wrote. */
  write(maxBytes: number, fill: (address: number) => number): void {
    const { pending } = this;
    const { chunkBytes } = this.target;
    pending.reserve(maxBytes);
    const address = outputAddress(pending.bytes);
    pending.length += fill(address + pending.length);
    let start = 0;
    for (; pending.length - start >= chunkBytes; start += chunkBytes) {
      this.addChunk(pending.bytes.subarray(start, start + chunkBytes));
    }
    pending.length -= start;
    if (start > 0) kernel.copyMemory(address, address + start, pending.length);
  }

  append(bytes: Uint8Array): void {
    for (let start = 0; start < bytes.length; start += this.target.chunkBytes) {
      const part = bytes.subarray(start, start + this.target.chunkBytes);
      this.write(part.length, (address) => {
        kernel.copyMemory(address, inputAddress(part), part.length);
        return part.length;
      });
    }
  }

  mark(): void {
    this.marks.push(this.target.codec ? [this.length, this.pending.length] : [this.length + this.pending.length]);
  }

  finish(): readonly Uint8Array[] {
    // Java's reader fails if it skips to a row group that starts at the very end of an uncompressed stream.
    const [lastGroupStart] = this.marks.at(-2) ?? [];
    if (!this.target.codec && lastGroupStart > 0 && lastGroupStart === this.length + this.pending.length) {
      this.pending.byte(0);
    }
    if (this.pending.length > 0) this.addChunk(this.pending.contents());
    this.target.memory.free(this.pending.bytes);
    return this.chunks;
  }

  private addChunk(plain: Uint8Array): void {
    const { codec, memory } = this.target;
    const stored = codec && plain.length >= MIN_COMPRESSED_BYTES ? this.shrunk(plain, codec) : plain;
    const headerBytes = codec ? CHUNK_HEADER_BYTES : 0;
    const chunk = copy(stored, memory.bytes(headerBytes + stored.length), headerBytes) as Buffer;
    if (codec) chunk.writeUIntLE(2 * stored.length + Number(stored === plain), 0, CHUNK_HEADER_BYTES);
    this.chunks.push(chunk);
    this.length += chunk.length;
  }

  /** Gives `plain` itself if it does not compress. After one such chunk, as of random ids, a sample is tried first. */
  private shrunk(plain: Uint8Array, codec: Codec): Uint8Array {
    const space = scratch.reset().bytes(maxCompressedLength(plain.length));
    const sample = plain.subarray(0, SAMPLE_BYTES);
    if (this.wasIncompressible && codec.compress(sample, space) >= sample.length) return plain;
    const length = codec.compress(plain, space);
    this.wasIncompressible = length >= plain.length;
    return this.wasIncompressible ? plain : space.subarray(0, length);
  }
}

/** Values wait until there are this many, so that small batches do not make short runs. */
const HELD_VALUES = 1024;

/** A stream of bytes or integers in runs. Each row group starts a new run. */
export class RunWriter implements Stream {
  private readonly output: OutputStream;
  private readonly held: ByteBuilder;
  private readonly width: number;

  constructor(
    private readonly target: StreamTarget,
    private readonly values: 'bytes' | 'signed' | 'unsigned',
  ) {
    this.output = new OutputStream(target);
    this.held = new ByteBuilder(target.memory);
    this.width = values === 'bytes' ? 1 : 8;
  }

  get marks(): number[][] {
    return this.output.marks.map((mark) => [...mark, 0]);
  }

  /** Takes bytes, or 64-bit integers. */
  append(values: Uint8Array | BigInt64Array): void {
    const { held } = this;
    const address = inputAddress(values);
    for (let start = 0; start < values.byteLength; ) {
      const length = Math.min(values.byteLength - start, HELD_VALUES * this.width - held.length);
      held.reserve(length);
      kernel.copyMemory(outputAddress(held.bytes) + held.length, address + start, length);
      held.length += length;
      start += length;
      if (held.length === HELD_VALUES * this.width) this.flush();
    }
  }

  mark(): void {
    this.flush();
    this.output.mark();
  }

  finish(): readonly Uint8Array[] {
    this.flush();
    this.target.memory.free(this.held.bytes);
    return this.output.finish();
  }

  private flush(): void {
    const { held, output, values } = this;
    const [address, count] = [outputAddress(held.bytes), held.length / this.width];
    if (count === 0) return;
    if (values === 'bytes') output.write(2 * count, (out) => kernel.orcEncodeBytes(address, count, out));
    else output.write(12 * count + 32, (out) => kernel.orcEncodeIntegers(address, count, values === 'signed', out));
    held.clear();
  }
}

/** A row group may start in the middle of a byte, which is then the first of its run. */
export class BitWriter implements Stream {
  private readonly bytes: RunWriter;
  private readonly firstBits = [0];
  private partialByte = 0;
  private partialBits = 0;

  constructor(target: StreamTarget) {
    this.bytes = new RunWriter(target, 'bytes');
  }

  get marks(): number[][] {
    return this.bytes.marks.map((mark, group) => [...mark, this.firstBits[group]]);
  }

  /** Sets a bit where a flag equals `flagged`, or without flags everywhere. */
  append(flags: Uint8Array | Int32Array | null, count: number, flagged: 0 | 1, arena: Allocator): void {
    const bits = this.partialBits + count;
    const packed = arena.bytes((bits >> 3) + 1);
    packed[0] = this.partialByte;
    const width = flags?.BYTES_PER_ELEMENT ?? 0;
    kernel.orcPackBits(inputAddress(flags), width, count, flagged, this.partialBits, outputAddress(packed));
    this.bytes.append(packed.subarray(0, -1));
    this.partialBits = bits & 7;
    this.partialByte = packed[bits >> 3] & (0xff00 >> this.partialBits);
  }

  mark(): void {
    this.bytes.mark();
    this.firstBits.push(this.partialBits);
  }

  finish(): readonly Uint8Array[] {
    if (this.partialBits > 0) this.bytes.append(Uint8Array.of(this.partialByte));
    return this.bytes.finish();
  }
}
