import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parseType } from '../../src/parser';
import { parseIsoTimestamp } from '../../src/time/iso';
import { seeded } from './arbitraries';
import { failureOf, readBare, readCsv } from './files';

const column = (cells, options) => readCsv(`v\n${cells.map((cell) => `"${cell}"\n`).join('')}`, options);
const typed = (types) => ({ types: new Map(Object.entries(types).map(([name, type]) => [name, parseType(type)])) });

const cases = [
  [['1', '-20', '9223372036854775807'], 'bigint'],
  [['1', '9223372036854775808'], 'decimal(38,0)'],
  [['1.50', '-0.25'], 'decimal(18,2)'],
  [['1.50', '12345678901234567.25'], 'decimal(38,2)'],
  [['1.5', '2.25', '3'], 'double', ['1.5', '2.25', '3.0']],
  [['1', '0.30000000000000004', '1.5e-7', 'NaN'], 'double', ['1.0', '0.30000000000000004', '1.5E-7', 'NaN']],
  [['0.5', '9007199254740993'], 'decimal(38,1)', ['0.5', '9007199254740993.0']],
  [['0.5', '0.1234567890123456789'], 'decimal(38,19)', ['0.5000000000000000000', '0.1234567890123456789']],
  [['1', '1,234,567', '−3'], 'bigint', ['1', '1234567', '-3']],
  [['1', ' 2 ', ''], 'bigint', ['1', '2', 'NULL']],
  [['1.00', '(2.50)', '1,000.25-'], 'decimal(18,2)', ['1.00', '-2.50', '-1000.25']],
  [['1', '(2)'], 'string'],
  [['1', '007'], 'string'],
  [['1', '+41'], 'string'],
  [['1', '12E3'], 'string'],
  [['1', '1e999'], 'string'],
  [['1', '555 123'], 'string'],
  [['1', '10.200.100.100'], 'string'],
  [['1', '1'.repeat(39)], 'string'],
  [['true', 'FALSE'], 'boolean', ['true', 'false']],
  [['true', '1'], 'string'],
  [
    ['2024-02-29', '2024/3/1', '2 Mar 2024', 'March 3, 2024'],
    'date',
    ['2024-02-29', '2024-03-01', '2024-03-02', '2024-03-03'],
  ],
  [['2024-02-29', '2023-02-29'], 'string'],
  [
    ['2024-01-02', '2024-01-02T03:04:05.123456789'],
    'timestamp',
    ['2024-01-02 00:00:00', '2024-01-02 03:04:05.123456789'],
  ],
  [['2024-01-02 03:04:05', '2024-01-02 03:04:05 CST'], 'string'],
  [
    ['2024-01-02T03:04:05Z', '2024-01-02 03:04:05.5+02:00', '2 Jan 2024 1:04 PM -0330', '2024-01-02 03:04:05 UTC'],
    'timestamp',
    ['2024-01-02 03:04:05', '2024-01-02 01:04:05.5', '2024-01-02 16:34:00', '2024-01-02 03:04:05'],
  ],
  [['8', 'NA', 'N/A', 'null', '-', '#N/A', '100'], 'bigint', ['8', 'NULL', 'NULL', 'NULL', 'NULL', 'NULL', '100']],
  [['2024-01-02', 'NaT'], 'date', ['2024-01-02', 'NULL']],
  [['true', 'None'], 'boolean', ['true', 'NULL']],
  [['EU', 'NA'], 'string'],
  [['8', 'NA', 'many'], 'string'],
  [['101', '101,102,103'], 'string'],
  [['2024-01-02 03:04:05', '2024-01-02 25:00:00'], 'string'],
  [['31.01.2024', '01.02.2024'], 'date', ['2024-01-31', '2024-02-01']],
  [['1/31/2024 12:05 AM', '2/1/2024 1:05 PM'], 'timestamp', ['2024-01-31 00:05:00', '2024-02-01 13:05:00']],
  [['31/01/2024', '01/31/2024'], 'string'],
];

test.each(cases)('%j is %s', async (cells, type, rows = cells) => {
  expect(await column(cells)).toMatchObject({ columns: `v ${type}`, rows });
});

test.each(cases)('%j is %s too when all but the first lie past the sample', async (cells, type, rows = cells) => {
  const result = await column([...Array(2100).fill(cells[0]), ...cells]);
  expect([result.columns, result.rows.slice(2100)]).toEqual([`v ${type}`, rows]);
});

