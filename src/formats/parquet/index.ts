import type { FormatCode } from '../format';
import type { ParquetSpec } from '../spec';
import { readFooter } from './footer';
import { decoding, loadLibrary } from './library';
import { ParquetReader } from './reader';
import { columnsOf, typeOf } from './schema';
import { parquetWriter } from './writer';

/** A split of a Parquet file is a row group. */
export async function loadParquetCode(): Promise<FormatCode<ParquetSpec>> {
  const library = await loadLibrary();
  return {
    inspect(source) {
      const metadata = readFooter(library, source);
      const columns = decoding(source.name, () => columnsOf(library, metadata));
      return {
        fields: columns.map(({ name, shape }) => ({ name, type: typeOf(shape) })),
        rows: Number(metadata.num_rows),
        counts: { 'row groups': metadata.row_groups.length },
      };
    },
    splits: ({ source }) => ({ count: readFooter(library, source).row_groups.length }),
    open: (request) => new ParquetReader(library, request),
    writer: (_spec, fields) => parquetWriter(library, fields),
  };
}
