/** Uses a chunk without keeping it, and says whether it wants another. */
export type Taker = (chunk: Uint8Array) => boolean;

export interface Chunks extends AsyncIterable<Uint8Array> {
  /** A faster way to go on, for a source that can reuse its buffer. It gives whether the end was reached. */
  pour?(take: Taker): Promise<boolean>;
  /** Lets go of a source that was opened for this stream alone. */
  release?(): void;
}

/** Bytes that arrive over time, and stay in view until they are consumed: a sample can be taken without losing it. */
export class ByteStream {
  /** How many bytes have been consumed. */
  offset = 0;
  /** How many lines have been consumed, if the reader counts them. */
  lines = 0;
  /** Nothing will follow what is buffered. */
  ended = false;
  private chunks: Uint8Array[] = [];
  private size = 0;
  private pending: Promise<void> | undefined;
  private readonly iterator: AsyncIterator<Uint8Array>;

  constructor(private readonly source: Chunks) {
    this.iterator = source[Symbol.asyncIterator]();
  }

  get bufferedBytes(): number {
    return this.size;
  }

  buffered(): Buffer {
    if (this.chunks.length !== 1) this.chunks = [Buffer.concat(this.chunks)];
    const [{ buffer, byteOffset, length }] = this.chunks;
    return Buffer.from(buffer, byteOffset, length);
  }

  /** Waits for one more chunk, or for the end. It may be raced against a timer: a second call joins the first. */
  more(): Promise<void> {
    this.pending ??= this.iterator.next().then(({ done, value }) => {
      this.pending = undefined;
      if (done) this.ended = true;
      else {
        this.chunks.push(value);
        this.size += value.length;
      }
    });
    return this.pending;
  }

  async fill(bytes: number): Promise<void> {
    while (this.size < bytes && !this.ended) await this.more();
  }

  consume(bytes: number): void {
    this.chunks = bytes === this.size ? [] : [this.buffered().subarray(bytes)];
    this.size -= bytes;
    this.offset += bytes;
  }

  /** Consumes all that is left, a chunk at a time. */
  async *rest(): AsyncGenerator<Uint8Array> {
    for (await this.fill(1); this.size > 0; await this.fill(1)) {
      const chunk = this.buffered();
      this.consume(chunk.length);
      yield chunk;
    }
  }

  /** Consumes chunks for as long as `take` wants them. */
  async pour(take: Taker): Promise<void> {
    const counting: Taker = (chunk) => {
      this.offset += chunk.length;
      return take(chunk);
    };
    while (this.size > 0 || !this.ended) {
      if (this.size > 0) {
        const wantsMore = take(this.buffered());
        this.consume(this.size);
        if (!wantsMore) return;
      } else if (this.pending || !this.source.pour) await this.more();
      else {
        this.ended = await this.source.pour(counting);
        return;
      }
    }
  }

  close(): void {
    this.source.release?.();
    // Not awaited: a source that is waiting for input would only answer after it came.
    this.iterator.return?.().catch(() => undefined);
  }
}
