import { HiveletError } from '../../../errors';
import { rowLimitText } from '../../../errors/limits';
import type { Allocator } from '../../../memory';
import { copy, ensureCapacity } from '../../../memory/addresses';
import { SLACK } from '../../../memory/bytes';
import type { OpenFile } from '../../../storage';
import type { Decompressor } from '../../codecs';
import { damaged } from '../../columnar/errors';
import { ChecksumError, SYNC_BYTES } from '../container';
import { FileCursor, MAX_LONG_BYTES, type Reading } from './cursor';
import type { Header } from './header';

export interface Block {
  /** Where it starts in the file. */
  readonly offset: number;
  readonly rows: number;
  /** Where its rows end, once unpacked. They start where those of the block before it end. */
  readonly end: number;
}

/** A block is usually 16 to 64 KB, which would make a small batch. So blocks are unpacked side by side, up to this. */
const RUN_BYTES = 2 ** 19;
const READ_AHEAD_BYTES = 2 ** 18;
/** A block is unpacked whole, and may be as long as this many of the longest rows. */
const ROWS_IN_BLOCK_LIMIT = 4;
/** Rows of no fields, or of only nulls, take no bytes. */
const MAX_EMPTY_ROWS = 2 ** 24;

/** Unpacks the blocks that start in a range of a file. */
export class BlockReader {
  /** The rows of the blocks that `next` last gave, with spare bytes after them. */
  bytes: Buffer;
  private readonly cursor: FileCursor;
  private readonly maxBlockBytes = ROWS_IN_BLOCK_LIMIT * this.rowLimit;
  private limit = 0;

  constructor(
    private readonly source: OpenFile,
    private readonly header: Header,
    private readonly decompressor: Decompressor | undefined,
    private readonly memory: Allocator,
    private readonly rowLimit: number,
  ) {
    this.cursor = new FileCursor(source, READ_AHEAD_BYTES, memory);
    this.bytes = memory.bytes(2 * RUN_BYTES);
  }

  /** A block starts just after a sync mark. A mark that is damaged is missed here, but not by the block that it ends. */
  *seek(start: number, end: number): Reading<void> {
    const { cursor, header } = this;
    this.limit = Math.min(end, this.source.size);
    cursor.position = Math.max(start, header.end) - SYNC_BYTES;
    while (cursor.position + SYNC_BYTES < this.limit) {
      const { position } = cursor;
      const length = Math.min(READ_AHEAD_BYTES, this.limit - position);
      yield* cursor.load(length);
      const found = cursor.bytes(length).indexOf(header.sync);
      if (found >= 0) {
        cursor.position = position + found + SYNC_BYTES;
        return;
      }
      cursor.position -= SYNC_BYTES - 1;
    }
    cursor.position = this.limit;
  }

  /** The next run of blocks. It is empty at the end of the range. */
  *next(): Reading<Block[]> {
    const { cursor } = this;
    const blocks: Block[] = [];
    for (let end = 0; end < RUN_BYTES && blocks.length < RUN_BYTES / SYNC_BYTES && cursor.position < this.limit; ) {
      const offset = cursor.position;
      yield* cursor.load(2 * MAX_LONG_BYTES);
      const [rows, storedLength] = [cursor.length(), cursor.length()];
      cursor.checkRemaining(storedLength + SYNC_BYTES);
      if (storedLength > this.maxBlockBytes) throw this.tooLong(offset, 'is');
      yield* cursor.load(storedLength + SYNC_BYTES);
      const stored = cursor.bytes(storedLength);
      if (!cursor.bytes(SYNC_BYTES).equals(this.header.sync)) {
        throw damaged(`the block at byte ${offset} does not end with the file's sync mark`);
      }
      const length = this.unpack(stored, end, offset);
      if (rows > (length || MAX_EMPTY_ROWS)) throw damaged(`the block at byte ${offset} is too short for its rows`);
      end += length;
      blocks.push({ offset, rows, end });
    }
    return blocks;
  }

  /** A block does not say how long it is unpacked, and a codec fails alike on damage and on too little room. */
  private unpack(stored: Buffer, start: number, offset: number): number {
    const { decompressor, maxBlockBytes } = this;
    for (let room = stored.length; ; room = Math.min(4 * room, maxBlockBytes)) {
      this.bytes = ensureCapacity(this.bytes, start + room + SLACK, this.memory);
      const target = this.bytes.subarray(start, Math.min(start + maxBlockBytes, this.bytes.length - SLACK));
      if (!decompressor || stored.length === 0) {
        copy(stored, target);
        return stored.length;
      }
      try {
        return decompressor.decompress(stored, target);
      } catch (error) {
        if (!(error instanceof HiveletError) || error instanceof ChecksumError || error.kind !== 'data') throw error;
        if (target.length >= maxBlockBytes)
          throw this.tooLong(offset, `holds corrupt ${this.header.codec} data, or is`);
        room = target.length;
      }
    }
  }

  private tooLong(offset: number, verb: string): HiveletError {
    const limit = `${ROWS_IN_BLOCK_LIMIT} times the limit for a row, ${rowLimitText(this.rowLimit)}`;
    return damaged(`the block at byte ${offset} ${verb} longer than ${limit}`);
  }
}
