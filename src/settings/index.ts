// Hive's settings are names and strings, and scripts set many that mean nothing outside a cluster. Those that hivelet
// follows are listed here. One that would change a result and is not followed is refused (`./unsupported`).
import { HiveletError } from '../errors';

/** What a statement knows of its session. It is plain data, so every thread has a copy. */
export interface QueryContext {
  /** When the statement started, in milliseconds since the epoch. */
  readonly now: number;
  readonly database: string;
  readonly user: string;
  /** What has been SET. The defaults are not in it. */
  readonly settings: ReadonlyMap<string, string>;
  /** Absolute paths of the modules that register users' functions. */
  readonly plugins: readonly string[];
}

/** The settings that change what hivelet does, with their defaults. `unsupported.ts` lists those that are refused. */
export const SETTINGS = {
  'hive.auto.convert.join': true,
  'hive.autogen.columnalias.prefix.label': '_c',
  'hive.cli.errors.ignore': false,
  'hive.cli.print.header': false,
  'hive.compat': '0.12',
  'hive.decode.partition.name': false,
  'hive.default.fileformat': 'textfile',
  'hive.default.fileformat.managed': 'none',
  'hive.default.nulls.last': false,
  'hive.default.rcfile.serde': 'org.apache.hadoop.hive.serde2.columnar.LazyBinaryColumnarSerDe',
  'hive.display.partition.cols.separately': true,
  'hive.exec.compress.output': false,
  'hive.exec.default.partition.name': '__HIVE_DEFAULT_PARTITION__',
  'hive.exec.drop.ignorenonexistent': true,
  'hive.exec.dynamic.partition': true,
  'hive.exec.dynamic.partition.mode': 'nonstrict',
  'hive.exec.max.dynamic.partitions': 100_000,
  'hive.exec.schema.evolution': true,
  'hive.fetch.task.conversion': 'more',
  'hive.fileformat.check': true,
  'hive.groupby.orderby.position.alias': false,
  'hive.groupby.position.alias': false,
  'hive.int.timestamp.conversion.in.seconds': false,
  'hive.io.rcfile.record.buffer.size': 4 * 2 ** 20,
  'hive.join.cache.size': 25_000,
  'hive.join.emit.interval': 1000,
  'hive.lazysimple.extended_boolean_literal': false,
  'hive.mapred.mode': '',
  'hive.metastore.disallow.incompatible.col.type.changes': true,
  'hive.msck.path.validation': 'throw',
  'hive.optimize.correlation': true,
  'hive.optimize.skewjoin': false,
  'hive.orderby.position.alias': true,
  'hive.resultset.use.unique.column.names': true,
  'hive.skewjoin.key': 100_000,
  'hive.strict.checks.bucketing': false,
  'hive.strict.checks.cartesian.product': false,
  'hive.strict.checks.large.query': false,
  'hive.strict.checks.type.safety': false,
  'hive.support.quoted.identifiers': 'column',
  'hive.table.parameters.default': '',
  'hive.test.currenttimestamp': '',
  'hive.typecheck.on.insert': true,
  'hive.variable.substitute': true,
  'hivelet.batch.rows': 16_384,
  'hivelet.explain.rules': false,
  'hivelet.optimize': true,
  'hivelet.piece.bytes': 2 ** 20,
  'hivelet.spill.force': false,
  'hivelet.text.check.delimiters': true,
  'io.seqfile.compress.blocksize': 1_000_000,
  'mapreduce.output.fileoutputformat.compress.codec': 'org.apache.hadoop.io.compress.DefaultCodec',
  'mapreduce.output.fileoutputformat.compress.type': 'record',
};

/** Hadoop 2 renamed these settings, and keeps both names in step. */
const SYNONYMS = [
  ['mapred.output.compression.codec', 'mapreduce.output.fileoutputformat.compress.codec'],
  ['mapred.output.compression.type', 'mapreduce.output.fileoutputformat.compress.type'],
];

/** A setting's name, with any other that it has. */
export const namesOfSetting = (name: string): string[] => SYNONYMS.find((names) => names.includes(name)) ?? [name];

type Settings = typeof SETTINGS;

/** The settings whose value is one of a few words. Those are read in any letter case, and given in lower case. */
const WORDS: ReadonlySet<keyof Settings> = new Set([
  'hive.compat',
  'hive.default.fileformat',
  'hive.default.fileformat.managed',
  'hive.exec.dynamic.partition.mode',
  'hive.fetch.task.conversion',
  'hive.mapred.mode',
  'hive.msck.path.validation',
  'hive.support.quoted.identifiers',
  'mapreduce.output.fileoutputformat.compress.type',
] as const);

export function setting<Name extends keyof Settings>(
  context: Pick<QueryContext, 'settings'>,
  name: Name,
): Settings[Name] {
  const text = context.settings.get(name)?.trim();
  return (text === undefined ? SETTINGS[name] : parseSetting(name, text)) as Settings[Name];
}

function parseSetting(name: keyof Settings, text: string): boolean | number | string {
  const refuse = (expected: string): never => {
    throw new HiveletError('semantic', `${name} must be ${expected}, not '${text}'`);
  };
  switch (typeof SETTINGS[name]) {
    case 'boolean':
      return /^(true|false)$/i.test(text) ? text.toLowerCase() === 'true' : refuse('true or false');
    case 'number':
      return /^-?\d+$/.test(text) ? Number(text) : refuse('a whole number');
    default:
      return WORDS.has(name) ? text.toLowerCase() : text;
  }
}
