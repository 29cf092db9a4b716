// Parquet files that another program wrote, in the encodings and layouts that hivelet itself does not write.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { describe, expect, test } from 'vitest';
import { seeded } from './arbitraries';
import { failureOf, fieldsOf, folderOf, readAs, readBare, readFile, shown, writeAs } from './files';

const spec = { kind: 'parquet' };
const written = (columnData, options = {}) => Buffer.from(parquetWriteBuffer({ columnData, ...options }));
const counting = (length, value) => Array.from({ length }, (_, i) => value(i));
const longs = fc.oneof(fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n), fc.bigInt(-99n, 99n));
const words = fc.string({ unit: fc.constantFrom(...'aaaé'), maxLength: 40, size: 'max' });

const ENCODINGS = [
  ['BOOLEAN', 'boolean', fc.boolean(), ['PLAIN', 'RLE']],
  ['INT32', 'int', fc.integer(), ['PLAIN', 'RLE_DICTIONARY', 'DELTA_BINARY_PACKED', 'BYTE_STREAM_SPLIT']],
  ['INT64', 'bigint', longs, ['PLAIN', 'DELTA_BINARY_PACKED', 'BYTE_STREAM_SPLIT']],
  ['FLOAT', 'float', fc.float(), ['PLAIN', 'BYTE_STREAM_SPLIT']],
  ['DOUBLE', 'double', fc.double(), ['PLAIN', 'BYTE_STREAM_SPLIT']],
  ['STRING', 'string', words, ['PLAIN', 'RLE_DICTIONARY', 'DELTA_LENGTH_BYTE_ARRAY', 'DELTA_BYTE_ARRAY']],
].flatMap(([type, hiveType, values, encodings]) => encodings.map((encoding) => ({ type, hiveType, values, encoding })));

test.each(ENCODINGS)('$type as $encoding', async ({ type, hiveType, values, encoding }) => {
  const column = fc.array(fc.option(values), { minLength: 1, maxLength: 400, size: 'max' });
  const isRead = async (data, pageSize) => {
    const rows = await readAs(
      spec,
      fieldsOf(`v:${hiveType}`),
      written([{ name: 'v', type, data, encoding }], { pageSize }),
    );
    expect(rows.map(String)).toEqual(data.map((value) => String([value])));
  };
  await fc.assert(fc.asyncProperty(column, fc.constantFrom(200, 2 ** 20), isRead), { ...seeded, numRuns: 8 });
});

test('dictionary codes of every width up to 17 bits', async () => {
  for (let width = 1; width <= 17; width++) {
    const data = counting(2 ** (width - 1) + 50, (i) => (i * 7) % (2 ** (width - 1) + 1));
    const rows = await readAs(
      spec,
      fieldsOf('v:int'),
      written([{ name: 'v', type: 'INT32', data, encoding: 'RLE_DICTIONARY' }]),
    );
    expect(rows.join()).toBe(data.join());
  }
});

test('pages that their index rules out are passed over, in every column', async () => {
  const rows = counting(3000, (i) => [i, i % 4 ? `row ${i}` : null, counting(i % 3, (k) => i + k)]);
  const leaf = (name, type, more) => ({ name, type, repetition_type: 'OPTIONAL', ...more });
  const schema = [
    { name: 'root', num_children: 3 },
    leaf('n', 'INT32'),
    leaf('s', 'BYTE_ARRAY', { converted_type: 'UTF8' }),
    { name: 'a', repetition_type: 'OPTIONAL', converted_type: 'LIST', num_children: 1 },
    { name: 'list', repetition_type: 'REPEATED', num_children: 1 },
    leaf('element', 'INT32'),
  ];
  const columns = ['n', 's', 'a'].map((name, index) => ({
    name,
    data: rows.map((row) => row[index]),
    columnIndex: index === 0,
  }));
  const file = written(columns, { schema, pageSize: 500 });
  const read = await readAs(spec, fieldsOf('n:int,s:string,a:array<int>'), file, {
    bounds: [{ index: 0, min: 1500, max: 1700 }],
  });
  const [first, last] = [read[0][0], read.at(-1)[0]];
  expect([first > 1300, first <= 1500, last >= 1700, last < 1900]).toEqual([true, true, true, true]);
  expect(read).toEqual(rows.slice(first, last + 1));
});

