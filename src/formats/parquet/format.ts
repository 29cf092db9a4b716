import { HIVE, hiveIoClasses, isTrue, startsWithMagic } from '../describing';
import type { FileFormat, TableDeclaration } from '../format';
import type { ParquetSpec } from '../spec';
import { emptyParquetFile } from './write/writer';

const SERDE = `${HIVE}.ql.io.parquet.serde.ParquetHiveSerDe`;
const CLASSES = hiveIoClasses('parquet.MapredParquet', SERDE);
const INDEX_ACCESS = 'parquet.column.index.access';

const recognisesEnd = (tail: Buffer): boolean => tail.toString('latin1').endsWith('\0PAR1');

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
    (head.toString('latin1').startsWith('PARE') && /\0PARE$/.test(tail.toString('latin1'))) ||
    (head.toString('latin1').startsWith('PAR1') && recognisesEnd(tail)),
  recognisesEnd,
  specOf,
  emptyFile: ({ fields }) => emptyParquetFile(fields),
  countsRows: true,
  bareSpec: { kind: 'parquet' },
  positionalProperty: INDEX_ACCESS,
  load: async (spec) => (await import('./index')).loadParquetCode(spec),
};

/** As in Hive, a setting overrides the table's property for reading, and the property overrides the setting for writing. */
function specOf({ properties, settings }: TableDeclaration): ParquetSpec {
  const flag = (name: string, otherwise: boolean): boolean => {
    const text = settings.get(name) ?? properties.get(name);
    return text === undefined ? otherwise : isTrue(text.trim());
  };
  return {
    kind: 'parquet',
    byPosition: flag(INDEX_ACCESS, false),
    areInt96sInstants: !flag('hive.parquet.timestamp.skip.conversion', true),
    ignoresChecksums: !flag('parquet.page.verify-checksum.enabled', true),
    writing: new Map([...settings, ...properties].filter(([name]) => name.startsWith('parquet.'))),
  };
}
