// How a table's properties, and the settings, say that its files are to be written.
import { HiveletError } from '../../errors';
import { type Codec, loadCodec, type WritableCodecName } from '../codecs';
import type { ParquetSpec } from '../spec';
import type { Compression } from './metadata/structures';
import type { WriterOptions } from './write/writer';

const CODECS = new Map<string, WritableCodecName | undefined>([
  ['UNCOMPRESSED', undefined],
  ['SNAPPY', 'snappy'],
  ['GZIP', 'gzip'],
  ['ZSTD', 'zstd'],
  ['LZ4', 'hadoopLz4'],
  ['LZ4_RAW', 'lz4'],
  ['BROTLI', 'brotli'],
]);

function compressionOf({ writing }: ParquetSpec): string {
  return (
    writing
      ?.get('parquet.compression')
      ?.trim()
      .toUpperCase()
      .replace(/^NONE$/, 'UNCOMPRESSED') || 'SNAPPY'
  );
}

/** It refuses nothing, since a table can be read whatever it says of writing. */
export async function loadWriterCodec(spec: ParquetSpec): Promise<Codec | undefined> {
  const name = CODECS.get(compressionOf(spec));
  return name && loadCodec(name);
}

export function writerOptionsOf(spec: ParquetSpec, codec: Codec | undefined): WriterOptions {
  const compression = compressionOf(spec);
  if (!CODECS.has(compression)) {
    throw new HiveletError('unsupported', `Parquet files cannot be written with the compression ${compression}`, {
      hint: `set parquet.compression to one of ${[...CODECS.keys()].join(', ')}`,
    });
  }
  if (spec.writing?.get('parquet.crypto.factory.class')) {
    throw new HiveletError(
      'unsupported',
      'parquet.crypto.factory.class asks for encrypted Parquet files, which cannot be written',
    );
  }
  const size = (name: string, otherwise: number): number => {
    const text = spec.writing?.get(name)?.trim() ?? String(otherwise);
    if (/^[1-9]\d*$/.test(text)) return Number(text);
    throw new HiveletError('semantic', `${name} must be a number of bytes, not '${text}'`);
  };
  return {
    compression: compression as Compression,
    codec,
    groupBytes: size('parquet.block.size', 128 * 2 ** 20),
    pageBytes: size('parquet.page.size', 2 ** 20),
    usesDictionaries: spec.writing?.get('parquet.enable.dictionary')?.trim().toLowerCase() !== 'false',
  };
}
