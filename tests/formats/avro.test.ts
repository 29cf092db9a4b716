import { writeFileSync } from 'node:fs';
import { deflateRawSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { HiveletError } from '../../src/errors';
import { codeFor } from '../../src/formats/registry';
import { openFile } from '../../src/storage';
import { typeName } from '../../src/types';
import { fieldsOf, folderOf, readAs, readFile, shown, writeAs } from './files';

const BARE = { kind: 'avro', codec: 'null' };
const tableOf = (schema, codec = 'null') => ({ ...BARE, codec, table: { schema: schema && JSON.stringify(schema) } });

// Files are spelt out by the specification here, so that the reader is not tested on our writer alone.
const SYNC = Buffer.from('0123456789abcdef');
function long(value) {
  const bytes = [];
  let bits = BigInt.asUintN(64, (BigInt(value) << 1n) ^ (BigInt(value) >> 63n));
  for (; bits > 127n; bits >>= 7n) bytes.push(Number(bits & 127n) | 128);
  return Buffer.from([...bytes, Number(bits)]);
}
const text = (value) => Buffer.concat([long(Buffer.byteLength(value)), Buffer.from(value)]);
/** A number is a long, and a string has its length before it. */
const encoded = (parts) =>
  Buffer.concat(
    parts.map((part) => (typeof part === 'string' ? text(part) : Buffer.isBuffer(part) ? part : long(part))),
  );

function container(schema, blocks, { codec = 'null', sync = SYNC } = {}) {
  const json = typeof schema === 'string' ? schema : JSON.stringify(schema);
  const pack = codec === 'deflate' ? deflateRawSync : (bytes) => bytes;
  const body = blocks.flatMap((rows) => [rows.length, text(pack(encoded(rows.flat()))), sync]);
  return encoded([Buffer.from('Obj\x01'), 2, 'avro.schema', json, 'avro.codec', codec, 0, sync, ...body]);
}

const record = (fields, name = 'r') => ({
  type: 'record',
  name,
  fields: Object.entries(fields).map(([field, type]) => ({ name: field, ...(type.field ?? { type }) })),
});

async function read(spec, columns, contents, options = {}) {
  const fields = fieldsOf(columns);
  return shown(fields, await readAs(spec, fields, contents, options));
}

const path = `${folderOf({})}/data`;
function fileOf(contents) {
  writeFileSync(path, contents);
  return { path, name: 'data', size: contents.length, format: BARE };
}

async function columnsOf(file) {
  const source = openFile(file);
  try {
    return (await (await codeFor(BARE)).inspect(source)).fields;
  } finally {
    source.close();
  }
}

describe('types', () => {
  test('logical types, enums, fixed values and unions', async () => {
    const file = container(
      record({
        micros: { type: 'long', logicalType: 'local-timestamp-micros' },
        nanos: { type: 'long', logicalType: 'local-timestamp-nanos' },
        day: { type: 'int', logicalType: 'date' },
        price: { type: 'fixed', name: 'p', size: 2, logicalType: 'decimal', precision: 4, scale: 2 },
        vast: { type: 'bytes', logicalType: 'decimal', precision: 50, scale: 1 },
        id: { type: 'fixed', name: 'u', size: 16, logicalType: 'uuid' },
        suit: ['null', { type: 'enum', name: 'e', symbols: ['A', 'B'] }],
        either: ['long', 'null', 'string'],
        unknown: { type: 'int', logicalType: 'time-millis' },
      }),
      [
        [
          [-1, 1, -719_162, Buffer.from([255, 0]), '\x7f', SYNC, 1, 1, 0, -(2n ** 63n), 5],
          [0, -1, 0, Buffer.from([127, 255]), '', SYNC, 0, 1, 6],
        ],
      ],
    );
    const columns = (await columnsOf(fileOf(file))).map(({ name, type }) => `${name}:${typeName(type)}`).join();
    expect(columns).toBe(
      'micros:timestamp,nanos:timestamp,day:date,price:decimal(4,2),vast:string,id:string,suit:string,either:uniontype<bigint,string>,unknown:int',
    );
    const id = '30313233-3435-3637-3839-616263646566';
    expect(await read(BARE, columns, file)).toEqual([
      `1969-12-31 23:59:59.999999 | 1970-01-01 00:00:00.000000001 | 0001-01-01 | -2.56 | 12.7 | ${id} | B | {0:-9223372036854775808} | 5`,
      `1970-01-01 00:00:00 | 1969-12-31 23:59:59.999999999 | 1970-01-01 | NULL | 0.0 | ${id} | NULL | NULL | 6`,
    ]);
  });

  test('items may come in several runs, with or without their lengths', async () => {
    const file = container(record({ a: { type: 'array', items: 'int' }, b: 'int' }), [[[-2, 2, 1, 2, 1, 3, 0, 9]]]);
    expect(await read(BARE, 'a:array<int>,b:int', file)).toEqual(['[1,2,3] | 9']);
    expect(await read(BARE, 'b:int', file)).toEqual(['9']);
  });

  test('rows that are not records are one column', async () => {
    expect(await read(BARE, 'value:string', container('"string"', [[['a'], ['b']]]))).toEqual(['a', 'b']);
  });

  test('a recursive field is refused by name, but can be left out', async () => {
    const file = container(record({ next: ['null', 'r'], v: 'int' }), [[[1, 1, 0, 3, 2, 1]]]);
    await expect(columnsOf(fileOf(file))).rejects.toThrow(
      'cannot read data as Avro: the Avro schema is recursive: r contains',
    );
    expect(await read(tableOf(), 'v:int,next:struct<v:int>', file)).toEqual(['1 | {"v":2}']);
    const deep = container(record({ next: ['null', 'r'] }), [[[...Array(5000).fill(1), 0]]]);
    await expect(read(tableOf(), 'v:int', deep)).rejects.toThrow('nested more than 1000 deep');
  });
});

describe('a newer schema', () => {
  const colour = (symbols, more = {}) => ({ type: 'enum', name: 'colour', symbols, ...more });
  const file = container(
    record({
      oldName: 'int',
      c: colour(['RED', 'TEAL']),
      u: ['int', 'string'],
      s: ['null', record({ x: 'int' }, 's')],
    }),
    [
      [
        [1, 0, 0, 7, 1, 5],
        [2, 1, 1, 'z', 0],
      ],
    ],
  );
  const readBy = (fields, columns) => read(tableOf(record(fields)), columns, file);

  test('finds a field by its alias, and widens it', async () => {
    const renamed = { field: { type: 'double', aliases: ['oldName'] } };
    expect(await readBy({ renamed }, 'renamed:double')).toEqual(['1.0', '2.0']);
  });

  test('gives defaults, but not under a NULL struct', async () => {
    const y = { field: { type: { type: 'map', values: ['null', 'int'] }, default: { k: 1, n: null } } };
    expect(await readBy({ s: ['null', record({ y }, 's')] }, 's:struct<y:map<string,int>>')).toEqual([
      '{"y":{"k":1,"n":null}}',
      'NULL',
    ]);
    const schema =
      '{"type":"record","name":"r","fields":[/* exact */{"name":"n","type":"long","default":9007199254740993}]}';
    expect(await read({ ...BARE, table: { schema } }, 'n:bigint', file)).toEqual(Array(2).fill('9007199254740993'));
    await expect(readBy({ n: 'int' }, 'n:int')).rejects.toThrow(
      "it lacks n, for which the table's schema has no default",
    );
  });

  test('matches the branches of unions by their types', async () => {
    expect(await readBy({ u: ['string', 'long'] }, 'u:uniontype<string,bigint>')).toEqual(['{1:7}', '{0:"z"}']);
    expect(await readBy({ oldName: ['string', 'long'] }, 'oldname:uniontype<string,bigint>')).toEqual([
      '{1:1}',
      '{1:2}',
    ]);
    expect(await readBy({ u: 'string' }, 'u:string')).toEqual(['7', 'z']);
    await expect(readBy({ u: 'int' }, 'u:int')).rejects.toThrow('the column u is string, which cannot be read as int');
  });

  test("reads an unknown symbol as the enum's default", async () => {
    expect(await readBy({ c: colour(['GREY', 'RED'], { default: 'GREY' }) }, 'c:string')).toEqual(['RED', 'GREY']);
    await expect(readBy({ c: colour(['RED']) }, 'c:string')).rejects.toThrow('c has the symbol TEAL');
  });
});

describe('splits', () => {
  const blocks = Array.from({ length: 12 }, (_, block) => Array.from({ length: block % 4 }, (_, row) => [block * row]));

  test.each([SYNC, Buffer.alloc(16)])('give each row once, wherever they fall', async (sync) => {
    const file = fileOf(container(record({ n: 'int' }), blocks, { sync }));
    for (let splitBytes = 1; splitBytes < 60; splitBytes++) {
      expect(await readFile(file, fieldsOf('n:int'), { splitBytes })).toEqual(blocks.flat());
    }
  });
});

const FIELDS = fieldsOf(
  'n:bigint,d:decimal(38,4),t:timestamp,s:string,a:array<struct<f:float,m:map<string,array<boolean>>>>,u:uniontype<int,date>',
);
const rowOf = (i) => [
  [null, -(2n ** 63n), 2n ** 63n - 1n, i][i % 4],
  [1n - 10n ** 38n, null, 128 - i][i % 3],
  i % 5 === 0 ? null : i * 1e12 - 1e15 - 1,
  'é'.repeat(i % 7),
  i % 6 === 0
    ? null
    : Array.from({ length: i % 4 }, (_, j) => (j === 1 ? null : [j / 2, new Map([['k', [true, null]]])])),
  [[0, i, null], null, [0, -i - 1, null]][i % 3],
];
const WRITABLE = FIELDS.with(5, fieldsOf('u:uniontype<int,string>')[0]);

describe('writing', () => {
  test.each(['null', 'deflate', 'snappy', 'zstandard'])('with the codec %s keeps every value', async (codec) => {
    const rows = Array.from({ length: 3000 }, (_, i) => rowOf(i));
    const file = await writeAs({ ...BARE, codec }, WRITABLE, rows);
    expect(await readAs(BARE, WRITABLE, file, { splitBytes: 5000 })).toEqual(rows);
  });

  test('a block may be much longer than it is stored', async () => {
    const rows = [['x'.repeat(5_000_000)], ['y']];
    const file = await writeAs({ ...BARE, codec: 'deflate' }, fieldsOf('s:string'), rows);
    expect(await readAs(BARE, fieldsOf('s:string'), file)).toEqual(rows);
    await expect(readAs(BARE, fieldsOf('s:string'), file, { rowLimit: 2 ** 20 })).rejects.toThrow('is longer than');
  });

  test('refuses what Avro cannot hold', async () => {
    await expect(writeAs(BARE, FIELDS, [])).rejects.toThrow('Avro cannot hold uniontype<int,date>, in u');
    await expect(writeAs(BARE, fieldsOf('m:map<int,int>'), [])).rejects.toThrow('Avro cannot hold map<int,int>');
  });
});

describe('a damaged file', () => {
  const schema = record({ s: 'string' });

  test.each([
    ['it is compressed with xz', container(schema, [[['a']]], { codec: 'xz' })],
    ['cut short', container(schema, [[['a']]]).subarray(0, -1)],
    ["does not end with the file's sync mark", Buffer.concat([container(schema, [[['a']]]).subarray(0, -1), long(0)])],
    ['cut short', Buffer.concat([container(schema, []), encoded([1, 2 ** 40])])],
    ['too short for its rows', Buffer.concat([container(schema, []), encoded([2 ** 50, '\0', SYNC])])],
    ['past the end of its block', container(schema, [[[2 ** 40]]])],
    ['goes on after its last row', container(schema, [[['a', 'b']]])],
    ['too many items', container(record({ a: { type: 'array', items: 'null' } }), [[[2 ** 60, 0]]])],
    ['schema is not JSON', container('{', [])],
  ])('says: %s', async (cause, file) => {
    await expect(read(BARE, 's:string', file)).rejects.toThrow(new RegExp(`^cannot read data as Avro: .*${cause}`));
  });

  test.each(['null', 'deflate', 'snappy'])('gives all its rows or a clear error, with the codec %s', async (codec) => {
    const rows = Array.from({ length: 40 }, (_, i) => rowOf(i));
    const written = await writeAs({ ...BARE, codec }, WRITABLE, rows);
    const randomSync = written.subarray(-16).toString('latin1');
    const file = Buffer.from(written.toString('latin1').replaceAll(randomSync, SYNC.toString()), 'latin1');
    const headerBytes = file.indexOf(SYNC) + SYNC.length;
    const place = fc.oneof(fc.nat(file.length - 1), fc.integer({ min: headerBytes, max: file.length - 1 }));
    const edits = fc.array(fc.tuple(place, fc.nat(255)), { minLength: 1, maxLength: 3 });
    const check = async (changes, cut) => {
      const mutated = Buffer.from(file);
      for (const [at, byte] of changes) mutated[at] = byte;
      // A file that ends with a block, or with its header, is a whole file.
      const contents = cut === null ? mutated : mutated.subarray(0, cut + 1);
      if (contents.length === headerBytes) return;
      try {
        const damaged = fileOf(contents);
        const fields = await columnsOf(damaged);
        expect(shown(fields, await readFile(damaged, fields, { rowLimit: 2 ** 18 }))).toHaveLength(rows.length);
      } catch (error) {
        if (!(error instanceof HiveletError)) throw error;
        expect(error.message).toMatch(/^cannot read data as Avro: /);
      }
    };
    await fc.assert(fc.asyncProperty(edits, fc.oneof({ arbitrary: fc.constant(null), weight: 4 }, place), check), {
      numRuns: 250,
      seed: 14,
    });
  });
});
