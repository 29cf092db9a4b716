// Every file format. To add one, describe it in `format.ts` in a folder of its own, add its spec to `FormatSpec`, and
// list it here. DDL, bare files, LOAD, scans and writes all find it through this list.
import { type Awaitable, type OpenFile, readRange } from '../storage';
import { endRangesOf } from '../storage/reading';
import { avro } from './avro/format';
import { type FileFormat, type FormatCode, SIGNATURE_BYTES } from './format';
import { orc } from './orc/format';
import { parquet } from './parquet/format';
import { rcFile } from './rcfile/format';
import { text } from './scan/format';
import { sequenceFile } from './sequence-file/format';
import type { FormatSpec } from './spec';

/** Text has no signature and takes any file, so it comes last. */
export const formats: readonly FileFormat[] = [parquet, orc, avro, rcFile, sequenceFile, text];

export function formatOfSpec({ kind }: FormatSpec): FileFormat {
  return formats.find(({ kinds }) => kinds.includes(kind)) as FileFormat;
}

/** The code that reads and writes files of a spec. */
export function codeFor(spec: FormatSpec): Awaitable<FormatCode> {
  return formatOfSpec(spec).load(spec);
}

/**
 * The format that a file's first and last bytes show it to have. Text may start like any signature, as a row of Hive's
 * `ORCL^A31.5` does. So a file is given the benefit of the doubt if it could have a format that its table expects.
 */
export function formatOfBytes(head: Buffer, tail: Buffer, expected: readonly FileFormat[] = []): FileFormat {
  const couldBe = (format: FileFormat): boolean =>
    format === text ? tail.at(-1) === LINE_FEED : format.recognises(head, tail);
  const looksLikeText = head.every(isTextByte) && tail.every(isTextByte);
  return (
    expected.find(couldBe) ??
    (looksLikeText ? text : (formats.find((format) => format.recognises(head, tail)) as FileFormat))
  );
}

/** A file's first and last bytes, and all of them if it is tiny. */
export async function endsOf(source: OpenFile): Promise<[head: Buffer, tail: Buffer, whole?: Buffer]> {
  if (source.prefetch) await source.prefetch(endRangesOf(source.size));
  // A table may have thousands of tiny files, and each of those takes only one read.
  const start = Buffer.allocUnsafe(source.size <= TINY_BYTES ? source.size : SIGNATURE_BYTES);
  const head = start.subarray(0, await source.read(0, start));
  const end = source.size <= TINY_BYTES ? head : await tailOf(source);
  return [head.subarray(0, SIGNATURE_BYTES), end.subarray(-SIGNATURE_BYTES), end === head ? head : undefined];
}

export const tailOf = (source: OpenFile): Promise<Buffer> =>
  readRange(source, Math.max(0, source.size - SIGNATURE_BYTES), Math.min(source.size, SIGNATURE_BYTES));

export async function formatOfFile(source: OpenFile, expected?: readonly FileFormat[]): Promise<FileFormat> {
  const [head, tail] = await endsOf(source);
  return formatOfBytes(head, tail, expected);
}

const TINY_BYTES = 2048;
const LINE_FEED = 10;
/** Hive's three usual delimiters, the tab and the line ends. */
const TEXT_CONTROLS = [1, 2, 3, 9, LINE_FEED, 13];

const isTextByte = (byte: number): boolean => byte >= 0x20 || TEXT_CONTROLS.includes(byte);
