import { INT } from '../../types';
import { HIVE, hiveIoClasses, startsWithMagic } from '../describing';
import type { FileFormat } from '../format';
import { parquet } from '../parquet/format';
import type { AvroSpec } from '../spec';

const SERDE = `${HIVE}.serde2.avro.AvroSerDe`;
const CLASSES = hiveIoClasses('avro.AvroContainer', SERDE);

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
        schemaProperties: /^avro\.schema\./,
      },
    },
    inheritedProperties: /^avro\./,
  },
  recognises: (head) => startsWithMagic(head, 'Obj'),
  specOf: () => ({ kind: 'avro' }),
  standIn: (table) => parquet.specOf(table),
  isWritable: false,
};
