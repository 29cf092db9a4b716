// Avro keeps rows, not columns: each is its values one after another, with no names or types, which only the schema in
// the file's header gives (`./schema`). Rows come in compressed blocks (`./container`). To read them, the kernel deals
// the values that a query uses out into columns (`./read/program`), and those are then fitted to the table, whose schema
// may be newer than the file's (`./read/resolution`).
import { HiveletError } from '../../errors';
import type { OpenFile } from '../../storage';
import type { Field } from '../../types';
import type { Codec } from '../codecs';
import { readingFile } from '../columnar/errors';
import type { FormatCode } from '../format';
import type { AvroSpec } from '../spec';
import { canCompress, compressorFor, decompressorFor } from './container';
import { type Header, readHeader } from './read/header';
import { AvroReader, namingFile } from './read/reader';
import { bareColumnsOf, parseTableSchema } from './schema/columns';
import { deriveSchema } from './schema/derive';
import { AvroWriter, type FilePlan, planFile } from './write/writer';

/** A sync mark of fewer different bytes was not chosen at random, and the rows may hold its like. */
const RANDOM_SYNC_BYTES = 10;

export async function loadAvroCode(spec: AvroSpec): Promise<FormatCode<AvroSpec, number>> {
  const codec = canCompress(spec.codec) ? await compressorFor(spec.codec) : undefined;
  let plan: FilePlan | undefined;
  return {
    async inspect(source) {
      const { schema } = await headerOf(source);
      return { fields: readingFile(source.name, 'Avro', () => bareColumnsOf(schema)) };
    },
    async splits({ source, splitBytes }) {
      const { sync } = await headerOf(source);
      const length = new Set(sync).size < RANDOM_SYNC_BYTES ? source.size : splitBytes;
      return { count: Math.ceil(source.size / length), shared: length };
    },
    async open(request) {
      const { source, file } = request;
      const header = await headerOf(source);
      const text = tableSchemaOf(file.format);
      const tableSchema = text === undefined ? undefined : parseTableSchema(text);
      const decompressor = await readingFile(file.name, 'Avro', () => decompressorFor(header.codec));
      return readingFile(file.name, 'Avro', () => new AvroReader(request, header, decompressor, tableSchema));
    },
    writer(_spec, fields, _context, memory) {
      plan ??= planFor(spec, fields, codec);
      return new AvroWriter(plan, memory);
    },
  };
}

async function headerOf(source: OpenFile): Promise<Header> {
  const reading = namingFile(source.name, readHeader(source));
  for (let step = reading.next(); ; step = reading.next()) {
    if (step.done) return step.value;
    await step.value;
  }
}

function tableSchemaOf({ table }: AvroSpec): string | undefined {
  if (typeof table?.schema !== 'object') return table?.schema;
  throw new HiveletError(table.schema.kind, table.schema.message, { hint: table.schema.hint });
}

/** A table's times are in milliseconds, since Hive 2 knows no others. A file of its own loses less. */
function planFor(spec: AvroSpec, fields: readonly Field[], codec: Codec | undefined): FilePlan {
  if (!codec && spec.codec !== 'null') {
    throw new HiveletError('unsupported', `avro.output.codec is ${spec.codec}, with which hivelet cannot write Avro`, {
      hint: 'choose deflate, snappy or zstandard',
    });
  }
  const schema = tableSchemaOf(spec) ?? deriveSchema(fields, spec.table ? 'millis' : 'micros');
  return planFile(schema, spec.codec, codec, spec.table?.writesHybridCalendar ?? false);
}
