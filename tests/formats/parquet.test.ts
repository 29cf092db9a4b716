import fc from 'fast-check';
import { expect, test } from 'vitest';
import { PRIMITIVES, rowsOf, seeded } from './arbitraries';
import { failureOf, fieldsOf, readAs, readBare, shown, writeAs } from './files';

const spec = { kind: 'parquet' };

test.each([
  `${PRIMITIVES},bin:binary`,
  'a:array<array<timestamp>>,m:map<int,struct<x:decimal(30,2),y:array<string>>>,s:struct<`__proto__`:map<string,date>>',
])('what is written is read back: %s', async (columns) => {
  const fields = fieldsOf(columns);
  await fc.assert(
    fc.asyncProperty(rowsOf(fields), async (rows) => {
      expect(await readAs(spec, fields, await writeAs(spec, fields, rows))).toEqual(rows);
    }),
    seeded,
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
  expect(await read({ ...spec, byPosition: true }, 'p:tinyint,q:struct<r:int>,s:int')).toBe('NULL | {"r":1} | NULL');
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
  const { table, values } = await readBare({ a: await writeAs(spec, fieldsOf('n:int'), rows) });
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

test('a damaged byte gives rows or a clear error', async () => {
  const fields = fieldsOf('n:bigint,s:string,a:array<decimal(5,2)>,t:timestamp');
  const file = await writeAs(spec, fields, [
    [1, 'a', [1, null], 0],
    [null, 'b', [], 5],
  ]);
  await fc.assert(
    fc.asyncProperty(fc.nat(file.length - 1), fc.nat(255), async (at, byte) => {
      const damaged = Buffer.from(file).fill(byte, at, at + 1);
      expect(await failureOf(readAs(spec, fields, damaged))).toMatch(/^(no error|HiveletError)/);
    }),
    { ...seeded, numRuns: 300 },
  );
});
