import { outputCompression } from '../compression';
import { HIVE, hiveIoClasses, startsWithMagic } from '../describing';
import type { FileFormat, TableDeclaration } from '../format';
import { rcFileOutput } from '../hadoop/container';
import { LAZY_SIMPLE_SERDE } from '../scan/format';
import { lazyTextSpec, lineSpec, withSessionProperties } from '../serde/specs';
import type { RcFileSpec } from '../spec';

const TEXT_SERDE = `${HIVE}.serde2.columnar.ColumnarSerDe`;
const BINARY_SERDE = `${HIVE}.serde2.columnar.LazyBinaryColumnarSerDe`;

/** Before Hive 0.9, a file started as a SequenceFile whose keys are of a class with a name of this length. */
const OLD_SIGNATURE = 'SEQ\x06\x2dorg.apache.';

export const rcFile: FileFormat<RcFileSpec> = {
  name: 'RCFile',
  kinds: ['rcfile'],
  extensions: ['.rc'],
  hive: {
    storedAs: { rcfile: { ...hiveIoClasses('RCFile', BINARY_SERDE), serdeSetting: 'hive.default.rcfile.serde' } },
    inputFormats: ['RCFileInputFormat'],
    serdes: { [BINARY_SERDE]: 'rcfile', [TEXT_SERDE]: 'rcfile' },
  },
  recognises: (head) => startsWithMagic(head, 'RCF') || head.toString('latin1') === OLD_SIGNATURE,
  specOf,
  outputSpecOf: (table) => ({ ...specOf(table), outputCompression: outputCompression(table) }),
  emptyFile: (table) => rcFileOutput(specOf(table), table.fields.length).emptyFile(),
  standIn: () => ({ kind: 'parquet', byPosition: true }),
  load: async (spec) => (await import('./index')).loadRcFileCode(spec),
};

function specOf(table: TableDeclaration): RcFileSpec {
  const { serde, fields } = table;
  const spec = { kind: 'rcfile', serde, ...lineSpec(table.properties) } as const;
  if (serde === BINARY_SERDE) return { ...spec, cells: { kind: 'lazybinary', fields } };
  if (serde !== TEXT_SERDE && serde !== LAZY_SIMPLE_SERDE) return spec;
  // ColumnarSerDe has LazySimpleSerDe's properties, except that its text is always UTF-8.
  const properties = new Map(withSessionProperties(table));
  properties.delete('serialization.encoding');
  return { ...spec, cells: lazyTextSpec(properties, fields) };
}
