import type { SchemaElement } from 'hyparquet-writer';
import { unpooled } from '../../memory';
import type { ByteBuilder } from '../../memory/bytes';
import type { Field } from '../../types';
import { BatchBuilder } from '../../vectors/batch-builder';
import type { FileWriter } from '../format';
import { encodingOf, isInt96StandIn } from './encoding';
import type { Library } from './library';

/** The library makes several objects of each value in a row group, which only a small group keeps within bounds. */
const GROUP_ROWS = 32 * 1024;
const GROUP_BYTES = 8 * 2 ** 20;

export function parquetWriter(library: Library, fields: readonly Field[]): FileWriter {
  const encodings = fields.map(({ name, type }) => encodingOf(name, type));
  const schema: SchemaElement[] = [
    { name: 'hive_schema', num_children: fields.length },
    ...encodings.flatMap(({ elements }) => elements),
  ];
  const bytes = new library.ByteWriter();
  const writer = new library.ParquetWriter({ writer: bytes, schema, createdBy: 'hivelet version 1' });
  const types = fields.map(({ type }) => type);
  const noRows = (): BatchBuilder => new BatchBuilder(types, unpooled);
  let held = noRows();

  function writeGroup(out: ByteBuilder): void {
    if (held.length === 0) return;
    const batch = held.batch();
    const columnData = fields.map(({ name }, index) => {
      const vector = batch.vector(index);
      const { encode } = encodings[index];
      return { name, data: Array.from({ length: batch.length }, (_, row) => encode(vector.get(row))) };
    });
    writer.write({ columnData, rowGroupSize: batch.length });
    held = noRows();
    drain(out);
  }

  function drain(out: ByteBuilder): void {
    out.binary(bytes.getBytes());
    bytes.index = 0;
  }

  /** Before the footer is written, the stand-ins become what they stood for. INT96 has no order, so no statistics. */
  function declareInt96(): void {
    schema
      .filter(({ type }) => type !== undefined)
      .forEach((element, leaf) => {
        if (!isInt96StandIn(element)) return;
        Object.assign(element, { type: 'INT96', type_length: undefined });
        for (const { columns } of writer.row_groups) {
          Object.assign(columns[leaf].meta_data ?? {}, { type: 'INT96', statistics: undefined });
        }
      });
  }

  return {
    write(batch, out): void {
      held.append(batch);
      if (held.length >= GROUP_ROWS || held.byteSize >= GROUP_BYTES) writeGroup(out);
    },
    backlog: { bytes: () => held.byteSize, write: writeGroup },
    finish(out): void {
      writeGroup(out);
      declareInt96();
      writer.finish();
      drain(out);
    },
  };
}
