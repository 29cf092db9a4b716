// What Spark's `USING provider OPTIONS (...)` means in Hive's terms.
import { didYouMean, HiveletError, type Span } from '../errors';
import { SPARK_CSV_SERDE } from './scan/format';

type Property = readonly [key: string, value: string];

interface ProviderRules {
  readonly storedAs?: string;
  readonly serde?: string;
  /** Its files name their columns, so a statement need not. */
  readonly hasSchema?: boolean;
  /** The property that each option becomes, by the option's name in lower case. */
  readonly renamed?: Readonly<Record<string, string>>;
  /** The options that are taken with no effect, with the values for which that is right. */
  readonly idle?: Readonly<Record<string, RegExp>>;
  readonly properties?: readonly Property[];
  /** The types that Spark writes as plain numbers, which only its own schema explains. */
  readonly numberedTypes?: readonly string[];
}

const ANY = /^/;
const LINE_OPTIONS = { mode: /^permissive$/i, multiline: /^false$/i, compression: ANY };
const ENCODING = { encoding: 'serialization.encoding', charset: 'serialization.encoding' };

const PROVIDERS = new Map(
  Object.entries<ProviderRules>({
    hive: {},
    parquet: {
      storedAs: 'parquet',
      hasSchema: true,
      renamed: { compression: 'parquet.compression' },
      idle: { mergeschema: ANY },
    },
    orc: {
      storedAs: 'orc',
      hasSchema: true,
      renamed: { compression: 'orc.compress' },
      idle: { mergeschema: ANY },
      numberedTypes: ['timestamp_ntz'],
    },
    avro: { storedAs: 'avro', hasSchema: true, idle: { compression: ANY } },
    json: {
      storedAs: 'jsonfile',
      renamed: ENCODING,
      idle: LINE_OPTIONS,
      properties: [['ignore.malformed.json', 'true']],
    },
    csv: {
      storedAs: 'textfile',
      serde: SPARK_CSV_SERDE,
      renamed: {
        ...ENCODING,
        header: 'header',
        sep: 'sep',
        delimiter: 'sep',
        quote: 'quote',
        escape: 'escape',
        nullvalue: 'nullValue',
      },
      idle: { ...LINE_OPTIONS, inferschema: ANY },
    },
  }),
);

export interface ProviderStorage extends Pick<ProviderRules, 'storedAs' | 'serde' | 'hasSchema'> {
  readonly properties: readonly Property[];
}

export const numberedTypesOf = (provider: string): readonly string[] => PROVIDERS.get(provider)?.numberedTypes ?? [];

/** An option that could change rows, and is not followed, is refused. */
export function storageOfProvider(name: string, options: readonly Property[], span?: Span): ProviderStorage {
  const rules = PROVIDERS.get(name);
  if (!rules) {
    const hint = didYouMean(name, PROVIDERS.keys()) ?? `hivelet has ${[...PROVIDERS.keys()].join(', ')}`;
    throw new HiveletError('unsupported', `USING ${name} is not supported`, { span, hint });
  }
  const { storedAs, serde, hasSchema, renamed = {}, idle = {}, properties = [] } = rules;
  const propertiesFor = ([key, value]: Property): Property[] => {
    const option = key.toLowerCase();
    if (Object.hasOwn(renamed, option)) return [[renamed[option], value]];
    if (option.startsWith(`${name}.`)) return [[key, value]];
    if (Object.hasOwn(idle, option) && idle[option].test(value)) return [];
    const hint = didYouMean(option, Object.keys(renamed));
    throw new HiveletError('unsupported', `the option ${key} = '${value}' of USING ${name} is not supported`, {
      span,
      hint,
    });
  };
  return { storedAs, serde, hasSchema, properties: [...properties, ...options.flatMap(propertiesFor)] };
}
