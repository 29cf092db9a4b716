import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { parquetMetadata, parquetReadObjects } from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import { expect, test } from 'vitest';
import { parquet } from '../../src/formats/parquet/format';
import { PRIMITIVES, rowsOf, seeded } from './arbitraries';
import { failureOf, fieldsOf, readAs, readBare, shown, writeAs } from './files';

const spec = { kind: 'parquet' };
const writing = (properties) => ({ ...spec, writing: new Map(Object.entries(properties)) });
const arrayBufferOf = (bytes) => new Uint8Array(bytes).buffer;

test.each([
  `${PRIMITIVES},bin:binary`,
  'a:array<array<timestamp>>,m:map<int,struct<x:decimal(30,2),y:array<string>>>,s:struct<`__proto__`:map<string,date>>',
])('what is written is read back: %s', async (columns) => {
  const fields = fieldsOf(columns);
  await fc.assert(
    // Rows that repeat make dictionaries and runs, and small pages make batches that span several.
    fc.asyncProperty(
      rowsOf(fields),
      fc.constantFrom(1, 12),
      fc.constantFrom('40', '9999'),
      async (some, times, pageBytes) => {
        const rows = Array(times).fill(some).flat();
        const file = await writeAs(writing({ 'parquet.page.size': pageBytes }), fields, rows);
        expect(await readAs(spec, fields, file)).toEqual(rows);
      },
    ),
    { ...seeded, numRuns: 30 },
  );
});

test('a file with no rows keeps its columns', async () => {
  const file = await writeAs(spec, fieldsOf('a:tinyint,t:timestamp,m:map<string,array<decimal(5,2)>>'), []);
  expect(await readBare({ 'a.parquet': file })).toMatchObject({
    columns: 'a tinyint, t timestamp, m map<string,array<decimal(5,2)>>',
    rows: [],
  });
});

test('columns are matched by name or by position, and converted', async () => {
  const file = await writeAs(spec, fieldsOf('a:int,B:struct<x:int,y:int>'), [[300, [1, 2]]]);
  const read = async (format, columns) => shown(fieldsOf(columns), await readAs(format, fieldsOf(columns), file))[0];
  expect(await read(spec, 'b:struct<y:string,z:int>,c:int,a:double')).toBe('{"y":"2","z":null} | NULL | 300.0');
  expect(await read({ ...spec, byPosition: true }, 'p:tinyint,q:struct<r:int>,s:int')).toBe('44 | {"r":1} | NULL');
  expect(await read(spec, 'b:struct<z:int>,a:decimal(30,0)')).toBe('NULL | 300');
  expect(await failureOf(read(spec, 'a:array<int>'))).toMatch(
    /the column a is int, which cannot be read as array<int>/,
  );
});

test('a bare file whose columns differ only in case is refused', async () => {
  const file = await writeAs(spec, fieldsOf('id:int,ID:int'), [[1, 2]]);
  expect(await failureOf(readBare({ 'a.parquet': file }))).toMatch(/has columns named id and ID/);
});

test('bare files are merged by name', async () => {
  const files = {
    'd/k=1/0': await writeAs(spec, fieldsOf('n:int'), [[1]]),
    'd/k=2/0': await writeAs(spec, fieldsOf('s:string,n:bigint'), [['x', 2]]),
  };
  expect(await readBare(files, {}, 'd')).toMatchObject({
    columns: 'n bigint, s string, k bigint',
    rows: ['1 | NULL | 1', '2 | x | 2'],
  });
});

test.each([
  ['int', [10, 20]],
  ['bigint', [-20, 10]],
  ['decimal(30,2)', [-29, 58]],
  ['date', [10, 20]],
  ['decimal(9,2)', [-29, 58]],
  ['double', [1.5, 2.5]],
])('a row group of %s is skipped only if no value is within the bounds', async (type, [least, most]) => {
  const fields = fieldsOf(`v:${type}`);
  const file = await writeAs(spec, fields, [[least], [most]]);
  const count = async (min, max) => (await readAs(spec, fields, file, { bounds: [{ index: 0, min, max }] })).length;
  const counts = [count(most, 99), count(most + 1, 99), count(-99, least), count(-99, least - 1)];
  expect(await Promise.all(counts)).toEqual([2, 0, 2, 0]);
});

test('many rows make several row groups', async () => {
  const rows = Array.from({ length: 40_000 }, (_, i) => [i]);
  const { table, values } = await readBare({
    a: await writeAs(writing({ 'parquet.block.size': '100000' }), fieldsOf('n:int'), rows),
  });
  expect(table.description).toContainEqual(['row groups', '2']);
  expect([values.length, values.every(([n], i) => n === i)]).toEqual([rows.length, true]);
});

