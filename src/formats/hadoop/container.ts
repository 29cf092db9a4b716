// What SequenceFile and RCFile have in common. A header names the codec, holds some pairs of strings, and ends in a
// **sync mark** of 16 random bytes. The mark recurs between records, after a length of -1, so that a reader can start
// in the middle of a file.
import { randomBytes } from 'node:crypto';
import { HiveletError } from '../../errors';
import { LIMITS } from '../../errors/limits';
import { ByteBuilder } from '../../memory/bytes';
import { damaged } from '../columnar/errors';
import { codecClassOf, compressionOfClass, type StreamCompression, type WritableCompression } from '../compression';
import type { RcFileSpec, SequenceFileSpec } from '../spec';
import type { FileInput, Reading } from './input';
import { writeInt, writeSized } from './writables';

export const SYNC_ESCAPE = -1;
export const SYNC_BYTES = 16;
const SEQUENCE_FILE_VERSION = 6;
const RCFILE_VERSION = 1;
const MAX_NAME_BYTES = 4096;

/** The length of a Text is a vint, and that of a BytesWritable an int. */
export const TEXT_CLASS = 'org.apache.hadoop.io.Text';
export const BYTES_CLASS = 'org.apache.hadoop.io.BytesWritable';
/** The name in an RCFile's header under which its count of columns stands. */
export const COLUMN_COUNT = 'hive.io.rcfile.column.number';

export interface Header {
  /** The Java class of the records' values. An RCFile has none, unless it is so old that it starts as a SequenceFile. */
  readonly valueClass?: string;
  readonly compression?: StreamCompression;
  readonly isBlockCompressed: boolean;
  readonly metadata: ReadonlyMap<string, string>;
  readonly sync: Uint8Array;
  /** Where the first record starts. */
  readonly length: number;
}

export function* readHeader(input: FileInput): Reading<Header> {
  yield* input.fill(MAX_NAME_BYTES);
  const isSequenceFile = input.take(3).toString('latin1') === 'SEQ';
  const version = input.byte();
  if (version !== (isSequenceFile ? SEQUENCE_FILE_VERSION : RCFILE_VERSION)) {
    throw new HiveletError('unsupported', `version ${version} of the format is not supported`);
  }
  const [, valueClass] = isSequenceFile ? [input.string(), input.string()] : [];
  const isCompressed = input.byte() !== 0;
  const isBlockCompressed = isSequenceFile && input.byte() !== 0;
  const compression = isCompressed ? knownCompression(input.string()) : undefined;
  const metadata = new Map<string, string>();
  for (let left = input.int(); left > 0; left--) metadata.set(yield* readString(input), yield* readString(input));
  yield* input.fill(SYNC_BYTES);
  const sync = new Uint8Array(input.take(SYNC_BYTES));
  return { valueClass, compression, isBlockCompressed, metadata, sync, length: input.offset };
}

function* readString(input: FileInput): Reading<string> {
  yield* input.fill(5);
  const length = input.vint();
  input.checkLength(length, 'a string of the header');
  if (length > LIMITS.rowBytes) throw damaged(`the header has a string of ${length} bytes`);
  yield* input.fill(length);
  return input.take(length).toString();
}

function knownCompression(className: string): StreamCompression {
  const compression = compressionOfClass(className);
  if (compression) return compression;
  throw new HiveletError('unsupported', `the codec ${JSON.stringify(className)} is not supported`);
}

/** Reads the mark that follows a `SYNC_ESCAPE`. */
export function checkSync(input: FileInput, { sync }: Header): void {
  if (!input.take(SYNC_BYTES).equals(sync)) throw damaged(`the sync mark before byte ${input.offset} is wrong`);
}

/** Writes the header when the first rows come, and sync marks after that. */
export class ContainerOutput {
  private readonly sync = randomBytes(SYNC_BYTES);
  private isStarted = false;

  constructor(
    private readonly compression: WritableCompression | undefined,
    private readonly metadata: readonly (readonly [string, string])[],
    private readonly sequence?: { readonly classes: readonly string[]; readonly isBlockCompressed: boolean },
  ) {}

  start(out: ByteBuilder): void {
    if (this.isStarted) return;
    this.isStarted = true;
    const { compression, metadata, sequence } = this;
    out.text(sequence ? 'SEQ' : 'RCF');
    out.byte(sequence ? SEQUENCE_FILE_VERSION : RCFILE_VERSION);
    for (const className of sequence?.classes ?? []) writeSized(Buffer.from(className), out);
    out.byte(compression ? 1 : 0);
    if (sequence) out.byte(sequence.isBlockCompressed ? 1 : 0);
    if (compression) writeSized(Buffer.from(codecClassOf(compression)), out);
    writeInt(metadata.length, out);
    for (const text of metadata.flat()) writeSized(Buffer.from(text), out);
    out.binary(this.sync);
  }

  /** Hadoop's readers fail on a file of no bytes, so even one with no rows needs its header. */
  emptyFile(): Uint8Array {
    const out = new ByteBuilder();
    this.start(out);
    return out.contents();
  }

  writeSync(out: ByteBuilder): void {
    writeInt(SYNC_ESCAPE, out);
    out.binary(this.sync);
  }
}

export function sequenceFileOutput({
  rows,
  outputCompression,
  compressesBlocks = false,
}: SequenceFileSpec): ContainerOutput {
  const classes = [BYTES_CLASS, rows?.kind === 'lazybinary' ? BYTES_CLASS : TEXT_CLASS];
  return new ContainerOutput(outputCompression, [], { classes, isBlockCompressed: compressesBlocks });
}

export function rcFileOutput({ outputCompression }: RcFileSpec, columnCount: number): ContainerOutput {
  return new ContainerOutput(outputCompression, [[COLUMN_COUNT, String(columnCount)]]);
}
