import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { awkwardText, PRIMITIVES, rowsOf, seeded } from './arbitraries';
import { failureOf, fieldsOf, readAs, shown, writeAs } from './files';

const lines = { headerLines: 0, footerLines: 0 };

async function roundTrips(spec, fields) {
  await fc.assert(
    fc.asyncProperty(rowsOf(fields), async (rows) => {
      const read = await readAs(spec, fields, await writeAs(spec, fields, rows));
      expect(read).toEqual(rows);
    }),
    seeded,
  );
}

describe('delimited text', () => {
  const specOf = (fields, { properties = {}, ...rest } = {}) => ({
    kind: 'text',
    ...lines,
    separators: [...Buffer.from(',|:\x04\x05\x06')],
    nullText: '\\N',
    properties: new Map(Object.entries(properties)),
    fields,
    ...rest,
  });
  const escaped = { escape: 0x5c };
  const read = async (type, text, options) => {
    const fields = fieldsOf(`v:${type}`);
    return shown(fields, await readAs(specOf(fields, options), fields, `${text}\n`))[0];
  };
  const write = (type, value, options, settings) => {
    const fields = fieldsOf(`v:${type}`);
    return writeAs(specOf(fields, options), fields, [[value]], settings).then((bytes) => bytes.toString('latin1'));
  };

  test.each([
    ['int', ' 1', 'NULL'],
    ['int', '+1.9', '1'],
    ['double', ' 1d ', '1.0'],
    ['boolean', 'TRUE', 'true'],
    ['boolean', 't', 'NULL'],
    ['boolean', 'False', 'false'],
    ['boolean', 'falsey', 'NULL'],
    ['boolean', 'false', 'NULL', { nullText: 'false' }],
    ['boolean', 't', 'true', { properties: { 'hive.lazysimple.extended_boolean_literal': 'true' } }],
    ['date', '2024-2-30', '2024-03-01'],
    ['date', '2024-01-02 03:04:05', 'NULL'],
    ['timestamp', '2024-1-2 3:4:5', '2024-01-02 03:04:05'],
    ['timestamp', '2024-01-02', 'NULL'],
    ['timestamp', '2024-01-02T03:04:05', 'NULL'],
    ['timestamp', '02/01/2024', '2024-01-02 00:00:00', { properties: { 'timestamp.formats': 'millis,dd/MM/yyyy' } }],
    ['timestamp', '2024 5.123456', '2024-01-01 00:00:05.123', { properties: { 'timestamp.formats': 'yyyy s.SSSSSS' } }],
    ['binary', 'YWJj', 'abc'],
    ['binary', 'a b!', 'a b!'],
    ['varchar(2)', 'abc', 'ab'],
    ['array<int>', '', '[]'],
    ['array<int>', '1|\\N|', '[1,null,null]'],
    ['map<string,string>', 'a:b|c|d:e:f|a:z|\\N:1', '{"a":"b","c":null,"d":"e:f"}'],
    ['struct<x:int,y:string>', '1', '{"x":1,"y":null}'],
    ['struct<x:int,y:string>', '1|2|3', '{"x":1,"y":"2"}'],
    ['array<map<int,int>>', '1\x042:3\x044|', '[{1:2,3:4},{}]'],
    ['array<string>', 'a\\|b|c\\,\\n', '["a|b","c,\\n"]', escaped],
  ])('a %s cell %j is %s', async (type, text, expected, options) => {
    expect(await read(type, text, options)).toBe(expected);
  });

  test.each([
    ['double', 1e7, '1.0E7'],
    ['decimal(5,2)', 150, '1.50'],
    ['char(3)', 'a', 'a  '],
    ['binary', Buffer.from('ab'), 'YWI='],
    ['string', 'a|b', 'a|b'],
    ['string', 'a|b,\\\n', 'a\\|b\\,\\\\\\n', escaped],
    ['map<string,string>', new Map([['a', 'b:c']]).set('d', null), 'a:b:c|d:\\N'],
    ['string', 'é', 'é', { properties: { 'serialization.encoding': 'ISO8859_1' } }],
    ['string', '日', '\x93\xfa', { properties: { 'serialization.encoding': 'Shift_JIS' } }],
  ])('a %s %j is written as %j', async (type, value, expected, options) => {
    expect(await write(type, value, options)).toBe(`${expected}\n`);
  });

  test.each([
    ['string', 'a,b', /v holds the delimiter ','.*STORED AS PARQUET/],
    ['string', 'a\rb', /v holds a line end/],
    ['array<string>', ['a|b'], /the delimiter '\|'/],
    ['date', 0, /the delimiter '-'/, { separators: [0x2d, 2, 3] }],
    ['string', '日', /has no '日'/, { properties: { 'serialization.encoding': 'ISO-8859-1' } }],
  ])('a %s %j could not be read back', async (type, value, message, options) => {
    expect(await failureOf(write(type, value, options))).toMatch(message);
  });

  test('a setting writes such a value as Hive does', async () => {
    expect(await write('string', 'a,b\n', {}, { 'hivelet.text.check.delimiters': 'false' })).toBe('a,b\n\n');
  });

  test('with an escape character, what is written is read back', async () => {
    const fields = fieldsOf(
      `${PRIMITIVES},bin:binary,p:struct<x:string,y:string>,mp:map<string,struct<x:int,y:string>>`,
    );
    const spec = specOf(fields, { ...escaped, separators: [0x2c, 2, 3, 4, 5] });
    await roundTrips(spec, fields);
  });
});

