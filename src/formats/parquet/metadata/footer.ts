// A file ends in its metadata, the length of that, and the magic.
import { HiveletError } from '../../../errors';
import { type OpenFile, readRange } from '../../../storage';
import { damaged, readingFile } from '../../columnar/errors';
import { foreignFileError } from '../../foreign';
import { columnsOf, type LeafNode, leavesOf, type SchemaNode } from './schema';
import { type ColumnChunk, type ColumnMetaData, FileMetaData, MAGIC, type RowGroup } from './structures';
import { ThriftInput } from './thrift';

export interface Footer extends FileMetaData {
  readonly columns: readonly SchemaNode[];
}

export type Chunk = ColumnChunk & ColumnMetaData;

const TRAILER_BYTES = 8;
const ENCRYPTED_MAGIC = 'PARE';

/** Enough for most footers, which then take one read. */
const TAIL_BYTES = 16 * 1024;

export async function readFooter(file: OpenFile): Promise<Footer> {
  const tailOf = (bytes: number): Promise<Buffer> => readRange(file, file.size - bytes, bytes);
  let tail = await tailOf(Math.min(file.size, TAIL_BYTES));
  const magic = tail.subarray(-MAGIC.length).toString('latin1');
  if (magic === ENCRYPTED_MAGIC) throw new HiveletError('unsupported', `${file.name} is an encrypted Parquet file`);
  const hasTrailer = magic === MAGIC && tail.length > TRAILER_BYTES;
  const length = hasTrailer ? tail.readUInt32LE(tail.length - TRAILER_BYTES) + TRAILER_BYTES : file.size;
  if (length + MAGIC.length > file.size) throw notParquet(file.name, await readRange(file, 0, 16));
  if (length > tail.length) tail = await tailOf(length);
  return readingFile(file.name, 'Parquet', () => footerOf(file.name, tail.subarray(-length, -TRAILER_BYTES)));
}

/** A statement asks for a footer up to three times: for the schema, for the splits, and to read. */
const recent = new Map<string, { readonly bytes: Buffer; readonly footer: Footer }>();
const RECENT_BYTES = 2 ** 20;
let recentBytes = 0;

function footerOf(name: string, bytes: Buffer): Footer {
  const known = recent.get(name);
  if (known?.bytes.equals(bytes)) return known.footer;
  const footer = parseFooter(bytes);
  recentBytes += bytes.buffer.byteLength;
  if (recentBytes > RECENT_BYTES) {
    recent.clear();
    recentBytes = bytes.buffer.byteLength;
  }
  recent.set(name, { bytes, footer });
  return footer;
}

function parseFooter(bytes: Buffer): Footer {
  const input = new ThriftInput(bytes, 'its footer');
  const metadata = FileMetaData.read(input);
  const columns = columnsOf(metadata.schema);
  const leafCount = columns.flatMap(leavesOf).length;
  const rowCount = metadata.rowGroups.reduce((sum, group) => sum + group.rowCount, 0);
  const isSound = ({ rowCount, chunks }: RowGroup): boolean => rowCount >= 0 && chunks.length === leafCount;
  // Some writers leave the file's count at zero.
  if (!metadata.rowGroups.every(isSound) || ![rowCount, 0].includes(metadata.rowCount)) throw input.malformed();
  return { ...metadata, rowCount, columns };
}

function notParquet(name: string, head: Buffer): HiveletError {
  if (head.toString('latin1').startsWith(MAGIC)) {
    return new HiveletError('data', `${name} is not a whole Parquet file: its footer is missing or damaged`);
  }
  return foreignFileError(name, head) ?? new HiveletError('data', `${name} is not a Parquet file`);
}

export function chunkOf(group: RowGroup, leaf: LeafNode): Chunk {
  const chunk = group.chunks[leaf.chunk]();
  const { metadata } = chunk;
  if (chunk.encryption) throw new HiveletError('unsupported', `the column ${leaf.name} is encrypted`);
  if (chunk.filePath) throw new HiveletError('unsupported', `the column ${leaf.name} is in another file`);
  const hasEveryRow = (count: number): boolean =>
    leaf.levels.repetition === 0 ? count === group.rowCount : count >= group.rowCount;
  if (!metadata || metadata.type !== leaf.element.type || !hasEveryRow(metadata.valueCount)) {
    throw damaged(`its footer contradicts itself about the column ${leaf.name}`);
  }
  return { ...chunk, ...metadata };
}

/** Where a chunk's first page is. Writers differ on which offset they give for a dictionary, and some give zero. */
export function startOf({ dictionaryPageOffset, dataPageOffset }: ColumnMetaData): number {
  return Math.min(dictionaryPageOffset || dataPageOffset, dataPageOffset);
}
