import { HiveletError } from '../../errors';
import { setting } from '../../settings';
import { INT } from '../../types';
import { HIVE, hiveIoClasses, isTrue, startsWithMagic } from '../describing';
import type { FileFormat, SchemaSource, TableDeclaration } from '../format';
import { parquet } from '../parquet/format';
import type { AvroSpec, AvroTable } from '../spec';
import { tableColumnsOf } from './schema/columns';
import { objectionTo } from './schema/derive';

const SERDE = `${HIVE}.serde2.avro.AvroSerDe`;
const CLASSES = hiveIoClasses('avro.AvroContainer', SERDE);
const SCHEMA_LITERAL = 'avro.schema.literal';
const SCHEMA_URL = 'avro.schema.url';
const OUTPUT_CODEC = 'avro.output.codec';
const GREGORIAN = 'hive.avro.proleptic.gregorian';

export const avro: FileFormat<AvroSpec> = {
  name: 'Avro',
  kinds: ['avro'],
  extensions: ['.avro'],
  hive: {
    storedAs: { avro: CLASSES, avrofile: CLASSES },
    inputFormats: ['AvroContainerInputFormat'],
    serdes: { [SERDE]: 'avro' },
    traits: {
      avro: {
        // Avro has no integer smaller than INT.
        columnType: (type) => (type.kind === 'tinyint' || type.kind === 'smallint' ? INT : type),
        ownSchema: {
          properties: [SCHEMA_LITERAL, SCHEMA_URL],
          sourceOf: schemaSourceOf,
          columnsOf: (text) => tableColumnsOf(text),
        },
      },
    },
    inheritedProperties: /^avro\./,
  },
  recognises: (head) => startsWithMagic(head, 'Obj'),
  specOf,
  bareSpec: { kind: 'avro', codec: 'null' },
  resultSpecOf: (table) => ({ kind: 'avro', codec: codecOf(table) }),
  standIn: (table) => parquet.specOf(table),
  objectionTo: ({ properties, fields }) => (schemaSourceOf(properties) ? undefined : objectionTo(fields)),
  load: async (spec) => (await import('./index')).loadAvroCode(spec),
};

/** The literal comes first. Either is put out of use by the value `none`. */
function schemaSourceOf(properties: TableDeclaration['properties']): SchemaSource | undefined {
  const [text = 'none', url = 'none'] = [properties.get(SCHEMA_LITERAL), properties.get(SCHEMA_URL)];
  if (text !== 'none') return { text };
  return url === 'none' ? undefined : { url };
}

function codecOf({ settings, properties }: TableDeclaration): string {
  return (settings.get(OUTPUT_CODEC) ?? properties.get(OUTPUT_CODEC) ?? 'deflate').trim().toLowerCase();
}

function specOf(table: TableDeclaration): AvroSpec {
  return {
    kind: 'avro',
    codec: setting(table, 'hive.exec.compress.output') ? codecOf(table) : 'null',
    table: {
      schema: schemaOf(table),
      readsHybridCalendar: !isTrue(table.settings.get(`${GREGORIAN}.default`)),
      writesHybridCalendar: !isTrue(table.settings.get(GREGORIAN)),
    },
  };
}

function schemaOf({ properties, readSchema }: TableDeclaration): AvroTable['schema'] {
  const source = schemaSourceOf(properties);
  if (!source || 'text' in source) return source?.text;
  try {
    return readSchema ? readSchema(source.url) : { kind: 'io', message: `${source.url} has not been read` };
  } catch (error) {
    if (!(error instanceof HiveletError)) throw error;
    return { kind: error.kind, message: error.message, hint: error.details.hint };
  }
}
