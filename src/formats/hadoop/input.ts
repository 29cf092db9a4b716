import { type OpenFile, whenReady } from '../../storage';
import { damaged } from '../columnar/errors';
import { Cursor } from './writables';

/** Code that may have to wait for a file, as part of a `Flow`. */
export type Reading<Result = void> = Generator<Promise<unknown>, Result>;

/** Runs such code outside a flow. */
export async function awaited<Result>(reading: Reading<Result>): Promise<Result> {
  for (let step = reading.next(); ; step = reading.next()) {
    if (step.done) return step.value;
    await step.value;
  }
}

/** A cursor over the part of a file that has been read. What it gives is valid until more is read. */
export class FileInput extends Cursor {
  /** Where `bytes` starts in the file. */
  private origin = 0;

  constructor(
    private readonly source: OpenFile,
    private readonly readAheadBytes: number,
  ) {
    super(Buffer.alloc(0));
  }

  get offset(): number {
    return this.origin + this.at;
  }

  get isAtEnd(): boolean {
    return this.offset >= this.source.size;
  }

  seek(offset: number): void {
    if (offset >= this.origin && offset <= this.origin + this.end) this.at = offset - this.origin;
    else [this.origin, this.at, this.end] = [offset, 0, 0];
  }

  /** Makes this many bytes available, or all that the file has left. */
  *fill(count: number): Reading {
    const { offset, source } = this;
    if (this.remaining >= Math.min(count, source.size - offset)) return;
    const wanted = Math.min(Math.max(count, this.readAheadBytes), source.size - offset);
    if (wanted > this.bytes.length) this.bytes = Buffer.allocUnsafe(wanted);
    [this.origin, this.at, this.end] = [offset, 0, 0];
    this.end = yield* whenReady(source.read(offset, this.bytes.subarray(0, wanted)));
  }

  /** Refuses a length that the file gives for what follows, unless the file has that much. */
  checkLength(length: number, what: string): void {
    if (length < 0) throw damaged(`${what} before byte ${this.offset} has a negative length`);
    if (length <= this.source.size - this.offset) return;
    throw damaged(`${what} at byte ${this.offset} runs past the end of the file, which may have been cut short`);
  }

  protected override overrun(): Error {
    return damaged(`the file is cut short, or has a wrong length, near byte ${this.offset}`);
  }
}