test('other files are refused by name', async () => {
  const fields = fieldsOf('n:int');
  const file = await writeAs(spec, fields, [[1]]);
  expect(await failureOf(readAs(spec, fields, file.subarray(0, -3)))).toMatch(/not a whole Parquet file/);
  expect(await failureOf(readAs(spec, fields, 'ORC\x11\0\0\0\0\0\0\0\0'))).toMatch(/holds ORC/);
  expect(await failureOf(readAs(spec, fields, '1\n'))).toMatch(/is not a Parquet file/);
});

test.each(['uncompressed', 'snappy', 'gzip', 'zstd', 'lz4', 'lz4_raw', 'brotli'])(
  'another program reads %s',
  async (codec) => {
    const rows = Array.from({ length: 3000 }, (_, i) => [
      i % 5 ? i : null,
      `word ${i >> 6}`,
      i % 2 === 0,
      [i % 3, null].slice(i % 3),
    ]);
    const properties = { 'parquet.compression': codec, 'parquet.page.size': '3000' };
    const file = arrayBufferOf(
      await writeAs(writing(properties), fieldsOf('n:int,s:string,b:boolean,a:array<int>'), rows),
    );
    const read = await parquetReadObjects({ file, compressors });
    expect(read.map(({ n, s, b, a }) => [n, s, b, a.map((item) => item ?? null)])).toEqual(rows);
    const [numbers, words] = parquetMetadata(file).row_groups[0].columns.map((column) => column.meta_data);
    expect(numbers).toMatchObject({
      codec: codec.toUpperCase(),
      statistics: { min_value: 1, max_value: 2999, null_count: 600n },
    });
    expect(words).toMatchObject({
      encodings: ['PLAIN_DICTIONARY', 'RLE'],
      statistics: { min_value: 'word 0', max_value: 'word 9' },
    });
  },
);

test('a long chunk has a dictionary if its values repeat, whether in runs or far apart', async () => {
  const fields = fieldsOf('distinct:bigint,runs:bigint,cycle:bigint');
  const rows = Array.from({ length: 40_000 }, (_, n) => [n, n >> 2, n % 10_000]);
  const file = await writeAs(spec, fields, rows);
  const chunks = parquetMetadata(arrayBufferOf(file)).row_groups[0].columns.map((column) => column.meta_data);
  expect(chunks.map(({ encodings, statistics }) => [encodings[0], statistics.min_value, statistics.max_value])).toEqual(
    [
      ['PLAIN', 0n, 39_999n],
      ['PLAIN_DICTIONARY', 0n, 9999n],
      ['PLAIN_DICTIONARY', 0n, 9999n],
    ],
  );
  expect((await readAs(spec, fields, file)).join()).toBe(rows.join());
});

test('a codec that cannot be written is refused, but does not stop reading', async () => {
  const [lzo, fields] = [writing({ 'parquet.compression': 'lzo' }), fieldsOf('n:int')];
  expect(await failureOf(writeAs(lzo, fields, []))).toMatch(/cannot be written with the compression LZO/);
  expect(await readAs(lzo, fields, await writeAs(spec, fields, [[1]]))).toEqual([[1]]);
});

test('a table that asks for encryption is not written without it', async () => {
  const written = writeAs(writing({ 'parquet.crypto.factory.class': 'Factory' }), fieldsOf('n:int'), []);
  expect(await failureOf(written)).toMatch(/encrypted Parquet files, which cannot be written/);
});

test('a NULL key is refused', async () => {
  const written = writeAs(spec, fieldsOf('m:map<int,int>'), [[new Map([[null, 1]])]]);
  expect(await failureOf(written)).toMatch(/cannot store a map with a NULL key/);
});

test("Hive 2's days before the Gregorian calendar keep their names", async () => {
  const { rows } = await readBare({ a: readFileSync('fixtures/parquet/hive-2.3.parquet') });
  expect(rows).toEqual([
    '0001-01-01 | 0001-01-01 00:00:00 | a | {"a":1} | [1]',
    '1500-03-01 | 1500-03-01 01:00:00 | a | {"a":1} | [1]',
  ]);
});

test('a file that hivelet 0.1 wrote in Tokyo keeps its values', async () => {
  const { rows } = await readBare({ a: readFileSync('fixtures/parquet/hivelet-0.1.parquet') });
  expect(rows).toEqual([
    '0001-01-01 | 1500-03-01 01:00:00.000000001 | {"a":[-1.5,null]} | {"b":true,"c":"x"}',
    'NULL | 2024-03-10 02:30:00 | NULL | NULL',
  ]);
});

test('an empty bucket is a whole file, since Hive cannot read one of no bytes', async () => {
  const contents = parquet.emptyFile({ fields: fieldsOf('n:int,tags:array<string>') });
  expect(await readBare({ 'a.parquet': contents })).toMatchObject({ columns: 'n int, tags array<string>', rows: [] });
});
