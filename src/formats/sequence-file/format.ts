import { HiveletError } from '../../errors';
import { setting } from '../../settings';
import { outputCompression } from '../compression';
import { HIVE, startsWithMagic } from '../describing';
import type { FileFormat, TableDeclaration } from '../format';
import { sequenceFileOutput } from '../hadoop/container';
import { text } from '../scan/format';
import { lineSpec } from '../serde/specs';
import type { SequenceFileSpec } from '../spec';

const BINARY_SERDE = `${HIVE}.serde2.lazybinary.LazyBinarySerDe`;
const COMPRESSION_TYPE = 'mapreduce.output.fileoutputformat.compress.type';

export const sequenceFile: FileFormat<SequenceFileSpec> = {
  name: 'SequenceFile',
  kinds: ['sequencefile'],
  extensions: ['.seq'],
  hive: {
    storedAs: {
      sequencefile: {
        inputFormat: 'org.apache.hadoop.mapred.SequenceFileInputFormat',
        outputFormat: `${HIVE}.ql.io.HiveSequenceFileOutputFormat`,
      },
    },
    inputFormats: ['SequenceFileInputFormat'],
    serdes: {
      [BINARY_SERDE]: 'binary',
      [`${HIVE}.serde2.binarysortable.BinarySortableSerDe`]: 'binary',
    },
  },
  recognises: (head) => startsWithMagic(head, 'SEQ'),
  specOf,
  outputSpecOf,
  emptyFile: (table) => sequenceFileOutput(specOf(table)).emptyFile(),
  standIn: () => ({ kind: 'parquet', byPosition: true }),
  load: async (spec) => (await import('./index')).loadSequenceFileCode(spec),
};

function specOf(table: TableDeclaration): SequenceFileSpec {
  const { serde, properties, fields } = table;
  const spec = { kind: 'sequencefile', serde, ...lineSpec(properties) } as const;
  if (serde === BINARY_SERDE) return { ...spec, rows: { kind: 'lazybinary', fields } };
  if (!Object.hasOwn(text.hive.serdes, serde)) return spec;
  return { ...spec, rows: text.specOf(table), encoding: properties.get('serialization.encoding') };
}

function outputSpecOf(table: TableDeclaration): SequenceFileSpec {
  const type = setting(table, 'hive.exec.compress.output') ? setting(table, COMPRESSION_TYPE) : 'none';
  if (type === 'none') return specOf(table);
  if (type !== 'record' && type !== 'block') {
    throw new HiveletError('semantic', `${COMPRESSION_TYPE} must be NONE, RECORD or BLOCK, not '${type}'`);
  }
  return { ...specOf(table), outputCompression: outputCompression(table), compressesBlocks: type === 'block' };
}
