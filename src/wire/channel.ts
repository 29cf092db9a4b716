import type { Socket } from 'node:net';
import { ByteBuilder } from '../memory/bytes';
import { WireError } from './failure';
import { messageLength } from './message-length';

/** What each step of Thrift's SASL negotiation starts with. */
export const SASL = { start: 1, ok: 2, bad: 3, error: 4, complete: 5 } as const;

/** Room for a Kerberos ticket with many groups in it. */
const MAX_SASL_BYTES = 2 ** 16;

/** Reading goes on between messages, so that a peer's leaving is noticed, but no further than this. */
const READ_AHEAD = 2 ** 16;

export interface SaslStep {
  readonly status: number;
  readonly payload: Buffer;
}

/** Whole messages over a socket: bare, or in frames if both ends are set to that or once SASL has been spoken. */
export class Channel {
  private readonly inbox = new ByteBuilder();
  private wanted = 0;
  private failure: WireError | undefined;
  private wake = (): void => undefined;

  constructor(
    private readonly socket: Socket,
    private readonly maxMessageBytes: number,
    private framed = false,
  ) {
    socket.on('data', (chunk: Buffer) => {
      this.inbox.binary(chunk);
      if (this.inbox.length >= this.wanted + READ_AHEAD) socket.pause();
      this.wake();
    });
    socket.on('error', (error) => this.fail(error.message));
    socket.on('close', () => this.fail('the connection was closed'));
  }

  async readSasl(): Promise<SaslStep> {
    const [status] = await this.take(1);
    if (status < SASL.start || status > SASL.complete) throw new WireError('the other end does not speak SASL');
    return { status, payload: await this.takeFrame(MAX_SASL_BYTES) };
  }

  writeSasl(status: number, payload: Buffer | string = ''): void {
    this.framed = true;
    this.socket.write(Buffer.concat([Buffer.of(status), frame(Buffer.from(payload))]));
  }

  async read(): Promise<Buffer> {
    if (this.framed) return this.takeFrame(this.maxMessageBytes);
    const walk = messageLength();
    let step = walk.next();
    while (!step.done) step = walk.next(await this.fill(within(this.maxMessageBytes, step.value)));
    return this.take(within(this.maxMessageBytes, step.value));
  }

  /** Resolves once the system has taken the bytes, so that replies to a peer that does not read cannot pile up. */
  write(message: Buffer): Promise<void> {
    return new Promise((resolve) => this.socket.write(this.framed ? frame(message) : message, () => resolve()));
  }

  private async takeFrame(limit: number): Promise<Buffer> {
    return this.take(within(limit, (await this.take(4)).readUInt32BE()));
  }

  private async take(count: number): Promise<Buffer> {
    await this.fill(count);
    const bytes = Buffer.from(this.inbox.contents());
    this.inbox.clear();
    this.inbox.binary(bytes.subarray(count));
    this.wanted = 0;
    return bytes.subarray(0, count);
  }

  private async fill(count: number): Promise<Buffer> {
    this.wanted = count;
    while (this.inbox.length < count) {
      if (this.failure) throw this.failure;
      this.socket.resume();
      await new Promise<void>((resolve) => {
        this.wake = resolve;
      });
    }
    return this.inbox.contents();
  }

  private fail(reason: string): void {
    this.failure ??= new WireError(reason);
    this.wake();
  }
}

function within(limit: number, size: number): number {
  if (size > limit) throw new WireError(`a message of ${size} bytes is over the limit of ${limit}`);
  return size;
}

function frame(payload: Buffer): Buffer {
  const header = Buffer.allocUnsafe(4);
  header.writeUInt32BE(payload.length);
  return Buffer.concat([header, payload]);
}