test('numbers keep their value, whatever else is in the column', async () => {
  const numeral = fc.stringMatching(/^-?[1-9]\d{0,22}(\.\d{0,20}[1-9])?$/);
  const digitsOf = (text) => text.replace(/E.*|\D/g, '').replace(/0+$/, '');
  await fc.assert(
    fc.asyncProperty(fc.array(numeral, { minLength: 1, maxLength: 4 }), async (cells) => {
      const { columns, rows } = await column(cells);
      expect(rows.map(Number)).toEqual(cells.map(Number));
      if (columns !== 'v double') expect(rows.map(digitsOf)).toEqual(cells.map(digitsOf));
    }),
    seeded,
  );
});

test('the kernel reads a time with an offset as the general parser does', async () => {
  const text = fc.stringMatching(
    /^(19|20)\d\d-0[1-9]-[12]\d[T ][0-2]\d:[0-6]\d(:[0-6]\d(\.\d{1,9})?)?(Z|[-+][0-2]\d(:?[0-6]\d|:?\d|:)?)$/,
  );
  const cells = fc.sample(text, { ...seeded, numRuns: 600 });
  const times = cells.filter((cell) => parseIsoTimestamp(cell) !== null);
  expect(times.length).toBeGreaterThan(100);
  expect((await column(times)).values.flat()).toEqual(times.map(parseIsoTimestamp));
  for (const cell of cells.filter((other) => !times.includes(other)).slice(0, 100)) {
    expect(await failureOf(column([cell], typed({ v: 'timestamp' }))), cell).toMatch(/holds/);
  }
});

describe('dates that read two ways', () => {
  test.each(['01/02/2024', '31/01/24'])('%s stays text, and is noted', async (cell) => {
    const { columns, table } = await column([cell]);
    expect([columns, table.ambiguousDates.get('v')]).toEqual(['v string', cell]);
  });

  test('are settled by --date-format, which leaves other columns alone', async () => {
    expect(await readCsv('a,b,c\n01/02/2024,2024-05-06,7\n', { dateFormat: 'MM/dd/yyyy' })).toMatchObject({
      columns: 'a date, b date, c bigint',
      rows: ['2024-01-02 | 2024-05-06 | 7'],
    });
    expect((await column(['20240102'], { dateFormat: 'yyyyMMdd' })).rows).toEqual(['2024-01-02']);
  });
});

test('a column whose first value comes late is still typed', async () => {
  const { columns } = await readCsv(`id,discount\n${'100000,\n'.repeat(5000)}7,0.25\n`);
  expect(columns).toBe('id bigint, discount decimal(18,2)');
});

test('--null names a text that is NULL', async () => {
  expect(await readCsv('v\nn/a\n2\n', { nullText: 'n/a' })).toMatchObject({ columns: 'v bigint', rows: ['NULL', '2'] });
});

describe('--types', () => {
  test('converts as asked', async () => {
    const text = 'a;b;c;d;e\n007;1,255;yes;[1,2];12\n';
    const options = typed({ A: 'int', b: 'decimal(5,2)', c: 'boolean', d: 'array<int>', '*': 'string' });
    expect(await readCsv(text, options)).toMatchObject({
      columns: 'a int, b decimal(5,2), c boolean, d array<int>, e string',
      rows: ['7 | 1.26 | true | [1,2] | 12'],
    });
  });

  test.each(['x', '1.5', '300'])('refuses %s as a tinyint', async (cell) => {
    expect(await failureOf(column([cell], typed({ v: 'tinyint' })))).toMatch(/line 2: .*tinyint/);
  });

  test('notes a misspelt name', async () => {
    expect((await readCsv('price\n1\n', typed({ prize: 'int' }))).notices).toMatch(/did you mean price/);
  });
});

