import { HIVE, hiveIoClasses, startsWithMagic } from '../describing';
import type { FileFormat } from '../format';
import type { RcFileSpec } from '../spec';

const BINARY_SERDE = `${HIVE}.serde2.columnar.LazyBinaryColumnarSerDe`;

export const rcFile: FileFormat<RcFileSpec> = {
  name: 'RCFile',
  kinds: ['rcfile'],
  extensions: ['.rc'],
  hive: {
    storedAs: { rcfile: hiveIoClasses('RCFile', BINARY_SERDE) },
    inputFormats: ['RCFileInputFormat'],
    serdes: { [BINARY_SERDE]: 'rcfile', [`${HIVE}.serde2.columnar.ColumnarSerDe`]: 'rcfile' },
  },
  recognises: (head) => startsWithMagic(head, 'RCF'),
  specOf: () => ({ kind: 'rcfile' }),
  standIn: () => ({ kind: 'parquet', byPosition: true }),
  isWritable: false,
};
