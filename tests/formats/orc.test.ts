import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { orc } from '../../src/formats/orc/format';
import { FOOTER, POSTSCRIPT } from '../../src/formats/orc/layout';
import { Message, MessageBuilder } from '../../src/formats/orc/protobuf';
import { codeFor } from '../../src/formats/registry';
import { Arena } from '../../src/memory';
import { openFile } from '../../src/storage';
import { PRIMITIVES, rowsOf, seeded } from './arbitraries';
import { failureOf, fieldsOf, folderOf, newReservation, readAs, readBare, shown, writeAs } from './files';

const specOf = (properties = {}) =>
  orc.specOf({ properties: new Map(Object.entries(properties)), settings: new Map() });
const plain = specOf({ 'orc.compress': 'NONE' });
const SMALL_PARTS = { 'orc.row.index.stride': '7', 'orc.compress.size': '150' };

const NESTED =
  'a:array<array<timestamp>>,m:map<string,struct<x:decimal(30,2),y:array<string>>>,' +
  's:struct<p:struct<q:boolean,r:string>,u:uniontype<int,array<date>>>';

/** The same rows on every run. */
function sampleRows(fields, count) {
  const rows = fc.sample(rowsOf(fields), { ...seeded, numRuns: count }).flat();
  return rows.slice(0, count);
}

test.each([
  [`${PRIMITIVES},bin:binary`, { 'orc.proleptic.gregorian': 'true' }],
  [PRIMITIVES, { ...SMALL_PARTS, 'orc.compress': 'SNAPPY', 'orc.dictionary.key.threshold': '1' }],
  [NESTED, { ...SMALL_PARTS, 'orc.compress': 'ZSTD', 'orc.stripe.size': '1' }],
  [NESTED, { 'orc.compress': 'LZ4', 'orc.create.index': 'false' }],
])('what is written is read back: %s with %j', async (columns, properties) => {
  const [fields, spec] = [fieldsOf(columns), specOf(properties)];
  await fc.assert(
    fc.asyncProperty(rowsOf(fields), async (rows) => {
      expect(await readAs(spec, fields, await writeAs(spec, fields, rows))).toEqual(rows);
    }),
    { ...seeded, numRuns: 25 },
  );
});

test.each([{ ...SMALL_PARTS }, { ...SMALL_PARTS, 'orc.compress': 'NONE' }, { 'orc.create.index': 'false' }])(
  'a column is right whichever splits, batches and fields went unread before it: %j',
  async (properties) => {
    const [fields, format] = [
      fieldsOf(`n:int,${PRIMITIVES.replace('s:', 'text:').replace(',m:', ',dec:')},${NESTED}`),
      specOf(properties),
    ];
    const rows = sampleRows(fields, 200).map((row, n) => row.with(0, n));
    const contents = await writeAs(format, fields, rows);
    const file = { path: join(folderOf({ data: contents }), 'data'), name: 'data', size: contents.length, format };
    const code = await codeFor(format);
    const columns = fields.map((field, index) => ({ kind: 'field', index, ...field }));
    await fc.assert(
      fc.asyncProperty(fc.integer({ min: 1, max: 30 }), fc.infiniteStream(fc.nat(2)), async (batchRows, dice) => {
        const memory = newReservation();
        const request = { file, source: openFile(file), bounds: [], splitBytes: 200 };
        const { count, shared } = await code.splits(request);
        const reader = await code.open({
          ...request,
          shared,
          columns,
          batchRows,
          memory,
          arena: new Arena(newReservation()),
        });
        const isChosen = () => dice.next().value === 0;
        const check = (batch, expected) => {
          for (const index of batch.columns.keys()) {
            if (!isChosen()) continue;
            const [vector, values] = [batch.vector(index), expected.map((row) => row?.[index] ?? null)];
            if (vector.fields) check(vector.fields, values);
            else expect(values.map((_, row) => vector.get(row))).toEqual(values);
          }
        };
        for (let split = 0; split < count; split++) {
          if (count > 1 && isChosen()) continue;
          for (const batch of reader.read(split))
            check(
              batch,
              [...batch.vector(0).values].map((n) => rows[n]),
            );
        }
        request.source.close();
        memory.release();
      }),
      { ...seeded, numRuns: 15 },
    );
  },
);

test('a dictionary is kept while its values repeat, and dropped when they do not', async () => {
  const [fields, spec] = [
    fieldsOf('few:string,many:string'),
    specOf({ 'orc.compress': 'NONE', 'orc.row.index.stride': '3000' }),
  ];
  const rows = Array.from({ length: 13_000 }, (_, n) => [`a rather long text ${n % 5}`, `${n}`]);
  const contents = await writeAs(spec, fields, rows);
  expect(contents.length).toBeLessThan(5.5 * rows.length);
  expect((await readAs(spec, fields, contents)).join()).toBe(rows.join());
});

test('the last second before 1970 keeps its fraction', async () => {
  const fields = fieldsOf('t:timestamp');
  const rows = Array.from({ length: 14 }, (_, hours) => [-3600e6 * hours - 1000]);
  expect(await readAs(plain, fields, await writeAs(plain, fields, rows))).toEqual(rows);
});

