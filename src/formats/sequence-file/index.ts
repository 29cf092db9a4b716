// A SequenceFile is Hadoop's list of records, each a key and a value. Hive leaves the keys empty, and keeps a row in each
// value, spelt by the table's SerDe. Values may be compressed one by one, or gathered into blocks and compressed together.
// A split holds the records that follow the sync marks in its stretch of the file (see `../hadoop/container`).
import { HiveletError } from '../../errors';
import type { Flow } from '../../vectors/batch';
import { loadPacker } from '../compression/pack';
import { loadUnpacker } from '../compression/unpack';
import { type FormatCode, OPEN_ENDED, type SplitRequest } from '../format';
import { BYTES_CLASS, type Header, readHeader, TEXT_CLASS } from '../hadoop/container';
import { awaited, FileInput, type Reading } from '../hadoop/input';
import { namingFile, skipsRows, withoutSkippedRows } from '../hadoop/tables';
import type { SequenceFileSpec } from '../spec';
import { RecordReader } from './records';
import { FORMAT, rowDecoderFor } from './rows';
import { sequenceFileWriter } from './writer';

function* readRowHeader(input: FileInput): Reading<Header> {
  const header = yield* readHeader(input);
  if (header.valueClass === TEXT_CLASS || header.valueClass === BYTES_CLASS) return header;
  throw new HiveletError(
    'unsupported',
    `its values are ${JSON.stringify(header.valueClass)}, and not Text or BytesWritable`,
  );
}

function splitBytesOf({ file, source, splitBytes }: SplitRequest<SequenceFileSpec>): number {
  return skipsRows(file.format) ? source.size : Math.max(splitBytes, Math.ceil(source.size / (OPEN_ENDED - 1)));
}

export async function loadSequenceFileCode(spec: SequenceFileSpec): Promise<FormatCode<SequenceFileSpec, Header>> {
  const newPacker = spec.outputCompression && (await loadPacker(spec.outputCompression));
  return {
    async splits(request) {
      const { file, source } = request;
      const header = await awaited(namingFile(file.name, FORMAT, readRowHeader(new FileInput(source, 0))));
      return { count: Math.ceil(source.size / splitBytesOf(request)), shared: header };
    },

    async open(request) {
      const { file } = request;
      const header = request.shared as Header;
      const records = new RecordReader(request, header, header.compression && (await loadUnpacker(header.compression)));
      const rows = rowDecoderFor(request);
      const splitBytes = splitBytesOf(request);
      function* read(split: number): Flow {
        for (const item of namingFile(
          file.name,
          FORMAT,
          records.between(split * splitBytes, (split + 1) * splitBytes),
        )) {
          if (item instanceof Promise) yield item;
          else yield* rows.batches(item);
        }
      }
      return { read: (split) => withoutSkippedRows(file.format, () => read(split)), close: () => rows.release() };
    },

    writer: (output, fields, context, memory) => sequenceFileWriter(output, fields, context, memory, newPacker),
  };
}
