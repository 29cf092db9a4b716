import { HIVE, hiveIoClasses, isTrue, startsWithMagic } from '../describing';
import type { FileFormat } from '../format';
import type { ParquetSpec } from '../spec';

const SERDE = `${HIVE}.ql.io.parquet.serde.ParquetHiveSerDe`;
const CLASSES = hiveIoClasses('parquet.MapredParquet', SERDE);
const INDEX_ACCESS = 'parquet.column.index.access';

export const parquet: FileFormat<ParquetSpec> = {
  name: 'Parquet',
  kinds: ['parquet'],
  extensions: ['.parquet'],
  hive: {
    storedAs: { parquet: CLASSES, parquetfile: CLASSES },
    inputFormats: ['MapredParquetInputFormat', 'DeprecatedParquetInputFormat'],
    serdes: { [SERDE]: 'parquet', 'parquet.hive.serde.ParquetHiveSerDe': 'parquet' },
  },
  recognises: (head, tail) =>
    startsWithMagic(head, 'PAR1') ||
    (head.toString('latin1').startsWith('PAR1') && /\0PAR1$/.test(tail.toString('latin1'))),
  specOf: ({ properties }) => ({ kind: 'parquet', byPosition: isTrue(properties.get(INDEX_ACCESS)) }),
  bareSpec: { kind: 'parquet' },
  positionalProperty: INDEX_ACCESS,
  isWritable: true,
  load: async () => (await import('./index')).loadParquetCode(),
};
