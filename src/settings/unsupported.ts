// Settings that would change a result in Hive, and that hivelet does not follow. Each may be set to the value at which
// it does nothing. Any other value is refused, since a script that goes on would give other rows than on the cluster.
import { HiveletError } from '../errors';

const HIVE = 'org.apache.hadoop.hive';
const LAZY_SIMPLE_SERDE = `${HIVE}.serde2.lazy.LazySimpleSerDe`;
const NO_LINE_LIMIT = String(2 ** 31 - 1);

const UNSUPPORTED: Readonly<Record<string, readonly [harmless: string, instead: string]>> = {
  'hive.autogen.columnalias.prefix.includefuncname': ['false', 'name the columns with AS'],
  'hive.default.serde': [LAZY_SIMPLE_SERDE, 'give each table a ROW FORMAT SERDE'],
  'hive.fetch.output.serde': [`${HIVE}.serde2.DelimitedJSONSerDe`, 'choose how rows print with --format'],
  'hive.insert.into.external.tables': ['true', "protect a table with TBLPROPERTIES ('immutable' = 'true')"],
  'hive.local.time.zone': ['local', 'choose the zone with the environment variable TZ'],
  'hive.parquet.date.proleptic.gregorian.default': [
    'false',
    'rewrite the files with Hive 4, which notes their calendar',
  ],
  'hive.parquet.timestamp.legacy.conversion.enabled': ['true', 'store times before 1900 in UTC'],
  'hive.script.recordreader': [`${HIVE}.ql.exec.TextRecordReader`, 'have the script write lines'],
  'hive.script.recordwriter': [`${HIVE}.ql.exec.TextRecordWriter`, 'have the script read lines'],
  'hive.script.serde': [LAZY_SIMPLE_SERDE, 'give the TRANSFORM a ROW FORMAT DELIMITED'],
  'hive.test.mode': ['false', 'sample with TABLESAMPLE'],
  'hive.transform.escape.input': ['false', 'give the TRANSFORM a ROW FORMAT DELIMITED with ESCAPED BY'],
  'mapred.input.pathFilter.class': ['', 'filter on INPUT__FILE__NAME'],
  'mapred.linerecordreader.maxlength': [NO_LINE_LIMIT, 'filter on length'],
  'mapreduce.input.fileinputformat.input.dir.nonrecursive.ignore.subdirs': ['false', 'filter on INPUT__FILE__NAME'],
  'mapreduce.input.linerecordreader.line.maxlength': [NO_LINE_LIMIT, 'filter on length'],
  'mapreduce.input.pathFilter.class': ['', 'filter on INPUT__FILE__NAME'],
};

export function checkSupported(name: string, text: string): void {
  if (!Object.hasOwn(UNSUPPORTED, name)) return;
  const [harmless, instead] = UNSUPPORTED[name];
  if (text.trim().toLowerCase() === harmless.toLowerCase()) return;
  throw new HiveletError('unsupported', `${name}=${text} is not supported`, { hint: instead });
}
