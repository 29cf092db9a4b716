// The first bytes of a file or a pipe, and what kind of file they show it to be.
import { isUtf8 } from 'node:buffer';
import { HiveletError } from '../../errors';
import { rowLimitText } from '../../errors/limits';
import { chunksOf, type ListedFile, openFile } from '../../storage';
import { ByteStream } from '../../storage/byte-stream';
import { withoutCompressionExtension } from '../compression';
import { decodedBytes } from '../decode';
import { foreignFileError } from '../foreign';
import type { InputFile } from '../spec';

export type BareFile = Omit<InputFile, 'format'>;

export interface FileSample {
  /** UTF-8 text, up to a line end unless it is whole. */
  readonly text: Buffer;
  /** It is all there is. */
  readonly whole: boolean;
  /** It has fewer bytes than were asked for, because a pipe is slow. */
  readonly hurried: boolean;
}

/** Gives a sample of up to that many bytes. A slow pipe may give less, but more than has been `seen`. */
export type Sampler = (bytes: number, seen: number) => Promise<FileSample>;

export interface SampledFile {
  readonly file: BareFile;
  /** Where the bytes of a pipe lie, if they have all been copied. */
  readonly copy?: ListedFile;
  readonly sampler: Sampler;
  /** The bytes of the longest row that may be read. */
  readonly rowLimit: number;
}

/** How long a pipe that has sent its first rows is given to fill the sample. */
const PATIENCE_MILLIS = 250;
const CHUNK_BYTES = 16 * 1024;
const HEAD_BYTES = 512;
/** A pipe that has sent this much without a row is not slow, and is not searched again for each chunk. */
const LONG_ROW_BYTES = 2 ** 20;

export function textStreamOf(file: BareFile): ByteStream {
  return new ByteStream(decodedBytes(chunksOf(openFile(file), CHUNK_BYTES), file));
}

/** `tinyText` is all of the file's text, if that has been read already and is shorter than any sample. */
export function fileSampler(file: BareFile, tinyText?: Buffer): Sampler {
  if (tinyText && !file.isJsonDocument) return async () => ({ text: tinyText, whole: true, hurried: false });
  return async (bytes) => {
    const stream = textStreamOf(file);
    await stream.fill(bytes + 1);
    stream.close();
    return sampleOf(stream, bytes);
  };
}

export function streamSampler(stream: ByteStream): Sampler {
  let isSlow = false;
  return async (bytes, seen) => {
    const isShort = (): boolean => !stream.ended && stream.bufferedBytes <= bytes;
    while (isShort() && (stream.bufferedBytes > LONG_ROW_BYTES || sampleOf(stream, bytes).text.length <= seen)) {
      await stream.more();
      isSlow = false;
    }
    let timer: NodeJS.Timeout | undefined;
    const impatience = new Promise<true>((resolve) => {
      timer = setTimeout(resolve, PATIENCE_MILLIS, true);
    });
    try {
      while (isShort() && !isSlow) isSlow = (await Promise.race([stream.more(), impatience])) === true;
    } finally {
      clearTimeout(timer);
    }
    return sampleOf(stream, bytes);
  };
}

function sampleOf(stream: ByteStream, bytes: number): FileSample {
  const all = stream.buffered();
  if (stream.ended && all.length <= bytes) return { text: all, whole: true, hurried: false };
  const head = all.subarray(0, bytes);
  const end = Math.max(head.lastIndexOf('\n'), head.subarray(0, -1).lastIndexOf('\r')) + 1;
  return { text: head.subarray(0, end), whole: false, hurried: all.length < bytes };
}

/** Takes ever larger samples until `read` finds enough in one. It must settle for a sample that is whole. */
export async function readSample<T>(
  name: string,
  { sampler, rowLimit }: Pick<SampledFile, 'sampler' | 'rowLimit'>,
  firstBytes: number,
  read: (sample: FileSample) => T | undefined,
): Promise<T> {
  for (let [bytes, seen] = [firstBytes, 0]; ; ) {
    const sample = await sampler(bytes, seen);
    seen = sample.text.length;
    const result = read(sample);
    if (result !== undefined) return result;
    if (bytes > rowLimit) {
      throw new HiveletError(
        'limit',
        `${name} starts with a row of more than ${rowLimitText(rowLimit)}, which is the limit`,
      );
    }
    if (!sample.hurried) bytes = Math.min(8 * bytes, rowLimit + CHUNK_BYTES);
  }
}

/** Tells JSON Lines from CSV, and refuses what is not text. */
export function textKindOf(name: string, { text }: FileSample): 'csv' | 'json' {
  const head = text.toString('latin1', 0, HEAD_BYTES);
  const hasControls = /[^\t\r\n -\xff]/.test(head);
  const foreign = hasControls || !isUtf8(text) ? foreignFileError(name, text) : undefined;
  if (foreign) throw foreign;
  if (/^[^\r\n]*\0/.test(head)) {
    throw new HiveletError('data', `${name} is not UTF-8 text`, {
      hint: 'if it is text, name its encoding with --encoding',
    });
  }
  const start = head.replace(/^\xef\xbb\xbf/, '');
  const isJson = /^\s*(\[\s*)?\{\s*["}]/.test(start) || /\.(jsonl?|ndjson)$/i.test(withoutCompressionExtension(name));
  return isJson ? 'json' : 'csv';
}

export function mixedFormats(name: string, expected: string): HiveletError {
  return new HiveletError('data', `${name} is not ${expected}, unlike the files before it`, {
    hint: "choose the files of one format with a glob, such as '*.csv'",
  });
}
