// The pages of one chunk, fetched from the file one at a time. Passing over a page costs only the read of its header.
import { crc32 } from 'node:zlib';
import type { Allocator } from '../../../memory';
import { copy } from '../../../memory/addresses';
import { SLACK } from '../../../memory/bytes';
import { type OpenFile, readAtOnce } from '../../../storage';
import type { Decompressor } from '../../codecs';
import { damaged } from '../../columnar/errors';
import { type Chunk, startOf } from '../metadata/footer';
import { PageHeader } from '../metadata/structures';
import { ThriftInput } from '../metadata/thrift';

/** Enough for a header, unless it has statistics of long values. */
const HEADER_BYTES = 512;

/** Before version 1.2.9, parquet-mr left the dictionary's header out of a chunk's sizes. */
const UNCOUNTED_BYTES = 100;

/** Some writers misstate how long a chunk is uncompressed, so a page up to this size needs no more evidence. */
const PLAUSIBLE_PAGE_BYTES = 16 * 2 ** 20;

export interface PageSource {
  readonly file: OpenFile;
  readonly verifiesChecksums: boolean;
  /** In the heap. */
  readonly memory: Allocator;
}

export class ChunkPages {
  private offset: number;
  private readonly end: number;

  constructor(
    private readonly source: PageSource,
    private readonly chunk: Chunk,
    private readonly codec: Decompressor | undefined,
  ) {
    this.offset = startOf(chunk);
    const end = this.offset + chunk.compressedBytes;
    if (this.offset < 0 || end > source.file.size) throw damaged('a column lies outside the file');
    this.end = Math.min(end + UNCOUNTED_BYTES, source.file.size);
  }

  /** It must be followed by `skipBody` or `readBody`. */
  readHeader(): PageHeader {
    const available = this.end - this.offset;
    if (available <= 0) throw damaged('a column has fewer values than the footer says');
    for (let length = Math.min(HEADER_BYTES, available); ; length = Math.min(16 * length, available)) {
      const input = new ThriftInput(this.fetch(Buffer.allocUnsafe(length)), 'the header of a page');
      try {
        const header = PageHeader.read(input);
        this.offset += input.offset;
        if (!this.fits(header)) throw input.malformed();
        return header;
      } catch (error) {
        if (!input.isExhausted || length === available) throw error;
      }
    }
  }

  skipBody(header: PageHeader): void {
    this.offset += header.compressedBytes;
  }

  /** The page's bytes, uncompressed, and followed by `SLACK` spare ones. */
  readBody(header: PageHeader, memory: Allocator): Buffer {
    const { compressedBytes, uncompressedBytes, dataV2 } = header;
    const { codec, source } = this;
    const allocate = (length: number): Buffer => memory.bytes(length + SLACK).subarray(0, length);
    if (!codec || dataV2?.isCompressed === false) return this.fetchBody(header, allocate(compressedBytes));
    const body = allocate(uncompressedBytes);
    const stored = source.memory.bytes(compressedBytes);
    try {
      this.fetchBody(header, stored);
      // The second version of a page leaves its levels uncompressed.
      const levelBytes = levelBytesOf(header);
      copy<Uint8Array>(stored.subarray(0, levelBytes), body);
      const values = body.subarray(levelBytes);
      if (values.length > 0 && codec.decompress(stored.subarray(levelBytes), values) < values.length) {
        throw damaged('a page is shorter than its header says');
      }
      return body;
    } finally {
      source.memory.free(stored);
    }
  }

  /** No length is allocated unless both the page's header and the footer allow it. */
  private fits(header: PageHeader): boolean {
    const { compressedBytes, uncompressedBytes, dataV2 } = header;
    return (
      Math.min(dataV2?.definitionBytes ?? 0, dataV2?.repetitionBytes ?? 0) >= 0 &&
      levelBytesOf(header) <= Math.min(compressedBytes, uncompressedBytes) &&
      compressedBytes <= this.end - this.offset &&
      uncompressedBytes <= Math.max(this.chunk.uncompressedBytes, PLAUSIBLE_PAGE_BYTES)
    );
  }

  private fetchBody(header: PageHeader, target: Buffer): Buffer {
    this.fetch(target);
    this.skipBody(header);
    if (header.checksum !== undefined && this.source.verifiesChecksums && (crc32(target) | 0) !== header.checksum) {
      throw damaged('a page does not match its checksum');
    }
    return target;
  }

  private fetch(target: Buffer): Buffer {
    if (readAtOnce(this.source.file, this.offset, target) < target.length) throw damaged('it has been cut short');
    return target;
  }
}

const levelBytesOf = ({ dataV2 }: PageHeader): number => (dataV2 ? dataV2.repetitionBytes + dataV2.definitionBytes : 0);
