// Zstandard (RFC 8878), decoded a block at a time. The library of `../../codecs` needs a whole frame in memory, and the
// `zstd` program makes one frame of a file of any size.
//
// A block is **literals**, spelt in a Huffman code, and **sequences**, each of which copies some literals and then a
// match from the **window** of earlier output. The headers and tables are read here, and the loops are in the kernel.
import { ensureCapacity, outputAddress, threadMemory } from '../../../memory/addresses';
import { kernel } from '../../../memory/kernel';
import { damaged } from '../../columnar/errors';
import { type Decoding, endsEarly, takeExactly } from '../decoding';
import { BlockDecoder, MAX_BLOCK_BYTES, PADDING } from './blocks';
import { corrupt } from './tables';

const FRAME_MAGIC = 0xfd2fb528;
/** Without its lowest four bits, which may be anything. */
const SKIPPABLE_MAGIC = 0x184d2a5;
/** The `zstd` program has the same limit. */
const MAX_WINDOW_BYTES = 128 * 2 ** 20;

enum BlockType {
  Raw,
  Repeated,
  Compressed,
}

interface FrameHeader {
  readonly windowBytes: number;
  readonly contentBytes: number | undefined;
  readonly hasChecksum: boolean;
}

export function* decodeZstd(): Decoding {
  for (let start = yield 4; start.length > 0; start = yield 4) {
    if (start.length < 4) throw endsEarly();
    const magic = start.readUInt32LE(0);
    if (magic === FRAME_MAGIC) yield* decodeFrame(yield* readFrameHeader());
    else if (magic >>> 4 !== SKIPPABLE_MAGIC) throw damaged('a frame lacks its signature');
    else {
      for (let left = yield* readNumber(4); left > 0; left -= MAX_BLOCK_BYTES) {
        yield* takeExactly(Math.min(left, MAX_BLOCK_BYTES));
      }
    }
  }
}

function* readNumber(bytes: number): Decoding<number> {
  return (yield* takeExactly(bytes)).reduceRight((number, byte) => 256 * number + byte, 0);
}

function* readFrameHeader(): Decoding<FrameHeader> {
  const flags = yield* readNumber(1);
  const isOneSegment = (flags & 0x20) !== 0;
  const window = isOneSegment ? 0 : yield* readNumber(1);
  if ((yield* readNumber([0, 1, 2, 4][flags & 3])) !== 0) throw damaged('a frame needs a dictionary');
  const sizeBytes = [isOneSegment ? 1 : 0, 2, 4, 8][flags >>> 6];
  const size = (yield* readNumber(sizeBytes)) + (sizeBytes === 2 ? 256 : 0);
  const windowBytes = isOneSegment ? size : 2 ** (7 + (window >>> 3)) * (8 + (window & 7));
  if (windowBytes > MAX_WINDOW_BYTES) throw damaged('a frame needs a window of more than 128 MiB');
  return { windowBytes, contentBytes: sizeBytes > 0 ? size : undefined, hasChecksum: (flags & 4) !== 0 };
}

function* decodeFrame({ windowBytes, contentBytes, hasChecksum }: FrameHeader): Decoding {
  const frame = new FrameOutput(windowBytes, hasChecksum);
  try {
    for (let header = 0; (header & 1) === 0; ) {
      header = yield* readNumber(3);
      const [type, size] = [(header >>> 1) & 3, header >>> 3];
      if (size > MAX_BLOCK_BYTES || type > BlockType.Compressed) throw corrupt('an impossible header');
      yield frame.append(type, size, yield* takeExactly(type === BlockType.Repeated ? 1 : size));
    }
    if (frame.totalBytes !== (contentBytes ?? frame.totalBytes)) throw damaged('a frame is not as long as it says');
    if (hasChecksum && (yield* readNumber(4)) !== frame.checksum()) throw damaged('a frame has a wrong checksum');
  } finally {
    frame.release();
  }
}

/** XXH64 takes its input in stripes of this size, and keeps as many bytes of state. */
const STRIPE_BYTES = 32;

/** The latest output of a frame. It grows with what is really decoded, whatever the header claims. */
class FrameOutput {
  totalBytes = 0;
  private readonly blocks = new BlockDecoder();
  private readonly hashState = threadMemory.bytes(STRIPE_BYTES);
  private bytes = threadMemory.bytes(MAX_BLOCK_BYTES + PADDING);
  private end = 0;

  constructor(
    private readonly windowBytes: number,
    private readonly hasChecksum: boolean,
  ) {
    kernel.xxh64Start(outputAddress(this.hashState));
  }

  /** Decodes a block, and gives its bytes. */
  append(type: BlockType, size: number, block: Buffer): Uint8Array {
    this.makeRoom();
    const { bytes, end: start } = this;
    if (type === BlockType.Raw) bytes.set(block, start);
    else if (type === BlockType.Repeated) bytes.fill(block[0], start, start + size);
    const length = type === BlockType.Compressed ? this.blocks.decode(block, bytes, start) : size;
    const unhashed = this.totalBytes % STRIPE_BYTES;
    if (this.hasChecksum) {
      kernel.xxh64Stripes(outputAddress(this.hashState), outputAddress(bytes) + start - unhashed, unhashed + length);
    }
    this.end += length;
    this.totalBytes += length;
    return bytes.subarray(start, this.end);
  }

  checksum(): number {
    const tail = outputAddress(this.bytes) + this.end - (this.totalBytes % STRIPE_BYTES);
    return kernel.xxh64Finish(outputAddress(this.hashState), tail, this.totalBytes) >>> 0;
  }

  release(): void {
    this.blocks.release();
    threadMemory.free(this.hashState);
    threadMemory.free(this.bytes);
  }

  private makeRoom(): void {
    const needed = this.end + MAX_BLOCK_BYTES + PADDING;
    if (needed <= this.bytes.length) return;
    const kept = this.windowBytes + STRIPE_BYTES;
    // Sliding the window is worth its copy only if that frees a good part of the buffer.
    if (this.end < 1.5 * kept + MAX_BLOCK_BYTES) this.bytes = ensureCapacity(this.bytes, needed, threadMemory);
    else {
      kernel.copyMemory(outputAddress(this.bytes), outputAddress(this.bytes) + this.end - kept, kept);
      this.end = kept;
    }
  }
}
