import type { FileFormat } from '../format';
import type { ParquetSpec } from '../spec';
import { readFooter } from './footer';
import { loadLibrary } from './library';
import { ParquetReader } from './reader';
import { parquetWriter } from './writer';

/** A piece of a Parquet file is a row group. */
export async function loadParquetFormat(): Promise<FileFormat<ParquetSpec>> {
  const library = await loadLibrary();
  return {
    pieces: (file) => (file.size === 0 ? 0 : readFooter(library, file).row_groups.length),
    open: (request) => new ParquetReader(library, request),
    writer: (_spec, fields) => parquetWriter(library, fields),
  };
}