describe('JSON Lines', () => {
  const readJson = (lines, options) => readBare({ 'a.txt': `${lines.join('\n')}\n` }, options);
  const filler = (line) => Array(600).fill(line.padEnd(1000));

  test('keys become columns, objects structs, and mixed values text', async () => {
    const lines = [
      '\ufeff{"id":1,"at":{"x":1},"tags":["a"],"any":1}',
      '',
      '{"ID":2.5,"at":{"y":true},"any":{"k":[1]},"zip":"07"}',
    ];
    expect(await readJson(lines)).toMatchObject({
      columns: 'id double, at struct<x:bigint,y:boolean>, tags array<string>, any string, zip string',
      rows: ['1.0 | {"x":1,"y":null} | ["a"] | 1 | NULL', '2.5 | {"x":null,"y":true} | NULL | {"k":[1]} | 07'],
    });
  });

  test('long numbers keep their digits, and strings of digits stay strings', async () => {
    const line =
      '{"a":9007199254740993,"b":[123456789012345678901],"c":0.12345678901234567891,"d":"x:12345678901234567"}';
    expect((await readJson([line])).rows).toEqual([
      '9007199254740993 | [123456789012345678901] | 0.12345678901234567891 | x:12345678901234567',
    ]);
  });

  test('late values widen their columns', async () => {
    const { columns, rows } = await readJson([...filler('{"a":1,"b":1,"s":{"x":1}}'), '{"a":0.5,"b":"2","s":{"y":2}}']);
    expect([columns, rows[600]]).toEqual([
      'a double, b string, s struct<x:bigint,y:bigint>',
      '0.5 | 2 | {"x":null,"y":2}',
    ]);
  });

  test('a late key gets a notice, and --types adds it', async () => {
    const lines = [...filler('{"a":1}'), '{"a":2,"late":"2024-01-02"}'];
    expect((await readJson(lines)).notices).toMatch(/the key late .*--types/);
    expect((await readJson(lines, typed({ late: 'date' }))).rows[600]).toBe('2 | 2024-01-02');
  });

  test('NaN and Infinity are numbers', async () => {
    expect((await readJson(['{"a":1,"s":"x,NaN"}', '{"a": -Infinity}'])).rows).toEqual([
      '1.0 | x,NaN',
      '-Infinity | NULL',
    ]);
  });

  test("dates in another spelling than Hive's need --date-format", async () => {
    const lines = ['{"iso":"2024-01-02","d":"Mar 4, 2024"}'];
    expect([...(await readJson(lines)).table.ambiguousDates.keys()]).toEqual(['d']);
    expect(await readJson(lines, { dateFormat: 'MMM d, yyyy' })).toMatchObject({
      columns: 'iso string, d date',
      rows: ['2024-01-02 | 2024-03-04'],
    });
  });

  test('times in ISO 8601 are TIMESTAMPs, at any depth, unless another string is among them', async () => {
    const lines = [
      '{"z":"2024-03-25T14:30:00Z","in":{"t":"2024-03-25T16:30:00.5+02:00"},"hive":"2024-03-25 14:30:00","mixed":"soon"}',
      '{"z":"2024-03-25T23:30:00-01:00","mixed":"2024-03-25T14:30:00Z"}',
    ];
    expect(await readJson(lines)).toMatchObject({
      columns: 'z timestamp, in struct<t:timestamp>, hive string, mixed string',
      rows: [
        '2024-03-25 14:30:00 | {"t":"2024-03-25 14:30:00.5"} | 2024-03-25 14:30:00 | soon',
        '2024-03-26 00:30:00 | NULL | NULL | 2024-03-25T14:30:00Z',
      ],
    });
    expect((await readJson([...filler('{"z":"2024-03-25T14:30:00Z"}'), '{"z":"never"}'])).columns).toBe('z string');
  });

  test('a number among strings keeps its spelling', async () => {
    expect((await readJson(['{"version":1.10}', '{"version":"2.0-rc"}'])).rows).toEqual(['1.10', '2.0-rc']);
  });

  test('any key is a name', async () => {
    expect((await readJson(['{"__proto__":1}', '{"constructor":2}'])).rows).toEqual(['1 | NULL', 'NULL | 2']);
  });

  test.each([
    [['{"a":1}', '{"a":'], /line 2: the line is not valid JSON/],
    [[...filler('{"a":1}'), '7'], /line 601: the line is not one whole JSON object/],
    [['{"a":1}', '[{"a":2}]'], /line 2: .*each line must be one object/],
    [['{"a":1,"A":2}'], /line 1: the key A is there twice/],
    [[`{"a":${'['.repeat(50_000)}${']'.repeat(50_000)}}`], /nested more than 200 deep/],
    [[`{"a":${'['.repeat(50_000)}12345678901234567${']'.repeat(50_000)}}`], /HiveletError/],
  ])('refusal %#', async (lines, message) => expect(await failureOf(readJson(lines))).toMatch(message));
});
