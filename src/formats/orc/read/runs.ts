import type { Allocator } from '../../../memory';
import { copy } from '../../../memory/addresses';
import { kernel } from '../../../memory/kernel';
import { damaged } from '../../columnar/errors';
import { endsEarly, type InputStream, type Positions } from './input-stream';

/** One of the run-length encodings. `src/kernel/orc/decode-runs.ts` gives the contract of `decode`. */
export interface RunEncoding {
  /** The bytes of one decoded value. */
  readonly width: number;
  /** The most values that a run holds. */
  readonly maxRun: number;
  decode(source: number, limit: number, wanted: number, out: number): number;
}

export const BYTE_RUNS: RunEncoding = { width: 1, maxRun: 130, decode: (...args) => kernel.orcDecodeBytes(...args) };
export const WIDE_VARINTS: RunEncoding = {
  width: 16,
  maxRun: 1,
  decode: (...args) => kernel.orcDecodeWideVarints(...args),
};

export function integerRuns(version: 1 | 2, signed: boolean): RunEncoding {
  const decode = version === 1 ? kernel.orcDecodeIntegersV1 : kernel.orcDecodeIntegersV2;
  return { width: 8, maxRun: 512, decode: (source, limit, wanted, out) => decode(source, limit, wanted, out, signed) };
}

/** More than the longest run: 512 values and 31 patches of eight bytes, and their header. */
const MAX_RUN_BYTES = 4400;
/** The kernels write whole vectors, and so up to this much past their last value. */
const OVERRUN_BYTES = 64;

/** The values of a run-length encoded stream, so many at a time, wherever the runs and the chunks end. */
export class RunReader {
  /** The rest of the last run that was decoded. */
  private rest: Uint8Array = new Uint8Array(0);
  private restSpace: Uint8Array | undefined = undefined;
  /** How many values of the first run a seek has left to pass over. */
  private unwanted = 0;

  constructor(
    private readonly stream: InputStream,
    private readonly encoding: RunEncoding,
    private readonly lasting: Allocator,
  ) {}

  /** The caller may overwrite what it is given. */
  read(count: number, allocator: Allocator): Buffer {
    const { width, maxRun } = this.encoding;
    const [first, wanted] = [this.unwanted, this.unwanted + count];
    this.unwanted = 0;
    const out = allocator.bytes((wanted + maxRun) * width + OVERRUN_BYTES);
    copy(this.rest, out);
    let decoded = this.rest.length / width;
    while (decoded < wanted) decoded += this.decode(wanted - decoded, out.byteOffset + decoded * width);
    this.keep(out.subarray(wanted * width, decoded * width));
    return out.subarray(first * width, wanted * width);
  }

  seek(positions: Positions): void {
    this.stream.seek(positions);
    this.rest = this.rest.subarray(0, 0);
    this.unwanted = this.encoding.maxRun > 1 ? positions() : 0;
    // A writer may hold back more values than one run takes.
    if (this.unwanted > 2 ** 16) throw damaged('its row index points outside a run');
  }

  private decode(wanted: number, out: number): number {
    const { stream } = this;
    stream.fill(2 * MAX_RUN_BYTES);
    const available = stream.end - stream.start;
    if (available === 0) throw endsEarly();
    const source = stream.window.byteOffset + stream.start;
    const count = this.encoding.decode(source, available - (stream.isFullyLoaded ? 0 : MAX_RUN_BYTES), wanted, out);
    if (count < 0) throw damaged('a run of values is malformed');
    stream.start += kernel.orcBytesConsumed(source);
    if (stream.start > stream.end) throw endsEarly();
    return count;
  }

  private keep(rest: Uint8Array): void {
    if (rest.length > 0) this.restSpace ??= this.lasting.bytes(this.encoding.maxRun * this.encoding.width);
    this.rest = this.restSpace ? copy(rest, this.restSpace).subarray(0, rest.length) : this.rest;
  }
}

export interface Flags {
  /** A byte for each value. */
  readonly flags: Uint8Array;
  readonly unflagged: number;
}

/** Booleans are packed into bytes, and those into runs. */
export class BitReader {
  private readonly bytes: RunReader;
  /** The byte that holds the next bit, unless that is the first of its byte, or a seek has left the byte unread. */
  private current: number | undefined = undefined;
  private usedBits = 0;

  constructor(stream: InputStream, lasting: Allocator) {
    this.bytes = new RunReader(stream, BYTE_RUNS, lasting);
  }

  /** Flags the bits that are equal to `flagged`. */
  read(count: number, flagged: 0 | 1, allocator: Allocator): Flags {
    const flags = allocator.bytes(count + OVERRUN_BYTES).subarray(0, count);
    if (count === 0) return { flags, unflagged: 0 };
    const endBit = this.usedBits + count;
    const packed = allocator.bytes(Math.ceil(endBit / 8));
    const held = this.current === undefined ? 0 : 1;
    packed[0] = this.current ?? 0;
    copy(this.bytes.read(packed.length - held, allocator), packed, held);
    const unflagged = kernel.orcExpandBits(packed.byteOffset, this.usedBits, count, flagged, flags.byteOffset);
    this.usedBits = endBit % 8;
    this.current = this.usedBits === 0 ? undefined : packed[packed.length - 1];
    return { flags, unflagged };
  }

  seek(positions: Positions): void {
    this.bytes.seek(positions);
    this.current = undefined;
    this.usedBits = positions();
    if (this.usedBits > 8) throw damaged('its row index points outside a byte');
  }
}
