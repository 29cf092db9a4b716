// An RCFile stores its rows in **row groups** of about 4 MB, and each group by column. A group starts with its **key**,
// which gives the length of every cell, and then come the cells of one column after another. The key and each column
// are compressed apart, so only the columns that a query uses are read. The table's SerDe says how a cell is spelt.
import { loadPacker } from '../compression/pack';
import { loadUnpacker } from '../compression/unpack';
import type { FormatCode } from '../format';
import { awaited } from '../hadoop/input';
import { namingFile, skipsRows, withoutSkippedRows } from '../hadoop/tables';
import type { RcFileSpec } from '../spec';
import { FORMAT, type Layout, readLayout } from './groups';
import { RcFileReader } from './reader';
import { rcFileWriter } from './writer';

export async function loadRcFileCode(spec: RcFileSpec): Promise<FormatCode<RcFileSpec, Layout>> {
  const newPacker = spec.outputCompression && (await loadPacker(spec.outputCompression));
  return {
    async splits({ file, source, splitBytes }) {
      const wanted = skipsRows(file.format) ? source.size : splitBytes;
      const layout = await awaited(namingFile(file.name, FORMAT, readLayout(source, wanted)));
      return { count: layout.splitStarts.length, shared: layout };
    },

    async open(request) {
      const { name, format } = request.file;
      const layout = request.shared as Layout;
      const { compression } = layout.header;
      const reader = new RcFileReader(request, layout, compression && (await loadUnpacker(compression)));
      return {
        read: (split) => withoutSkippedRows(format, () => namingFile(name, FORMAT, reader.read(split))),
        close: () => undefined,
      };
    },

    writer: (output, fields, context, memory) => rcFileWriter(output, fields, context, memory, newPacker),
  };
}
