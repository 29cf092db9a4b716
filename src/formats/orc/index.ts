// An ORC file is a series of **stripes**, and then a footer with the schema and where each stripe is. A stripe holds a
// few **streams** for each column: which rows are present, their values, their lengths. Most streams are runs of
// integers, and all are compressed in **chunks**. Every 10,000 rows make a **row group**, for which the stripe's index
// has each column's statistics and its position in each stream.
//
// `read` decodes the streams of the columns that a query touches, a batch at a time, and `write` does the reverse.
// A split is a stripe, or some row groups of a large one.
import { loadCodec } from '../codecs';
import type { FormatCode } from '../format';
import type { OrcSpec } from '../spec';
import { CODECS } from './layout';
import { writeOptionsOf, writtenCompressionOf } from './options';
import { openOrcFile } from './read/file';
import { OrcReader } from './read/reader';
import { type Split, splitsOf } from './read/splits';
import { columnStatistics } from './read/statistics';
import { OrcWriter } from './write';

export async function loadOrcCode(table: OrcSpec): Promise<FormatCode<OrcSpec, readonly Split[]>> {
  // A writer is made in the middle of a batch, where it could not wait for its codec.
  const compression = writtenCompressionOf(table) ?? 'NONE';
  const codec = compression === 'NONE' ? undefined : await loadCodec(CODECS[compression]);
  return {
    async inspect(source) {
      const file = await openOrcFile(source);
      const { root, rows, stripes } = file;
      const fields = root.children.map(({ type }, index) => ({ name: root.names[index], type }));
      return {
        fields,
        rows,
        counts: { stripes: stripes.length },
        statisticsOf: (name, index) => columnStatistics(file, name, index),
      };
    },
    async splits(request) {
      const file = await openOrcFile(request.source);
      const splits = splitsOf(file, request.splitBytes);
      return { count: splits.length, rows: file.rows, shared: splits };
    },
    ranges: async (request) => new OrcReader(request, await openOrcFile(request.source)).ranges(),
    open: async (request) => new OrcReader(request, await openOrcFile(request.source)),
    writer: (spec, fields, _context, memory) => new OrcWriter(fields, writeOptionsOf(spec), codec, memory),
  };
}
