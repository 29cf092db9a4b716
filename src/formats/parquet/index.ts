// A Parquet file is a series of **row groups**. A row group has a **chunk** for each leaf of the schema, and a chunk is a
// series of compressed **pages**, of which the first may be a dictionary. The footer says where every chunk is.
//
// `metadata` holds the footer's structures and the schema. `read` decodes the pages of the columns that a query touches,
// a batch at a time, and `write` does the reverse. A split is a row group.
import type { FormatCode } from '../format';
import type { ParquetSpec } from '../spec';
import { readFooter } from './metadata/footer';
import { loadWriterCodec, writerOptionsOf } from './options';
import { ParquetReader } from './read/reader';
import { summaryOf } from './read/summary';
import { ParquetWriter } from './write/writer';

export async function loadParquetCode(table: ParquetSpec): Promise<FormatCode<ParquetSpec>> {
  // A writer is made in the middle of a batch, where it could not wait for its codec.
  const codec = await loadWriterCodec(table);
  return {
    inspect: async (source) => summaryOf(source.name, await readFooter(source)),
    async splits({ source }) {
      const { rowGroups, rowCount } = await readFooter(source);
      return { count: rowGroups.length, rows: rowCount };
    },
    ranges: async (request) => new ParquetReader(request, await readFooter(request.source)).ranges(),
    open: async (request) => new ParquetReader(request, await readFooter(request.source)),
    writer: (spec, fields, _context, memory) => new ParquetWriter(fields, writerOptionsOf(spec, codec), memory),
  };
}
