// Unpacks a stream, either as it arrives or from memory. Several streams end to end count as one, as they do in Hadoop.
import { pipeline } from 'node:stream';
import { createGunzip, createInflate, gunzipSync, type Inflate, inflateSync } from 'node:zlib';
import { HiveletError } from '../../errors';
import type { ByteBuilder } from '../../memory/bytes';
import { ByteStream } from '../../storage/byte-stream';
import { loadCodec } from '../codecs';
import { damaged } from '../columnar/errors';
import { COMPRESSIONS, type StreamCompression } from '.';
import type { Decoding } from './decoding';
import { decodeFraming } from './framing';

type Bytes = AsyncIterable<Uint8Array>;

const CHUNK_BYTES = 256 * 1024;

/** For the compressions that Node does not have. */
async function loadDecoder(compression: Exclude<StreamCompression, 'gzip' | 'deflate'>): Promise<() => Decoding> {
  if (compression === 'bzip2') return (await import('./bzip2')).decodeBzip2;
  if (compression === 'zstd') return (await import('./zstd')).decodeZstd;
  const raw = await loadCodec(compression);
  return () => decodeFraming(raw);
}

const codeOf = (error: unknown): string => (error instanceof Error && 'code' in error ? String(error.code) : '');

/** The contents of a compressed file or pipe. Damage is an error that names it. */
export async function* unpacked(source: Bytes, compression: StreamCompression, name: string): Bytes {
  try {
    // A failure anywhere in a pipeline is thrown by its last stream, so the callback has nothing to do.
    if (compression === 'gzip') yield* pipeline(source, createGunzip({ chunkSize: CHUNK_BYTES }), () => undefined);
    else if (compression === 'deflate') yield* inflated(new ByteStream(source));
    else yield* decoded((await loadDecoder(compression))(), new ByteStream(source));
  } catch (error) {
    const isDamage = error instanceof HiveletError ? error.kind === 'data' : codeOf(error).startsWith('Z_');
    if (!isDamage) throw error;
    const { title } = COMPRESSIONS[compression];
    throw new HiveletError('data', `${name} is not a whole ${title} file: ${(error as Error).message}`);
  }
}

async function* decoded(decoding: Decoding, input: ByteStream): Bytes {
  try {
    for (let step = decoding.next(); !step.done; ) {
      if (typeof step.value === 'number') {
        await input.fill(step.value);
        const bytes = input.buffered().subarray(0, step.value);
        input.consume(bytes.length);
        step = decoding.next(bytes);
      } else {
        if (step.value.length > 0) yield Buffer.from(step.value);
        step = decoding.next();
      }
    }
  } finally {
    decoding.return();
    input.close();
  }
}

/** Node stops at the end of one zlib stream and ignores the rest, so each gets an inflater of its own. */
async function* inflated(input: ByteStream): Bytes {
  const feed = async (inflater: Inflate): Promise<void> => {
    for (await input.fill(1); input.bufferedBytes > 0; await input.fill(1)) {
      const before = inflater.bytesWritten;
      const error = await new Promise((resolve) => inflater.write(input.buffered(), resolve));
      input.consume(inflater.bytesWritten - before);
      if (error || input.bufferedBytes > 0) return;
    }
    inflater.end();
  };
  try {
    for (await input.fill(1); input.bufferedBytes > 0; await input.fill(1)) {
      const inflater = createInflate({ chunkSize: CHUNK_BYTES });
      const feeding = feed(inflater).catch((error) => inflater.destroy(error));
      yield* inflater;
      await feeding;
    }
  } finally {
    input.close();
  }
}

/** Appends the contents of `packed` to `out`. More than `maxBytes` of them is an error. */
export type Unpacker = (packed: Buffer, out: ByteBuilder, maxBytes: number) => void;

const tooLong = (maxBytes: number): Error => damaged(`compressed data unpacks to more than ${maxBytes} bytes`);

export async function loadUnpacker(compression: StreamCompression): Promise<Unpacker> {
  if (compression === 'gzip' || compression === 'deflate') {
    return zlibUnpacker(compression === 'gzip' ? gunzipSync : inflateSync);
  }
  const decode = await loadDecoder(compression);
  return (packed, out, maxBytes) => {
    const limit = out.length + maxBytes;
    const decoding = decode();
    try {
      for (let step = decoding.next(), at = 0; !step.done; ) {
        if (typeof step.value === 'number') {
          at += step.value;
          step = decoding.next(packed.subarray(at - step.value, at));
        } else {
          if (out.length + step.value.length > limit) throw tooLong(maxBytes);
          out.binary(step.value);
          step = decoding.next();
        }
      }
    } finally {
      decoding.return();
    }
  };
}

function zlibUnpacker(inflate: typeof inflateSync): Unpacker {
  return (packed, out, maxBytes) => {
    // A record may be a few bytes, and Node allocates a whole chunk for each call.
    const chunkSize = Math.min(CHUNK_BYTES, 64 + 4 * packed.length);
    try {
      out.binary(inflate(packed, { chunkSize, maxOutputLength: Math.max(1, maxBytes) }));
    } catch (error) {
      if (codeOf(error) === 'ERR_BUFFER_TOO_LARGE') throw tooLong(maxBytes);
      throw codeOf(error).startsWith('Z_') ? damaged(`compressed data is corrupt: ${(error as Error).message}`) : error;
    }
  };
}
