// Reading what comes only once: standard input and named pipes.
import { constants, createReadStream, fstatSync, openSync } from 'node:fs';
import { type OnReadOpts, Socket, type SocketConstructorOpts } from 'node:net';
import { explainSystemError, HiveletError } from '../../errors';
import type { Chunks, Taker } from '../byte-stream';

const STDIN = 0;
const CHUNK_BYTES = 2 ** 20;

export function openStdin(): Chunks {
  const stats = fstatSync(STDIN);
  if (stats.isDirectory()) throw new HiveletError('io', 'standard input is a folder');
  if (stats.isFile()) return createReadStream('', { fd: STDIN, highWaterMark: CHUNK_BYTES });
  return stats.isFIFO() || stats.isSocket() ? new PipeReader(STDIN, 'standard input') : process.stdin;
}

/** It is opened without blocking, so a pipe that has no writer yet holds up neither other pipes nor Ctrl-C. */
export function openNamedPipe(path: string, name: string): Chunks {
  try {
    const reader = new PipeReader(openSync(path, constants.O_RDONLY | constants.O_NONBLOCK), name);
    return Object.assign(reader, { release: () => reader.socket.destroy() });
  } catch (error) {
    throw explainSystemError(error, `read ${name}`);
  }
}

/** Reads into one buffer. `process.stdin` makes a new one for each chunk, and collecting those costs more than reading. */
class PipeReader implements Chunks {
  readonly socket: Socket;
  private reading: { take: Taker; resolve(hasEnded: boolean): void; reject(error: unknown): void } | undefined;

  constructor(fd: number, name: string) {
    const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
    const onread: OnReadOpts = { buffer, callback: (length) => this.receive(buffer.subarray(0, length)) };
    this.socket = new Socket({ fd, writable: false, onread } as SocketConstructorOpts)
      .pause()
      .on('end', () => this.reading?.resolve(true))
      .on('error', (error) => this.reading?.reject(explainSystemError(error, `read ${name}`)));
  }

  pour(take: Taker): Promise<boolean> {
    return new Promise((resolve, reject) => {
      this.reading = { take, resolve, reject };
      this.socket.resume();
    });
  }

  /** Gives whether the socket should go on reading. */
  private receive(chunk: Uint8Array): boolean {
    try {
      if (this.reading?.take(chunk)) return true;
      this.reading?.resolve(false);
    } catch (error) {
      this.reading?.reject(error);
    }
    return false;
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<Uint8Array> {
    let copy = Buffer.alloc(0);
    const takeOne = (chunk: Uint8Array): boolean => {
      copy = Buffer.from(chunk);
      return false;
    };
    while (!(await this.pour(takeOne))) yield copy;
  }
}
