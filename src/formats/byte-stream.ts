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
  private readonly source: AsyncIterator<Uint8Array>;

  constructor(source: AsyncIterable<Uint8Array>) {
    this.source = source[Symbol.asyncIterator]();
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
    this.pending ??= this.source.next().then(({ done, value }) => {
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

  close(): void {
    // Not awaited: a source that is waiting for input would only answer after it came.
    this.source.return?.().catch(() => undefined);
  }
}
