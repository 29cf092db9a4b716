import { fstatSync, statSync, writeSync } from 'node:fs';
import { explainSystemError, isSystemError } from '../errors';

export const STDOUT = 1;
export const STDERR = 2;

/** Less than a pipe holds, so writing it will not block. */
const DIRECT_BYTES = 16 * 1024;

/** Whoever read our output has closed it, as `head` does. That is no failure. */
export class ReaderLeft extends Error {}

let bytesWritten = 0;
let stream: NodeJS.WriteStream | undefined;

/**
 * Writes to standard output, and resolves when the bytes may be reused. Making `process.stdout` takes milliseconds, so
 * small outputs do without it. Larger ones need it: blocked in a write to a full pipe, we would hear no signal.
 */
export async function print(output: Uint8Array | string): Promise<void> {
  const bytes = typeof output === 'string' ? Buffer.from(output) : output;
  bytesWritten += bytes.length;
  try {
    if (bytesWritten <= DIRECT_BYTES) return writeFully(STDOUT, bytes);
    // Each write's callback is told of its failure.
    stream ??= process.stdout.on('error', () => undefined);
    await new Promise<void>((done, fail) => stream?.write(bytes, (error) => (error ? fail(error) : done())));
  } catch (error) {
    const left = isSystemError(error) && (error.code === 'EPIPE' || error.code === 'ECONNRESET');
    throw left ? new ReaderLeft() : explainSystemError(error, 'write the output');
  }
}

export function printLines(lines: readonly string[]): Promise<void> {
  return print(lines.map((line) => `${line}\n`).join(''));
}

/** Writes to standard error. */
export function tell(text: string): void {
  try {
    writeFully(STDERR, Buffer.from(text));
  } catch {
    // There is nowhere left to say so.
  }
}

function writeFully(descriptor: number, bytes: Uint8Array): void {
  for (let written = 0; written < bytes.length; ) {
    try {
      written += writeSync(descriptor, bytes, written);
    } catch (error) {
      // Whoever shares the pipe may have made it non-blocking.
      if (!isSystemError(error) || error.code !== 'EAGAIN') throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}

/** The stream of that descriptor, if it is a terminal. Files, pipes and /dev/null are ruled out without making the stream. */
export function terminalAt(descriptor: typeof STDOUT | typeof STDERR): NodeJS.WriteStream | undefined {
  const stats = fstatSync(descriptor);
  if (!stats.isCharacterDevice() || stats.rdev === statSync('/dev/null').rdev) return undefined;
  const candidate = descriptor === STDOUT ? process.stdout : process.stderr;
  return candidate.isTTY ? candidate : undefined;
}
