import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { declaredFiles } from '../../src/formats/declared';
import { Cursor, writeVlong } from '../../src/formats/hadoop/writables';
import { ByteBuilder } from '../../src/memory/bytes';
import { exact } from '../../src/types/values';
import { mutations, sessionWith } from './containers';
import { fieldsOf, readFile } from './files';

const SERDES = 'org.apache.hadoop.hive.serde2';
const FORMATS = [
  ['sequencefile', 'lazy.LazySimpleSerDe'],
  ['sequencefile', 'lazybinary.LazyBinarySerDe'],
  ['rcfile', 'columnar.ColumnarSerDe'],
  ['rcfile', 'columnar.LazyBinaryColumnarSerDe'],
];
const compressed = (codec, type = 'RECORD') => `set hive.exec.compress.output=${codec !== undefined};
  set mapred.output.compression.codec=org.apache.hadoop.io.compress.${codec}; set mapred.output.compression.type=${type};`;
const SMALL = `set hivelet.batch.rows=7; set hive.io.rcfile.record.buffer.size=900; set io.seqfile.compress.blocksize=900;`;

const COLUMNS = 'n:int,s:string,d:decimal(30,4),t:timestamp,m:map<string,array<bigint>>,u:uniontype<int,string>';
const DECLARED = COLUMNS.replaceAll(':', ' ');
const rowsUpTo = (count) => `select n, if(n % 5 = 0, null, repeat('a\\r\\nb', n % 4)) as s,
    cast(pow(-7, n % 25) as decimal(30,4)) as d, cast(n * 98765432.25 % 4e9 - 1e9 as timestamp) as t,
    map('k', array(bigint(n) * n * n * n * n, null)) as m, create_union(n % 2, n, 'x') as u
  from (select posexplode(split(space(${count - 1}), ' ')) as (n, blank)) numbers`;
const onlyFile = (folder) => join(folder, readdirSync(folder)[0]);

describe.each(FORMATS)('%s with %s', (format, serde) => {
  const storage = `row format serde '${SERDES}.${serde}' stored as ${format}`;

  test.each([
    [undefined, 'RECORD'],
    ['GzipCodec', 'RECORD'],
    ['ZStandardCodec', 'BLOCK'],
  ])('gives back its rows in order, however it is split, with %s by %s', async (codec, type) => {
    const { cwd, run, rows } = await sessionWith();
    await run(`${compressed(codec, type)} ${SMALL}
      create table t (${DECLARED}) ${storage} location 't'; insert into t ${rowsUpTo(500)}`);
    expect(readFileSync(onlyFile(join(cwd, 't')), 'latin1').slice(0, 3)).toBe(format === 'rcfile' ? 'RCF' : 'SEQ');
    const expected = await rows(rowsUpTo(500));
    for (const bytes of [61, 1000, 2 ** 20]) {
      await run(`set hivelet.piece.bytes=${bytes}`);
      expect(await rows('select * from t')).toEqual(expected);
    }
    expect(await rows('select t, n from t where n = 499')).toEqual([[expected[499][3], 499]]);
  });

  test('opens beside Parquet files, other partitions and older columns', async () => {
    const { run, rows } = await sessionWith();
    await run(`create table t (n int) partitioned by (p int) location 't'; insert into t partition (p=1) values (1);
      alter table t set fileformat ${format}; alter table t set serde '${SERDES}.${serde}';
      insert into t partition (p=2) values (2);
      insert overwrite directory 'old' stored as parquet select 3; load data inpath 'old' into table t partition (p=2);
      insert overwrite directory 'new' ${storage} select 4; load data inpath 'new' into table t partition (p=3);
      alter table t change n n bigint; alter table t add columns (s string) cascade`);
    expect(await rows('select int(n), s from t order by n')).toEqual([1, 2, 3, 4].map((n) => [n, null]));
    await expect(run("load data inpath 't/p=1' into table t partition (p=4)")).rejects.toThrow('holds text');
    await expect(run("select * from 't/p=3'")).rejects.toThrow('does not say what its columns are');
  });

  test('gives an empty bucket a header, without which Hive fails', async () => {
    const { cwd, run, rows } = await sessionWith();
    await run(
      `create table t (n int) clustered by (n) into 2 buckets ${storage} location 't'; insert into t values (1)`,
    );
    const [empty, filled] = readdirSync(join(cwd, 't')).map((name) => readFileSync(join(cwd, 't', name)));
    expect(empty.subarray(0, -16)).toEqual(filled.subarray(0, Math.max(1, empty.length - 16)));
    expect(await rows('select * from t')).toEqual([[1]]);
  });

  test('skips a header and a footer', async () => {
    const { run, rows } = await sessionWith();
    await run(`${SMALL} create table t (${DECLARED}) ${storage}; insert into t ${rowsUpTo(40)};
      alter table t set tblproperties ('skip.header.line.count'='9', 'skip.footer.line.count'='8')`);
    expect(await rows('select min(n), max(n), int(count(*)) from t')).toEqual([[9, 31, 23]]);
  });

  test.each([
    [undefined, 'RECORD'],
    ['DefaultCodec', 'BLOCK'],
    ['Lz4Codec', 'RECORD'],
  ])('with %s by %s, damage is an error that names the file, or loses no row', async (codec, type) => {
    const { cwd, run } = await sessionWith();
    await run(`${compressed(codec, type)} ${SMALL} insert overwrite directory 'out' ${storage} ${rowsUpTo(40)}`);
    const path = onlyFile(join(cwd, 'out'));
    const fields = fieldsOf(COLUMNS);
    const inputFormat = format === 'rcfile' ? 'RCFileInputFormat' : 'SequenceFileInputFormat';
    const fileOf = declaredFiles({
      inputFormat,
      serde: `${SERDES}.${serde}`,
      properties: new Map(),
      settings: new Map(),
      fields,
    });
    const outcomeOf = (bytes) => {
      writeFileSync(path, bytes);
      return readFile(fileOf({ path, size: bytes.length }), fields).catch((error) => error);
    };
    const whole = readFileSync(path);
    expect(await outcomeOf(whole)).toHaveLength(40);
    expect((await outcomeOf(whole.subarray(0, -1))).message).toMatch(/000000_0 as .*cut short/);
    for (const damaged of mutations(whole, 100)) {
      const outcome = await outcomeOf(damaged);
      if (outcome instanceof Error) expect(outcome.message).toContain(`cannot read ${path} as`);
      else expect(outcome).toHaveLength(40);
    }
  });
});

