// Bare files: a table with no CREATE TABLE. Its format and types are guessed from a sample and verified by the scan.

import { HiveletError } from '../../errors';
import { type OpenFile, readRange, withOpenFile } from '../../storage';
import type { ByteStream } from '../../storage/byte-stream';
import { canonicalEncoding } from '../decode';
import type { FileFormat } from '../format';
import type { Misfit } from '../misfit';
import { formatOfFile } from '../registry';
import { text } from '../scan/format';
import { STDIN } from '../spec';
import { misspeltTypeNotices } from './columns';
import { surveyCsv } from './csv';
import { surveyJson } from './json';
import { partitionsOf } from './partitions';
import { fileSampler, mixedFormats, readSample, type SampledFile, streamSampler, textKindOf } from './sample';
import { listSource, type PathCheck, type SourceFile } from './sources';
import type { BareTable, ReadOptions, Survey } from './table';

export type { BarePartition, BareTable, ReadOptions } from './table';

/** Hears how large a table's files are, before they are sampled. */
export type SizeListener = (bytes: number) => void;

const KIND_SAMPLE_BYTES = 4096;

/** `source` is a path, a glob or a folder, or standard input as UTF-8 text, of which nothing is consumed. */
export async function openBareTable(
  source: string | ByteStream,
  options: ReadOptions,
  cwd = process.cwd(),
  check: PathCheck = () => undefined,
  onSize?: SizeListener,
): Promise<BareTable> {
  if (options.delimiter !== undefined && !/^[^"\r\n]+$/.test(options.delimiter)) {
    throw new HiveletError('usage', '--delimiter cannot be empty, or hold a quote or a line end');
  }
  if (typeof source !== 'string') {
    const stdin = { file: { path: STDIN, name: STDIN, size: 0 }, sampler: streamSampler(source) };
    return tableOf(
      STDIN,
      [{ ...stdin.file, folders: [] }],
      [stdin],
      await surveyText(STDIN, [stdin], options),
      options,
    );
  }
  const listed = await listSource(source, cwd, check);
  onSize?.(listed.reduce((sum, { size }) => sum + size, 0));
  const filled = listed.filter(({ size }) => size > 0);
  const name = listed.length === 1 ? listed[0].name : source;
  if (filled.length === 0) throw new HiveletError('data', `${name} is empty, so it has no columns`);
  const found: Awaited<ReturnType<typeof sniff>>[] = [];
  for (const file of filled) found.push(await withOpenFile(file, sniff));
  const [{ format }] = found;
  const stranger = found.findIndex((other) => other.format !== format);
  if (stranger >= 0) throw mixedFormats(filled[stranger].name, format.name);
  const encoding = format.bareSpec ? undefined : canonicalEncoding(options.encoding);
  const files = filled.map(({ path, name, size }, index): SampledFile => {
    const file = { path, name, size, encoding, compression: found[index].compression };
    return { file, sampler: fileSampler(file) };
  });
  const survey = format.bareSpec
    ? await (await import('./self-described')).surveySelfDescribed(name, format, format.bareSpec, files, options)
    : await surveyText(name, files, options);
  return tableOf(name, filled, files, survey, options);
}

/** A file that does not hold its own schema is sampled as text, which refuses it by name if it is not. */
async function sniff(source: OpenFile): Promise<{ format: FileFormat; compression?: 'gzip' }> {
  const format = await formatOfFile(source);
  if (format.bareSpec) return { format };
  const isGzip = (await readRange(source, 0, 2)).toString('latin1') === '\x1f\x8b';
  return { format: text, compression: isGzip ? 'gzip' : undefined };
}

async function surveyText(table: string, files: readonly SampledFile[], options: ReadOptions): Promise<Survey> {
  const [{ file, sampler }] = files;
  const kind = await readSample(file.name, sampler, KIND_SAMPLE_BYTES, (sample) =>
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
  const { formats, ...schema } = survey(misfits);
  const files = sampled.map(({ file }, index) => ({ ...file, format: formats[index] }));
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
