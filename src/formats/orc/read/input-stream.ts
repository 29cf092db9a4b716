import { type Allocator, Arena } from '../../../memory';
import { copy, threadMemory } from '../../../memory/addresses';
import { SLACK } from '../../../memory/bytes';
import { kernel } from '../../../memory/kernel';
import type { Decompressor } from '../../codecs';
import { damaged } from '../../columnar/errors';
import { CHUNK_HEADER_BYTES } from '../layout';

/** The bytes of a file, and how its streams are compressed. */
export interface StreamSource {
  /** Fills `target` from that position in the file. */
  read(target: Uint8Array, position: number): void;
  readonly codec: Decompressor | undefined;
  /** No chunk is longer than this, compressed or not. */
  readonly chunkBytes: number;
}

export interface Extent {
  readonly offset: number;
  readonly length: number;
}

/** The numbers that a row index gives for one column. Each of its streams takes those that it needs, in turn. */
export type Positions = () => number;

const MAX_WINDOW_BYTES = 2 ** 30;

/** For the one chunk that a thread is working on. */
const scratch = new Arena(threadMemory);

/**
 * One stream of a stripe, decompressed a chunk at a time into a window that slides along it.
 * The bytes of `window` from `start` to `end` are the next in the stream, and stay in place until it is next filled.
 */
export class InputStream {
  window: Buffer = Buffer.alloc(0);
  start = 0;
  end = 0;
  /** The offset in the stream of the first chunk that has not been read. */
  private nextChunk = 0;
  /** That chunk's header, if it was read along with the chunk before. */
  private nextHeader: number | undefined = undefined;
  /** For each chunk still in the window, its offset in the stream and where its first byte is, or would be. */
  private chunks: { readonly offset: number; start: number }[] = [];

  constructor(
    private readonly source: StreamSource,
    private readonly extent: Extent,
    private readonly allocator: Allocator,
  ) {}

  get isFullyLoaded(): boolean {
    return this.nextChunk >= this.extent.length;
  }

  /** Has at least that many bytes ready, or all that are left. The window grows only as real bytes arrive. */
  fill(bytes: number): void {
    while (this.end - this.start < bytes && !this.isFullyLoaded) {
      this.dropConsumed();
      if (this.source.codec) this.loadChunk(this.source.codec);
      else this.loadPlain(Math.max(bytes - this.end, this.source.chunkBytes));
    }
  }

  /** The next bytes, in place, with spare bytes after them. */
  take(length: number): Buffer {
    this.reserve(0);
    this.fill(length);
    if (this.end - this.start < length) throw endsEarly();
    this.start += length;
    return this.window.subarray(this.start - length, this.start + SLACK);
  }

  seek(positions: Positions): void {
    const offset = positions();
    if (offset > this.extent.length) throw damaged('its row index points outside a stream');
    const within = this.source.codec ? positions() : 0;
    // A small column may have all its row groups in one chunk, which is then decompressed only once.
    const chunk = this.chunks.find((loaded) => loaded.offset === offset && loaded.start + within >= 0);
    if (chunk && chunk.start + within <= this.end) this.start = chunk.start + within;
    else {
      [this.start, this.end, this.nextChunk, this.nextHeader, this.chunks] = [0, 0, offset, undefined, []];
      this.take(within);
    }
  }

  close(): void {
    if (this.window.length > 0) this.allocator.free(this.window);
    this.window = Buffer.alloc(0);
  }

  private dropConsumed(): void {
    const { start, window } = this;
    if (start === 0) return;
    kernel.copyMemory(window.byteOffset, window.byteOffset + start, this.end - start);
    for (const chunk of this.chunks) chunk.start -= start;
    this.chunks = this.chunks.filter((_, i, all) => i === all.length - 1 || all[i + 1].start > 0);
    this.end -= start;
    this.start = 0;
  }

  private reserve(extra: number): void {
    const needed = this.end + extra + SLACK;
    if (needed <= this.window.length) return;
    if (needed > MAX_WINDOW_BYTES) throw damaged('a stream holds more than 1 GiB for one batch of rows');
    const larger = this.allocator.bytes(needed + (this.isFullyLoaded ? 0 : Math.ceil(needed / 4)));
    copy(this.window.subarray(0, this.end), larger);
    this.close();
    this.window = larger;
  }

  private loadPlain(wanted: number): void {
    const length = Math.min(wanted, this.extent.length - this.nextChunk);
    const position = this.extent.offset + this.nextChunk;
    this.nextChunk += length;
    this.reserve(length);
    this.source.read(this.window.subarray(this.end, this.end + length), position);
    this.end += length;
  }

  private loadChunk(codec: Decompressor): void {
    const { chunkBytes } = this.source;
    scratch.reset();
    const offset = this.nextChunk;
    const header = this.nextHeader ?? this.readRaw(offset, CHUNK_HEADER_BYTES).readUIntLE(0, CHUNK_HEADER_BYTES);
    const length = header >>> 1;
    this.nextChunk += CHUNK_HEADER_BYTES + length;
    const raw = this.readRaw(offset + CHUNK_HEADER_BYTES, length + (this.isFullyLoaded ? 0 : CHUNK_HEADER_BYTES));
    this.nextHeader = this.isFullyLoaded ? undefined : raw.readUIntLE(length, CHUNK_HEADER_BYTES);
    this.chunks.push({ offset, start: this.end });

    const stored = raw.subarray(0, length);
    if (header & 1) this.append(stored);
    else if (this.end + chunkBytes + SLACK <= this.window.length) {
      this.end += codec.decompress(stored, this.window.subarray(this.end, this.end + chunkBytes));
    } else {
      // Most streams of a wide table are far shorter than a chunk may be, so the window is sized by what comes out.
      const plain = scratch.bytes(chunkBytes);
      this.append(plain.subarray(0, codec.decompress(stored, plain)));
    }
  }

  private append(bytes: Uint8Array): void {
    this.reserve(bytes.length);
    copy(bytes, this.window, this.end);
    this.end += bytes.length;
  }

  private readRaw(offset: number, length: number): Buffer {
    if (offset + length > this.extent.length) throw damaged('a compressed chunk runs past the end of its stream');
    const bytes = scratch.bytes(length);
    this.source.read(bytes, this.extent.offset + offset);
    return bytes;
  }
}

export function endsEarly(): Error {
  return damaged('a stream ends before its last value');
}

/** A whole section of metadata, copied out of the heap. */
export function readSection(source: StreamSource, extent: Extent): Uint8Array {
  const stream = new InputStream(source, extent, threadMemory);
  try {
    stream.fill(Number.POSITIVE_INFINITY);
    return new Uint8Array(stream.window.subarray(0, stream.end));
  } finally {
    stream.close();
  }
}