test.each([
  ['int', 1],
  ['double', 1],
  ['decimal(20,2)', 1],
  ['date', 1],
  ['timestamp', 86_400e6],
])('stripes and row groups of %s are skipped by their statistics', async (type, unit) => {
  const fields = fieldsOf(`n:${type}`);
  const rows = Array.from({ length: 100 }, (_, n) => [n < 90 ? n * unit : null]);
  for (const properties of [{}, { 'orc.stripe.size': '1', 'orc.create.index': 'false' }]) {
    const spec = specOf({ 'orc.row.index.stride': '10', ...properties });
    const bounds = [{ index: 0, min: 39 * unit, max: 50 * unit }];
    expect(await readAs(spec, fields, await writeAs(spec, fields, rows), { bounds })).toEqual(rows.slice(30, 60));
  }
});

test('a row group with a NaN is never skipped', async () => {
  const [fields, rows] = [fieldsOf('d:double'), [[1], [Number.NaN]]];
  const bounds = [{ index: 0, min: 5, max: Number.POSITIVE_INFINITY }];
  expect(await readAs(plain, fields, await writeAs(plain, fields, rows), { bounds })).toEqual(rows);
});

test('a file with no rows keeps its columns', async () => {
  const columns = 'c:char(3),m:map<string,array<decimal(5,2)>>,u:uniontype<int,varchar(9)>';
  expect(await readBare({ 'a.orc': await writeAs(plain, fieldsOf(columns), []) })).toMatchObject({
    columns: 'c char(3), m map<string,array<decimal(5,2)>>, u uniontype<int,varchar(9)>',
    rows: [],
  });
});

test('bare files are merged by name', async () => {
  const files = {
    'd/k=1/0': await writeAs(plain, fieldsOf('n:int'), [[1]]),
    'd/k=2/0': await writeAs(plain, fieldsOf('s:string,N:bigint'), [['x', 2]]),
  };
  expect(await readBare(files, {}, 'd')).toMatchObject({
    columns: 'n bigint, s string, k bigint',
    rows: ['1 | NULL | 1', '2 | x | 2'],
  });
});

test("the columns of Hive's oldest files, which have no names, are matched by position", async () => {
  const contents = await writeAs(plain, fieldsOf('`_col0`:int,`_col1`:struct<x:int>'), [[1, [2]]]);
  const fields = fieldsOf('a:bigint,b:struct<y:int,z:int>,c:int');
  expect(shown(fields, await readAs(plain, fields, contents))).toEqual(['1 | {"y":2,"z":null} | NULL']);
});

test('the files of transactional tables, and encrypted ones, are refused by name', async () => {
  const acid =
    'operation:int,originalTransaction:bigint,bucket:int,rowId:bigint,currentTransaction:bigint,`row`:struct<a:int>';
  expect(await failureOf(readBare({ bucket_00000: await writeAs(plain, fieldsOf(acid), []) }))).toMatch(
    /bucket_00000 as ORC: it belongs to a transactional \(ACID\) table/,
  );

  const contents = await writeAs(plain, fieldsOf('a:int'), [[1]]);
  const footerEnd = contents.length - 1 - contents.at(-1);
  const postscript = contents.subarray(footerEnd, -1);
  const encryption = new MessageBuilder().part(FOOTER.encryption, new MessageBuilder()).finish();
  const footerLength = new Message(postscript).number(POSTSCRIPT.footerLength) + encryption.length;
  const correction = new MessageBuilder().number(POSTSCRIPT.footerLength, footerLength).finish();
  const tail = [encryption, postscript, correction, Buffer.of(postscript.length + correction.length)];
  const encrypted = Buffer.concat([contents.subarray(0, footerEnd), ...tail]);
  expect(await failureOf(readBare({ 'a.orc': encrypted }))).toMatch(/a.orc as ORC: it has encrypted columns/);
});

test.each(['NONE', 'ZLIB', 'SNAPPY'])(
  'a damaged file of %s is an error that names it, or has all its rows',
  async (codec) => {
    const fields = fieldsOf(`${PRIMITIVES.replace('s:', 'text:').replace(',m:', ',dec:')},${NESTED}`);
    const spec = specOf({ 'orc.compress': codec, 'orc.row.index.stride': '20', 'orc.dictionary.key.threshold': '0.9' });
    const rows = sampleRows(fields, 50);
    const contents = await writeAs(spec, fields, rows);
    const places = fc.oneof(
      fc.nat(contents.length - 1),
      fc.integer({ min: contents.length - 300, max: contents.length - 1 }),
    );
    const named = /^HiveletError: cannot read data as ORC: \w/;
    let failures = 0;
    await fc.assert(
      fc.asyncProperty(fc.array(fc.tuple(places, fc.nat(255)), { minLength: 1, maxLength: 3 }), async (changes) => {
        const damaged = Buffer.from(contents);
        for (const [place, byte] of changes) damaged[place] = byte;
        const reading = readAs(spec, fields, damaged);
        const failure = await failureOf(reading);
        if (failure === 'no error') expect(await reading).toHaveLength(rows.length);
        else expect(failure).toMatch(named);
        failures += Number(failure !== 'no error');
      }),
      { ...seeded, numRuns: 250 },
    );
    expect(failures).toBeGreaterThan(50);
    for (let length = 3; length < contents.length; length += 397) {
      expect(await failureOf(readAs(spec, fields, contents.subarray(0, length)))).toMatch(named);
    }
  },
);