test.each([
  [`serde '${SERDES}.JsonSerDe'`, 'x\n"y'],
  [`serde '${SERDES}.OpenCSVSerde'`, 'x,"y'],
  [`serde '${SERDES}.MultiDelimitSerDe' with serdeproperties ('field.delim'='<>')`, 'x\n>y'],
  [`serde '${SERDES}.lazy.LazySimpleSerDe' with serdeproperties ('serialization.encoding'='ISO-8859-1')`, 'é\nß'],
  ["delimited fields terminated by ',' escaped by '!'", `${'x'.repeat(15)},!\n,!`],
])('a SequenceFile holds rows of the format %s', async (rowFormat, text) => {
  const { run, rows } = await sessionWith();
  const literal = JSON.stringify(text);
  await run(`create table t (a string, b string) row format ${rowFormat} stored as sequencefile;
    insert into t values (${literal}, 'b'), ('', ${literal})`);
  expect(await rows('select * from t')).toEqual([
    [text, 'b'],
    ['', text],
  ]);
});

test('hive.default.rcfile.serde chooses the SerDe, and one that is not supported is refused by name', async () => {
  const { cwd, run } = await sessionWith();
  await run(`set hive.default.rcfile.serde=${SERDES}.columnar.ColumnarSerDe;
    create table t stored as rcfile location 't' as select 1234567 as n;
    create table u (n int) row format serde '${SERDES}.binarysortable.BinarySortableSerDe' stored as sequencefile`);
  expect(readFileSync(onlyFile(join(cwd, 't')), 'latin1')).toMatch(/1234567$/);
  await expect(run('insert into u values (1)')).rejects.toThrow('BinarySortableSerDe is not supported');
});

test('a vint of every length reads back', () => {
  const powers = Array.from({ length: 63 }, (_, bits) => 1n << BigInt(bits));
  const numbers = [...powers.flatMap((n) => [n, 2n * n - 1n, -n - 1n, -2n * n]), -112n, -113n, 0n].map(exact);
  const out = new ByteBuilder();
  for (const number of numbers) writeVlong(number, out);
  const cursor = new Cursor(out.contents());
  expect(numbers.map(() => cursor.vlong())).toEqual(numbers);
});
