// Compressed text, SequenceFile and RCFile, passed both ways between hivelet and real Hive and Spark.
import { afterAll, expect, test } from 'vitest';
import { site } from '../server/harness';
import { hive, sparkSql } from './engines';
import { expectSameRows, print, ROWS, rowsOf, sourceTable, tableAt } from './every-type';

const here = site(afterAll);
const source = sourceTable(here);

const serde = (name) => `row format serde 'org.apache.hadoop.hive.serde2.${name}'`;
const STORAGE = {
  text: 'stored as textfile',
  sequence: 'stored as sequencefile',
  binary: `${serde('lazybinary.LazyBinarySerDe')} stored as sequencefile`,
  columns: 'stored as rcfile',
  text_columns: `${serde('columnar.ColumnarSerDe')} stored as rcfile`,
};

/** Tables that one statement writes, with the same codec. */
const group = (codec, type, formats) => ({ codec, type, formats: formats.split(' ') });
const PLAIN = group(undefined, 'RECORD', 'sequence binary columns text_columns');
const DEFLATE = group('DefaultCodec', 'RECORD', 'text sequence text_columns');
const SNAPPY = group('SnappyCodec', 'BLOCK', 'text binary columns');
const SNAPPY_BINARY = group('SnappyCodec', 'BLOCK', 'sequence columns');
const LZ4 = group('Lz4Codec', 'BLOCK', 'text sequence columns');
const BZIP2 = group('BZip2Codec', 'BLOCK', 'text sequence columns');
// Without Hadoop's native library, the engines have no Zstandard, write no SequenceFile with gzip, and write
// an RCFile with gzip that they cannot read themselves.
const GZIP = group('GzipCodec', 'BLOCK', 'text columns');
const GZIP_TEXT = group('GzipCodec', 'BLOCK', 'text');

/** The tables of some groups: their names, and the statements that declare and fill them. */
function tablesOf(prefix, groups, without = []) {
  const tables = { names: [], declare: '', fill: '' };
  for (const { codec, type, formats } of groups) {
    const names = formats.map((format) => `${prefix}_${format}_${codec ?? 'plain'}`.toLowerCase());
    const select = rowsOf('source', without).replace(' from source', '');
    tables.names.push(...names);
    tables.declare += names.map((name, i) => tableAt(name, STORAGE[formats[i]], here.path(name))).join('');
    tables.fill += `set hive.exec.compress.output=${codec !== undefined};
      set mapreduce.output.fileoutputformat.compress.codec=org.apache.hadoop.io.compress.${codec ?? 'DefaultCodec'};
      set mapreduce.output.fileoutputformat.compress.type=${type};
      from source ${names.map((name) => `insert into table ${name} ${select}`).join('\n')};\n`;
  }
  return tables;
}

async function hivelet(script, timeZone) {
  const args = ['--temp', '-S', '--format', 'hive', '-e', source + script];
  const { stdout, stderr, status } = await here.start(args, { TZ: timeZone }).ended;
  expect({ stderr, status }).toEqual({ stderr: '', status: 0 });
  return stdout;
}

const printAll = (names) => ['source', ...names].map((name) => print(name)).join('');

async function exchange(engine, timeZone, { ourGroups, theirGroups, without = [] }) {
  const prefix = `${engine.name}_${timeZone.replace('/', '_')}`;
  const [ours, theirs] = [tablesOf(`for_${prefix}`, ourGroups), tablesOf(`by_${prefix}`, theirGroups, without)];
  // Small row groups and blocks, so that a file has several.
  const small = 'set hive.io.rcfile.record.buffer.size=9000; set io.seqfile.compress.blocksize=9000;\n';
  await hivelet(`set hivelet.batch.rows=50; ${small}${ours.declare}${ours.fill}`, timeZone);
  const script = [source, ours.declare, printAll(ours.names), small, theirs.declare, theirs.fill];
  const printed = await engine(here, `set hive.merge.mapfiles=false;\n${script.join('')}`, { timeZone });
  for (const name of ours.names) expectSameRows(printed, name, without);
  const read = await hivelet(`set hivelet.piece.bytes=5000; ${theirs.declare}${printAll(theirs.names)}`, timeZone);
  for (const name of theirs.names) expectSameRows(read, name, without);
}

test.concurrent('Hive in New York', () =>
  exchange(hive, 'America/New_York', {
    ourGroups: [PLAIN, DEFLATE, SNAPPY, LZ4, GZIP],
    theirGroups: [PLAIN, DEFLATE, SNAPPY, LZ4, BZIP2],
  }));

test.concurrent('Hive in UTC', () => exchange(hive, 'UTC', { ourGroups: [PLAIN], theirGroups: [PLAIN, GZIP_TEXT] }));

// Spark keeps only microseconds.
test.concurrent('Spark in New York', () =>
  exchange(sparkSql, 'America/New_York', {
    ourGroups: [SNAPPY_BINARY],
    theirGroups: [SNAPPY_BINARY],
    without: [ROWS.nanoseconds],
  }));
