import { HIVE, hiveIoClasses, startsWithMagic } from '../describing';
import type { FileFormat } from '../format';
import type { OrcSpec } from '../spec';

const SERDE = `${HIVE}.ql.io.orc.OrcSerde`;
const CLASSES = hiveIoClasses('orc.Orc', SERDE);

export const orc: FileFormat<OrcSpec> = {
  name: 'ORC',
  kinds: ['orc'],
  extensions: ['.orc'],
  hive: {
    storedAs: { orc: CLASSES, orcfile: CLASSES },
    inputFormats: ['OrcInputFormat'],
    serdes: { [SERDE]: 'orc' },
    traits: { orc: { guardsEvolution: true } },
  },
  recognises: (head) => startsWithMagic(head, 'ORC', 5),
  specOf: () => ({ kind: 'orc' }),
  standIn: () => ({ kind: 'parquet', byPosition: true }),
  isWritable: false,
};