test('a timestamp that is declared as a number is the one that is stored', async () => {
  const file = written([{ name: 't', type: 'TIMESTAMP', data: [new Date(1_700_000_000_123)] }]);
  const read = async (type) => shown(fieldsOf(`t:${type}`), await readAs(spec, fieldsOf(`t:${type}`), file))[0];
  expect([await read('bigint'), await read('timestamp')]).toEqual(['1700000000123', '2023-11-14 22:13:20.123']);
});

test('bare files may have structs that grew, and columns of only NULLs', async () => {
  const files = {
    'd/0': await writeAs(spec, fieldsOf('s:array<struct<a:int>>,v:string,w:int'), [[[[1]], null, 5]]),
    'd/1': await writeAs(spec, fieldsOf('s:array<struct<b:string,A:bigint>>,v:array<int>,w:string'), [
      [[['x', 2]], [3], null],
    ]),
  };
  expect(await readBare(files, {}, 'd')).toMatchObject({
    columns: 's array<struct<a:bigint,b:string>>, v array<int>, w int',
    rows: ['[{"a":1,"b":null}] | NULL | 5', '[{"a":2,"b":"x"}] | [3] | NULL'],
  });
});

describe('damage', () => {
  const fields = fieldsOf('n:bigint,s:string,a:array<struct<d:decimal(5,2),m:map<string,boolean>>>,t:timestamp');
  const rows = counting(40, (i) => [
    i % 3 ? i : null,
    `s${i % 2}`,
    counting(i % 3, (k) => [k || null, new Map([[`k${i}`, true]])]),
    i,
  ]);
  const ours = (compression) =>
    writeAs({ ...spec, writing: new Map([['parquet.compression', compression]]) }, fields, rows);
  const theirs = () =>
    written(
      [
        {
          name: 'n',
          type: 'INT64',
          data: counting(40, (i) => BigInt(i * i)),
          encoding: 'DELTA_BINARY_PACKED',
          columnIndex: true,
        },
        {
          name: 's',
          type: 'STRING',
          data: counting(40, (i) => (i % 5 ? `word ${i}` : null)),
          encoding: 'DELTA_BYTE_ARRAY',
        },
      ],
      { codec: 'UNCOMPRESSED', pageSize: 200 },
    );

  test.each([
    ['plain pages', () => ours('uncompressed')],
    ['compressed pages', () => ours('snappy')],
    ['deltas and an index', theirs],
  ])('to %s gives all the rows, or an error that names the file', async (_, make) => {
    const file = await make();
    const path = join(folderOf({}), 'data');
    const edits = fc.array(fc.tuple(fc.nat(file.length - 1), fc.nat(255)), { minLength: 1, maxLength: 2 });
    const isSafe = async (changes) => {
      const damaged = Buffer.from(file);
      for (const [at, byte] of changes) damaged[at] = byte;
      const bounds = [{ index: 0, min: Number.NEGATIVE_INFINITY, max: Number.POSITIVE_INFINITY }];
      writeFileSync(path, damaged);
      const format = { ...spec, ignoresChecksums: true };
      const read = readFile({ path, name: 'data', size: file.length, format }, fields, { bounds });
      const failure = await failureOf(read);
      if (failure !== 'no error') expect(failure).toMatch(/^HiveletError: (cannot read )?data /);
      else if (make !== theirs) expect(await read).toHaveLength(rows.length);
    };
    await fc.assert(fc.asyncProperty(edits, isSafe), { ...seeded, numRuns: 400 });
  });

  test('to a value is found by the checksum of its page', async () => {
    const file = await ours('uncompressed');
    file.write('x', file.indexOf('k17'));
    expect(await failureOf(readAs(spec, fields, file))).toMatch(
      /cannot read data as Parquet: a page does not match its checksum/,
    );
  });

  test('is not what an encrypted file is taken for', async () => {
    const file = Buffer.from('PARE\x9f\x01\x02\x03\x04\0\0\0PARE', 'latin1');
    expect(await failureOf(readBare({ a: file }))).toMatch(/a is an encrypted Parquet file/);
  });
});
