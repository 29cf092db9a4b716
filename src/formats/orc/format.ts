import { HIVE, hiveIoClasses, isTrue, startsWithMagic } from '../describing';
import type { FileFormat, TableDeclaration } from '../format';
import type { OrcSpec } from '../spec';

const SERDE = `${HIVE}.ql.io.orc.OrcSerde`;
const CLASSES = hiveIoClasses('orc.Orc', SERDE);
const POSITIONAL = 'orc.force.positional.evolution';

const recognisesEnd = (tail: Buffer): boolean => tail.toString('latin1').slice(0, -1).endsWith('\x03ORC');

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
  recognises: (head, tail) =>
    startsWithMagic(head, 'ORC', 5) || (head.toString('latin1').startsWith('ORC') && recognisesEnd(tail)),
  recognisesEnd,
  specOf,
  countsRows: true,
  bareSpec: { kind: 'orc' },
  positionalProperty: POSITIONAL,
  standIn: () => ({ kind: 'parquet', byPosition: true }),
  load: async (spec) => (await import('./index')).loadOrcCode(spec),
};

function specOf({ properties, settings }: TableDeclaration): OrcSpec {
  const options = new Map([...settings, ...properties].filter(([name]) => /^(hive\.exec\.)?orc\./.test(name)));
  // For reading, Hive lets a setting override the table.
  const optionOf = (name: string): string | undefined => (settings.get(name) ?? properties.get(name))?.trim();
  const positionalLevels = isTrue(optionOf(POSITIONAL)) ? Number(optionOf(`${POSITIONAL}.level`) ?? 1) : 0;
  return { kind: 'orc', positionalLevels, options };
}
