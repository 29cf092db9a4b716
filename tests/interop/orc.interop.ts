// ORC files pass both ways between hivelet and Hive, Spark and Arrow. Each engine starts once, in a zone of its own, and
// reads what hivelet wrote in UTC and in New York. hivelet then reads what each wrote, in both zones.
import { readdirSync, statSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { site } from '../server/harness';
import { hive, sparkSql } from './engines';
import { expectSameRows, print, ROWS, rowsOf, sourceTable, tableAt } from './every-type';
import { python } from './python';

const here = site(afterAll);
const NEW_YORK = 'America/New_York';
const source = sourceTable(here);

const orcTable = (name, properties = {}) => {
  const list = Object.entries(properties).map(([key, value]) => `'orc.${key}' = '${value}'`);
  const table = tableAt(name, 'stored as orc', here.path(name));
  return list.length === 0 ? table : table.replace(/;\n$/, ` tblproperties (${list});\n`);
};
const fill = (name, without = []) => `insert overwrite table ${name} ${rowsOf('source', without)};\n`;

async function hivelet(script, timeZone = 'UTC') {
  const { stdout, stderr, status } = await here.start(['--temp', '--format', 'hive', '-S', '-e', script], {
    TZ: timeZone,
  }).ended;
  if (status !== 0) throw new Error(stderr);
  return stdout;
}

/** Row groups and chunks are small, so that a reader that skips some must find its place in every stream. */
const SMALL = { 'row.index.stride': 20, 'compress.size': 200 };
const OURS = {
  ours_zlib: SMALL,
  ours_none: { ...SMALL, compress: 'NONE', 'dictionary.key.threshold': 0 },
  ours_snappy: { ...SMALL, compress: 'SNAPPY', 'stripe.size': 1 },
  ours_lz4: { compress: 'LZ4', 'create.index': false },
  ours_zstd: { compress: 'ZSTD' },
};

/** Each is true at the very end of some row group's range, where wrong statistics would lose the row. */
const FILTERS = [
  'id = 170',
  'whole = 4',
  'big = 9223372036854775807L',
  'tiny <= -128',
  'twice > 42',
  'money = 9999999.99BD',
  'huge < 0',
  "words = 'café 手机 🐝'",
  "short = '299'",
  "padded = 'a'",
  "born = date '9999-12-31'",
  "born <= date '0001-01-01'",
  "seen = timestamp '2001-02-03 04:05:06.123456789'",
  "seen >= timestamp '1969-09-01 12:00:50' and id > 100",
  'small is null and id > 250',
  'flag and id > 290',
];
const filtered = (table) =>
  FILTERS.map((filter, index) => `select 'filter ${index}', '${table}', * from ${table} where ${filter};\n`).join('');

function expectSameFiltered(printed, table) {
  for (const index of FILTERS.keys()) {
    const rowsFrom = (name) =>
      printed
        .split('\n')
        .filter((line) => line.startsWith(`filter ${index}\t${name}\t`))
        .map((line) => line.split('\t').slice(2).join(' | '))
        .sort();
    expect(rowsFrom(table), FILTERS[index]).not.toEqual([]);
    expect(rowsFrom(table), FILTERS[index]).toEqual(rowsFrom('source'));
  }
}

const UNION = 'u uniontype<int,string,array<double>>';
const unionTable = (name) =>
  `create external table ${name} (id int, ${UNION}) stored as orc location '${here.path(name)}';\n`;
const fillUnions = (name) =>
  `insert overwrite table ${name} select id, create_union(id % 3, small + 0, words, array(twice)) from source;\n`;
const printUnions = (name) => `select '${name}', * from ${name};\n`;
const linesOf = (printed, name) =>
  printed
    .split('\n')
    .flatMap((line) => (line.startsWith(`${name}\t`) ? line.slice(name.length + 1) : []))
    .sort();

/** Java's writer cannot store these times, and reads them a second late. */
const EPOCH_TIMES = ['1969-12-31 23:59:59.999', '1969-12-31 23:30:00.5', '1970-01-01 00:00:00.999'];
const EPOCH_TABLE = `create external table epoch (t timestamp) stored as orc location '${here.path('epoch')}';\n`;

/** Many rows of the kinds that compress in different ways, to compare sizes by. */
const manyTable = (name) => `create external table ${name} (n bigint, hashed int, skewed int, t timestamp, kind string,
  url string, amount decimal(12,2), tags array<string>) stored as orc location '${here.path(name)}'
  tblproperties ('orc.compress' = 'ZLIB');\n`;
const FILL_MANY = `insert overwrite table many select n, h, if(h % 50 = 0, h, h % 9), cast(cast(1.7e9 + n as double) as timestamp),
  concat('kind', h % 7), concat('/shop/', h % 900, '?ref=', h % 31), h % 10000 / 4, array(concat('t', h % 3), 'x')
  from (select n, cast(crc32(cast(n as string)) % 1000000 as int) as h
    from (select posexplode(split(space(49999), ' ')) as (n, blank)) t) t;\n`;

const OUR_TABLES = Object.entries(OURS)
  .map(([name, properties]) => orcTable(name, properties))
  .join('');
const READ_OURS = [source, OUR_TABLES, EPOCH_TABLE, ...['source', ...Object.keys(OURS)].map((name) => print(name))]
  .concat(['source', 'ours_zlib', 'ours_none', 'ours_snappy'].map(filtered), "select 'epoch', t from epoch;\n")
  .join('');

const THEIRS = {
  hive_zlib: { 'row.index.stride': 1000 },
  hive_old: { 'write.format': '0.11', compress: 'SNAPPY' },
  hive_lzo: { compress: 'LZO' },
};
const SPARKS = { spark_zstd: { compress: 'ZSTD' }, spark_lz4: { compress: 'LZ4' } };
const writing = (tables) => Object.entries(tables).map(([name, properties]) => orcTable(name, properties) + fill(name));

const printed = { hive: '', spark: '' };

beforeAll(async () => {
  const [first, ...others] = Object.keys(OURS);
  // The calendar is a setting here, because as a table's property it would also change how Java reads the file.
  await hivelet(`set orc.proleptic.gregorian=true;${source}${OUR_TABLES}${fill(first)}`, NEW_YORK);
  await hivelet(
    [source, OUR_TABLES, ...others.map((name) => fill(name)), unionTable('our_unions'), fillUnions('our_unions')]
      .concat(EPOCH_TABLE, `insert into epoch values ${EPOCH_TIMES.map((time) => `('${time}')`)};`)
      .concat(manyTable('many'), FILL_MANY)
      .join(''),
  );
  const forHive = ['set hive.optimize.index.filter=true;\n', READ_OURS, ...writing(THEIRS)].concat(
    [unionTable('our_unions'), printUnions('our_unions'), unionTable('hive_unions')],
    'insert overwrite table hive_unions select * from our_unions;\n',
  );
  const forSpark = [READ_OURS, ...writing(SPARKS), manyTable('many'), manyTable('spark_many')].concat(
    'insert overwrite table spark_many select * from many;\n',
  );
  [printed.hive, printed.spark] = await Promise.all([
    hive(here, forHive.join(''), { timeZone: NEW_YORK }),
    sparkSql(here, forSpark.join(''), { timeZone: 'UTC' }),
  ]);
});

describe.each(['hive', 'spark'])('%s', (engine) => {
  test.each(Object.keys(OURS))('reads %s', (table) => {
    expectSameRows(printed[engine], table);
  });

  test.each(['ours_zlib', 'ours_none', 'ours_snappy'])('skips by the statistics and the index of %s', (table) => {
    expectSameFiltered(printed[engine], table);
  });

  test('reads the last second before 1970', () => {
    expect(linesOf(printed[engine], 'epoch')).toEqual(EPOCH_TIMES.toSorted());
  });
});

test.each(['UTC', NEW_YORK])('hivelet reads what Hive and Spark wrote, in %s', async (timeZone) => {
  const tables = [...Object.keys(THEIRS), ...Object.keys(SPARKS)];
  const script = [source, print('source'), filtered('source')].concat(
    tables.map((name) => orcTable(name) + print(name)),
    filtered('hive_zlib'),
  );
  const rows = await hivelet(script.join(''), timeZone);
  // Spark keeps microseconds.
  for (const table of tables) expectSameRows(rows, table, table in SPARKS ? [ROWS.nanoseconds] : []);
  expectSameFiltered(rows, 'hive_zlib');
});

test('unions pass both ways with Hive', async () => {
  const tables = ['our_unions', 'hive_unions'];
  const rows = await hivelet(tables.map((name) => unionTable(name) + printUnions(name)).join(''));
  expect(linesOf(rows, 'our_unions')).toContain('11\t{2:[0.2857142857142857]}');
  expect(linesOf(printed.hive, 'our_unions')).toEqual(linesOf(rows, 'our_unions'));
  expect(linesOf(rows, 'hive_unions')).toEqual(linesOf(rows, 'our_unions'));
});

test("our files are about as small as Spark's, and Spark's many row groups are read", async () => {
  const sizeOf = (name) =>
    readdirSync(here.path(name))
      .filter((file) => !/^[._]/.test(file))
      .reduce((sum, file) => sum + statSync(here.path(name, file)).size, 0);
  expect(sizeOf('many')).toBeLessThan(1.25 * sizeOf('spark_many'));
  const summary = (name) => `${manyTable(name)} select count(*), sum(hash(*)) from ${name} where n >= 31000;`;
  const [ours, sparks] = (await hivelet(summary('many') + summary('spark_many'))).split('\n');
  expect(ours).toMatch(/^19000\t/);
  expect(sparks).toBe(ours);
});

test('Arrow reads our files, and we read its copy', async () => {
  // Arrow's timestamps are nanoseconds in 64 bits, which reach only from 1677 to 2262.
  const without = [3, ROWS.beforeGregorianCalendar];
  await hivelet(source + orcTable('for_arrow') + fill('for_arrow', without));
  const copy = `
import glob, os, sys, pyarrow.orc as orc
os.mkdir(sys.argv[2])
orc.write_table(orc.read_table(glob.glob(sys.argv[1] + '/*')[0]), sys.argv[2] + '/copy.orc', compression='zstd')`;
  await python(here, copy, here.path('for_arrow'), here.path('from_arrow'));
  expectSameRows(
    await hivelet(source + orcTable('from_arrow') + print('source') + print('from_arrow')),
    'from_arrow',
    without,
  );
});
