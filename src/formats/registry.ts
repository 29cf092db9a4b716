// Every file format. To add one, describe it in `format.ts` in a folder of its own, add its spec to `FormatSpec`, and
// list it here. DDL, bare files, LOAD, scans and writes all find it through this list.
import { type Awaitable, type OpenFile, readRange } from '../storage';
import { avro } from './avro/format';
import { type FileFormat, type FormatCode, SIGNATURE_BYTES } from './format';
import { orc } from './orc/format';
import { parquet } from './parquet/format';
import { rcFile } from './rcfile/format';
import { text } from './scan/format';
import { sequenceFile } from './sequence-file/format';
import type { FormatSpec } from './spec';

/** Text has no signature and takes any file, so it comes last. */
export const formats: readonly FileFormat[] = [parquet, orc, avro, sequenceFile, rcFile, text];

export function formatOfSpec({ kind }: FormatSpec): FileFormat {
  return formats.find(({ kinds }) => kinds.includes(kind)) as FileFormat;
}

/** The code that reads and writes files of a spec. */
export function codeFor(spec: FormatSpec): Awaitable<FormatCode> {
  const format = formatOfSpec(spec);
  if (format.load) return format.load();
  throw new Error(`there is no code for ${format.name}`);
}

/** The format that a file's first and last bytes show it to have. */
export function formatOfBytes(head: Buffer, tail: Buffer): FileFormat {
  return formats.find((format) => format.recognises(head, tail)) as FileFormat;
}

export async function formatOfFile(source: OpenFile): Promise<FileFormat> {
  const head = await readRange(source, 0, SIGNATURE_BYTES);
  const tail = await readRange(source, Math.max(0, source.size - SIGNATURE_BYTES), SIGNATURE_BYTES);
  return formatOfBytes(head, tail);
}