describe('OpenCSVSerde', () => {
  const spec = { kind: 'opencsv', ...lines, separator: ',', quote: '"', escape: '"' };
  const fields = fieldsOf('a:string,b:string');

  test.each([
    ['"x,y",z,extra', ['x,y', 'z']],
    ['"x""y","a\\"b\\\\"', ['x"y', 'a"b\\']],
    ['c\\d,\\N', ['cd', 'N']],
    ['ab"cd"e,', ['abcd"e', '']],
    ['x,"open', ['x', null]],
    ['', [null, null]],
  ])('reads %j', async (line, row) => expect(await readAs(spec, fields, `${line}\n`)).toEqual([row]));

  test('quotes every cell, and writes NULL as nothing', async () => {
    expect(String(await writeAs(spec, fields, [['a"b', null]]))).toBe('"a""b",\n');
    expect(await failureOf(writeAs(spec, fields, [['a\nb', '']]))).toMatch(/a holds a line end/);
  });

  test.each([
    [{}, '"a\\b""c~d",\n'],
    [{ escape: '\\' }, '"a\\\\b\\"c~d",\n'],
    [{ quote: '~' }, '~a\\b""c"~d~,\n'],
  ])('with %j escapes what Hive escapes', async (marks, line) => {
    expect(String(await writeAs({ ...spec, ...marks }, fields, [['a\\b"c~d', null]]))).toBe(line);
  });

  test.each([
    { ...spec, escape: '\\' },
    { ...spec, separator: '\t', quote: "'", escape: '\\' },
  ])('reads back what it wrote', async (dialect) => {
    const text = awkwardText.map((cell) => cell.replace(/[\r\n]/g, ''));
    await fc.assert(
      fc.asyncProperty(fc.array(fc.tuple(text, text), { minLength: 1 }), async (rows) => {
        expect(await readAs(dialect, fields, await writeAs(dialect, fields, rows))).toEqual(rows);
      }),
      seeded,
    );
  });
});

describe('RegexSerDe', () => {
  const spec = { kind: 'regex', ...lines, pattern: 'id=(\\S+)(?: (\\p{Alpha}+))?', ignoreCase: true };
  const fields = fieldsOf('id:int,word:string');

  test('takes columns from groups, and makes NULLs of other lines', async () => {
    const notices = [];
    const rows = await readAs(spec, fields, 'ID=1 one\nid=2\nid=2.5 x\nid=3 three more\n', { notices });
    expect(shown(fields, rows)).toEqual(['1 | one', '2 | NULL', 'NULL | x', 'NULL | NULL']);
    expect(notices[0]).toMatch(/does not match/);
  });

  test('needs a group for each column, and cannot write', async () => {
    expect(await failureOf(readAs({ ...spec, pattern: '(.*)' }, fields, 'x\n'))).toMatch(
      /no group for the column word/,
    );
    expect(await failureOf(writeAs(spec, fields, []))).toMatch(/can only be read/);
  });
});

describe('JsonSerDe', () => {
  const spec = { kind: 'json', ...lines, bare: false };
  const fields = fieldsOf('n:int,s:string,p:struct<x:int>,t:timestamp');

  test('matches keys in any case, and ignores the others', async () => {
    const text = '{"N":"1","s":2,"p":{"X":3,"y":4},"t":"2024-01-02T03:04:05","z":5}\n{}\n';
    expect(shown(fields, await readAs(spec, fields, text))).toEqual([
      '1 | 2 | {"x":3} | 2024-01-02 03:04:05',
      'NULL | NULL | NULL | NULL',
    ]);
  });

  test('refuses a value of another type, and a broken line unless told to ignore it', async () => {
    expect(await failureOf(readAs(spec, fields, '{}\n{"n":[1]}\n'))).toMatch(/line 2: \[1\] in n does not fit/);
    expect(await failureOf(readAs(spec, fields, '{"n"\n'))).toMatch(/line 1: the line is not valid JSON/);
    expect(await readAs({ ...spec, ignoreMalformed: true }, fields, '{"n"\n')).toEqual([[null, null, null, null]]);
  });

  test('reads back what it wrote', () =>
    roundTrips(spec, fieldsOf(`${PRIMITIVES},bin:binary,a:array<struct<x:bigint>>,mp:map<date,decimal(38,2)>`)));
});
