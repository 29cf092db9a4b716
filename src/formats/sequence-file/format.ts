import { HIVE, startsWithMagic } from '../describing';
import type { FileFormat } from '../format';
import type { SequenceFileSpec } from '../spec';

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
      [`${HIVE}.serde2.lazybinary.LazyBinarySerDe`]: 'binary',
      [`${HIVE}.serde2.binarysortable.BinarySortableSerDe`]: 'binary',
    },
  },
  recognises: (head) => startsWithMagic(head, 'SEQ'),
  specOf: () => ({ kind: 'sequencefile' }),
  standIn: () => ({ kind: 'parquet', byPosition: true }),
  isWritable: false,
};
