import type { OpenFile } from '../../../storage';
import { damaged } from '../../columnar/errors';
import { CODEC_PROPERTY, MAGIC, SCHEMA_PROPERTY, SYNC_BYTES } from '../container';
import type { RecordSchema } from '../schema/model';
import { parseSchema } from '../schema/parse';
import { FileCursor, MAX_LONG_BYTES, type Reading } from './cursor';

export interface Header {
  readonly properties: ReadonlyMap<string, string>;
  readonly codec: string;
  /** Rows that are not records are taken for records of one field, `value`, which are stored in the same way. */
  readonly schema: RecordSchema;
  readonly sync: Buffer;
  /** Where the first block starts. */
  readonly end: number;
}

const READ_AHEAD_BYTES = 2 ** 13;
const MAX_HEADER_BYTES = 16 * 2 ** 20;

export function* readHeader(source: OpenFile): Reading<Header> {
  const cursor = new FileCursor(source, READ_AHEAD_BYTES);
  yield* cursor.load(MAGIC.length);
  if (cursor.bytes(MAGIC.length).toString('latin1') !== MAGIC) throw damaged('it does not start as version 1 does');
  const properties = yield* readProperties(cursor);
  yield* cursor.load(SYNC_BYTES);
  const sync = Buffer.from(cursor.bytes(SYNC_BYTES));
  const text = properties.get(SCHEMA_PROPERTY);
  if (text === undefined) throw damaged('its header has no schema');
  const schema = parseSchema(text);
  return {
    properties,
    codec: properties.get(CODEC_PROPERTY) || 'null',
    schema:
      schema.kind === 'record'
        ? schema
        : { kind: 'record', name: '', fields: [{ name: 'value', schema, aliases: [] }] },
    sync,
    end: cursor.position,
  };
}

function* readProperties(cursor: FileCursor): Reading<Map<string, string>> {
  const properties = new Map<string, string>();
  while (true) {
    yield* cursor.load(2 * MAX_LONG_BYTES);
    const count = cursor.long();
    if (count === 0) return properties;
    // A negative count is followed by the length of its entries.
    if (count < 0) cursor.length();
    for (let left = Math.abs(count); left > 0; left--) properties.set(yield* readText(cursor), yield* readText(cursor));
  }
}

function* readText(cursor: FileCursor): Reading<string> {
  yield* cursor.load(MAX_LONG_BYTES);
  const length = cursor.length();
  cursor.checkRemaining(length);
  if (cursor.position + length > MAX_HEADER_BYTES) throw damaged(`its header is over ${MAX_HEADER_BYTES >> 20} MiB`);
  yield* cursor.load(length);
  return cursor.bytes(length).toString();
}
