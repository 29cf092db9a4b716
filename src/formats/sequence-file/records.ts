// Finds the values of a SequenceFile's records, and unpacks them.
import { ByteBuilder } from '../../memory/bytes';
import { damaged } from '../columnar/errors';
import type { Unpacker } from '../compression/unpack';
import type { ReadRequest } from '../format';
import { checkSync, type Header, SYNC_BYTES, SYNC_ESCAPE, TEXT_CLASS } from '../hadoop/container';
import { FileInput, type Reading } from '../hadoop/input';
import { checkPartLength, partLimitOf } from '../hadoop/tables';
import { Cursor } from '../hadoop/writables';
import { LF } from '../scan/window';

/** Some records' values, end to end. A line feed follows each, as the text scanner expects. */
export interface Records {
  readonly values: ByteBuilder;
  /** The place of each value's line feed. */
  readonly ends: number[];
  /** Where in the file each record, or its block, starts. */
  readonly offsets: number[];
}

const READ_AHEAD_BYTES = 256 * 1024;
const BATCH_BYTES = 2 ** 20;
const MARK_BYTES = 4 + SYNC_BYTES;
/** Enough for a sync mark and the two lengths of a record. */
const PREAMBLE_BYTES = MARK_BYTES + 8;

type RecordFlow = Generator<Records | Promise<unknown>, void>;

export class RecordReader {
  private readonly input = new FileInput(this.request.source, READ_AHEAD_BYTES);
  private readonly records: Records = { values: new ByteBuilder(this.request.memory), ends: [], offsets: [] };
  private readonly unpackedLengths = new ByteBuilder(this.request.memory);
  private readonly unpackedValues = new ByteBuilder(this.request.memory);

  constructor(
    private readonly request: ReadRequest,
    private readonly header: Header,
    private readonly unpack: Unpacker | undefined,
  ) {}

  /** The records from the first sync mark at or after `start`, to the first at or after `end`. They come a batch at a time. */
  *between(start: number, end: number): RecordFlow {
    const { input, header } = this;
    this.clear();
    input.seek(Math.max(start, header.length));
    if (start > 0 && !(yield* this.seekSync(end))) return;
    while (!input.isAtEnd) {
      const { offset } = input;
      if (input.remaining < PREAMBLE_BYTES) yield* input.fill(PREAMBLE_BYTES);
      const length = input.int();
      if (length === SYNC_ESCAPE) {
        // The next split could not find a damaged mark, so it is checked here before this split ends.
        checkSync(input, header);
        if (offset >= end) break;
        if (header.isBlockCompressed && !input.isAtEnd) yield* this.readBlock(offset);
        continue;
      }
      if (header.isBlockCompressed) throw damaged(`the block at byte ${offset} lacks its sync mark`);
      const keyLength = input.int();
      input.checkLength(length, 'a record');
      checkPartLength(length, 'a record', this.request);
      if (input.remaining < length) yield* input.fill(length);
      input.skip(keyLength);
      this.addRecord(length - keyLength, offset);
      if (this.isFull) yield* this.flush();
    }
    yield* this.flush();
  }

  /** Whether a sync mark starts before `end`. If so, the input is left there. */
  private *seekSync(end: number): Reading<boolean> {
    const { input } = this;
    const mark = Buffer.concat([Buffer.alloc(4, 0xff), this.header.sync]);
    while (input.offset < end) {
      yield* input.fill(2 * MARK_BYTES);
      if (input.remaining < MARK_BYTES) break;
      const found = input.bytes.subarray(input.at, input.end).indexOf(mark);
      input.skip(found >= 0 ? found : input.remaining - MARK_BYTES + 1);
      if (found >= 0) return input.offset < end;
    }
    return false;
  }

  private addRecord(length: number, offset: number): void {
    const { input, unpackedValues } = this;
    if (!this.unpack) this.add(input, length, offset);
    else {
      const value = this.unpacked(input.take(length), unpackedValues);
      this.add(value, value.remaining, offset);
    }
  }

  /** A block is a count, and four compressed buffers: the keys' lengths, the keys, the values' lengths and the values. */
  private *readBlock(offset: number): RecordFlow {
    const { input } = this;
    yield* input.fill(5);
    const count = input.vint();
    for (let skipped = 0; skipped < 2; skipped++) {
      const length = yield* this.readBufferLength();
      input.seek(input.offset + length);
    }
    const lengths = yield* this.readBuffer(this.unpackedLengths);
    const values = yield* this.readBuffer(this.unpackedValues);
    for (let record = 0; record < count; record++) {
      this.add(values, lengths.vint(), offset);
      if (this.isFull) yield* this.flush();
    }
    if (lengths.remaining + values.remaining > 0)
      throw damaged(`the block at byte ${offset} has more than its records`);
  }

  private *readBufferLength(): Reading<number> {
    yield* this.input.fill(5);
    const length = this.input.vint();
    this.input.checkLength(length, 'a block');
    return length;
  }

  private *readBuffer(room: ByteBuilder): Reading<Cursor> {
    const length = yield* this.readBufferLength();
    checkPartLength(length, 'a block', this.request);
    yield* this.input.fill(length);
    return this.unpacked(this.input.take(length), room);
  }

  private unpacked(packed: Buffer, room: ByteBuilder): Cursor {
    if (!this.unpack) throw damaged('its blocks have no codec');
    room.clear();
    this.unpack(packed, room, partLimitOf(this.request));
    return new Cursor(room.bytes, 0, room.length);
  }

  /** Takes a value of `length` bytes, which starts by giving its own length again. */
  private add(source: Cursor, length: number, offset: number): void {
    const { values, ends, offsets } = this.records;
    const end = source.at + length;
    const ownLength = this.header.valueClass === TEXT_CLASS ? source.vint() : source.int();
    if (source.at + ownLength !== end) throw damaged(`a record at byte ${offset} has lengths that disagree`);
    const start = source.skip(ownLength);
    values.reserve(ownLength + 1);
    values.length += source.bytes.copy(values.bytes, values.length, start, end);
    ends.push(values.length);
    offsets.push(offset);
    values.byte(LF);
  }

  private get isFull(): boolean {
    return this.records.ends.length >= this.request.batchRows || this.records.values.length >= BATCH_BYTES;
  }

  private *flush(): RecordFlow {
    if (this.records.ends.length > 0) yield this.records;
    this.clear();
  }

  private clear(): void {
    const { values, ends, offsets } = this.records;
    values.clear();
    ends.length = offsets.length = 0;
  }
}
