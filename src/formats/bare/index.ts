// Bare files: a table with no CREATE TABLE. Its format and types are guessed from a sample and verified by the scan.

import { HiveletError } from '../../errors';
import { rowLimitUnder } from '../../errors/limits';
import {
  type FileSystem,
  type ListedFile,
  localFileSystem,
  mapFiles,
  type OpenFile,
  withOpenFile,
} from '../../storage';
import { ByteStream } from '../../storage/byte-stream';
import { compressionOf, type StreamCompression } from '../compression';
import { canonicalEncoding } from '../decode';
import type { FileFormat } from '../format';
import { checkBlamedFiles } from '../integrity';
import type { Misfit } from '../misfit';
import { endsOf, formatOfBytes } from '../registry';
import { text } from '../scan/format';
import { misspeltTypeNotices } from './columns';
import { surveyCsv } from './csv';
import { markJsonDocuments, surveyJson } from './json';
import { partitionsOf } from './partitions';
import { fileSampler, mixedFormats, readSample, type SampledFile, streamSampler, textKindOf } from './sample';
import { listSource, type SourceFile } from './sources';
import type { BareTable, ReadOptions, Survey } from './table';

export type { BarePartition, BareTable, ReadOptions } from './table';

/** Hears how large a table's files are, before they are sampled. */
export type SizeListener = (bytes: number) => void;

const KIND_SAMPLE_BYTES = 4096;

/** `source` is a path, a glob or a folder. */
export async function openBareTable(
  source: string,
  options: ReadOptions,
  cwd = process.cwd(),
  fileSystem: FileSystem = localFileSystem,
  onSize?: SizeListener,
): Promise<BareTable> {
  const listed = await listSource(source, cwd, fileSystem);
  onSize?.(listed.reduce((sum, { size }) => sum + size, 0));
  const filled = listed.filter(({ size }) => size > 0);
  const name = listed.length === 1 ? listed[0].name : source;
  if (filled.length === 0) throw new HiveletError('data', `${name} is empty, so it has no columns`);
  const found = await mapFiles(filled, (file) => withOpenFile(file, sniff));
  const [{ format }] = found;
  const stranger = found.findIndex((other) => other.format !== format);
  if (stranger >= 0) throw mixedFormats(filled[stranger].name, format.name);
  const encoding = format.bareSpec ? undefined : canonicalEncoding(options.encoding);
  const coded = filled.map(({ path, name, size, remote }, index) => ({
    path,
    name,
    size,
    remote,
    encoding,
    compression: found[index].compression,
  }));
  // A table may have thousands of tiny files, which are not opened again to be sampled.
  const tinyTexts = found.map(({ whole, compression }) => (encoding || compression ? undefined : whole));
  const marked = format.bareSpec ? coded : await markJsonDocuments(coded, tinyTexts);
  const rowLimit = rowLimitUnder(options.memoryBudget);
  const files = marked.map(
    (file, index): SampledFile => ({ file, sampler: fileSampler(file, tinyTexts[index]), rowLimit }),
  );
  try {
    return tableOf(name, filled, files, await surveyAs(format, name, files, options), options);
  } catch (error) {
    await checkBlamedFiles(
      error,
      files.map(({ file }) => file),
    );
    throw error;
  }
}

/** `bytes` is the pipe's UTF-8 text, of which nothing is consumed, or a copy of all that came through it. */
export async function openPipedTable(
  pipe: Omit<ListedFile, 'size'>,
  bytes: ByteStream | ListedFile,
  options: ReadOptions,
): Promise<BareTable> {
  const file = { ...pipe, size: bytes instanceof ByteStream ? 0 : bytes.size, isPipe: true };
  const rowLimit = rowLimitUnder(options.memoryBudget);
  const sampled: SampledFile =
    bytes instanceof ByteStream
      ? { file, sampler: streamSampler(bytes), rowLimit }
      : { file, copy: bytes, sampler: fileSampler(bytes), rowLimit };
  const format = sampled.copy ? (await withOpenFile(sampled.copy, sniff)).format : text;
  const survey = await surveyAs(format, pipe.name, [sampled], options);
  return tableOf(pipe.name, [{ ...file, folders: [] }], [sampled], survey, options);
}

async function surveyAs(
  format: FileFormat,
  table: string,
  files: readonly SampledFile[],
  options: ReadOptions,
): Promise<Survey> {
  if (options.delimiter !== undefined && !/^[^"\r\n]+$/.test(options.delimiter)) {
    throw new HiveletError('usage', '--delimiter cannot be empty, or hold a quote or a line end');
  }
  if (!format.bareSpec) return surveyText(table, files, options);
  return (await import('./self-described')).surveySelfDescribed(table, format, format.bareSpec, files, options);
}

/** A file that does not hold its own schema is sampled as text, which refuses it by name if it is not. */
async function sniff(
  source: OpenFile,
): Promise<{ format: FileFormat; compression?: StreamCompression; whole?: Buffer }> {
  const [head, tail, whole] = await endsOf(source);
  const format = formatOfBytes(head, tail);
  if (format.bareSpec) return { format };
  return { format: text, compression: compressionOf(head, source.name), whole };
}

async function surveyText(table: string, files: readonly SampledFile[], options: ReadOptions): Promise<Survey> {
  const [{ file, ...sampling }] = files;
  const kind = await readSample(file.name, sampling, KIND_SAMPLE_BYTES, (sample) =>
    sample.text.length > 0 || sample.whole ? textKindOf(file.name, sample) : undefined,
  );
  return (kind === 'json' ? surveyJson : surveyCsv)(table, files, options);
}

function tableOf(
  name: string,
  listed: readonly SourceFile[],
  sampled: readonly SampledFile[],
  survey: Survey,
  options: ReadOptions,
  misfits: readonly Misfit[] = [],
): BareTable {
  const { formats, rowCounts, ...schema } = survey(misfits);
  const files = sampled.map(({ file }, index) => ({ ...file, format: formats[index], rows: rowCounts?.[index] }));
  const { partitionFields, partitions, samples } = partitionsOf(listed, files, schema.fields, options);
  const names = [...schema.fields, ...partitionFields].map((field) => field.name);
  const [{ compression, encoding }] = files;
  return {
    ...schema,
    name,
    partitionFields,
    partitions,
    samples: new Map([...(schema.samples ?? []), ...samples]),
    notices: [...schema.notices, ...misspeltTypeNotices(name, options, names)],
    description: [
      ...schema.description,
      ...(encoding ? [['encoding', encoding] as const] : []),
      ...(compression ? [['compression', compression] as const] : []),
      ['files', String(files.length)],
    ],
    widened: (misfit) => tableOf(name, listed, sampled, survey, options, [...misfits, misfit]),
  };
}
