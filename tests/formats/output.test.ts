import { parse } from 'csv-parse/sync';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { displayFormatter } from '../../src/casts/text-forms';
import { createPrinter } from '../../src/formats/output';
import { plainSpelling } from '../../src/formats/write/spelling';
import { ByteBuilder } from '../../src/memory/bytes';
import { PRIMITIVES, rowsOf, seeded } from './arbitraries';
import { batchOf, fieldsOf } from './files';

async function print(format, columns, batches, options = {}) {
  const fields = fieldsOf(columns);
  const printer = await createPrinter(format, fields, { header: true, ...options });
  const out = new ByteBuilder();
  for (const rows of batches) printer.write(batchOf(fields, rows), out);
  printer.finish(out);
  return out.contents().toString();
}

const columns = 's:string,d:double,m:decimal(5,2),a:array<date>';
const rows = [
  ['a,"b"', 10, -5, [0, null]],
  ['', 1e7, null, null],
];

test.each([
  ['csv', 's,d,m,a\n"a,""b""",10,-0.05,"[""1970-01-01"",null]"\n"",10000000,,\n'],
  ['tsv', 's\td\tm\ta\n"a,""b"""\t10\t-0.05\t"[""1970-01-01"",null]"\n""\t10000000\t\t\n'],
  ['hive', 's\td\tm\ta\na,"b"\t10.0\t-0.05\t["1970-01-01",null]\n\t1.0E7\tNULL\tNULL\n'],
  ['jsonl', '{"s":"a,\\"b\\"","d":10,"m":-0.05,"a":["1970-01-01",null]}\n{"s":"","d":10000000,"m":null,"a":null}\n'],
])('%s', async (format, expected) => expect(await print(format, columns, [rows])).toBe(expected));

test('json is one array, however the rows come', async () => {
  expect(await print('json', 'n:double', [[], [[1]], [[Number.NaN]]])).toBe('[\n  {"n":1},\n  {"n":"NaN"}\n]\n');
  expect(await print('json', 'n:int', [])).toBe('[]\n');
});

describe('values that go straight to bytes are spelt like the rest', () => {
  const fields = fieldsOf(PRIMITIVES);
  const holds = (check) => fc.assert(fc.asyncProperty(rowsOf(fields), check), { ...seeded, numRuns: 200 });

  test.each([',', '\t', '-', '||'])('in CSV split at %j', (delimiter) =>
    holds(async (rows) => {
      const text = await print('csv', PRIMITIVES, [rows], { header: false, delimiter });
      const cast = (cell, { quoting }) => (cell === '' && !quoting ? null : cell);
      expect(parse(text, { delimiter, record_delimiter: '\n', cast })).toEqual(
        rows.map((row) => row.map((value, i) => (value === null ? null : plainSpelling(fields[i].type)(value)))),
      );
    }),
  );

  test("in Hive's format", () =>
    holds(async (rows) => {
      const lines = rows.map((row) => `${row.map((value, i) => displayFormatter(fields[i].type)(value)).join('\t')}\n`);
      expect(await print('hive', PRIMITIVES, [rows], { header: false })).toBe(lines.join(''));
    }));

  test('in JSON', () =>
    holds(async (rows) => {
      const objects = JSON.parse(await print('json', PRIMITIVES, [rows]));
      const spelt = (i) => rows.map((row) => (row[i] === null ? null : plainSpelling(fields[i].type)(row[i])));
      expect(['s', 'dt', 'ts'].map((name) => objects.map((object) => object[name]))).toEqual([10, 11, 12].map(spelt));
    }));
});

test('excel lets no text become a formula', async () => {
  const cells = ['=1+1', ' @x', '-2', 'a;=1', 'a=1'].map((text) => [text, -2]);
  expect(await print('excel', '`=s`:string,n:int', [cells])).toBe(
    "\ufeff'=s,n\n'=1+1,-2\n' @x,-2\n'-2,-2\n\"a;=1\",-2\na=1,-2\n",
  );
});

test('markdown lets no text become markup', async () => {
  expect(await print('markdown', 'my_s:string,n:int', [[['<b>_a_|[x](y)\n', null]]])).toBe(
    '| my_s | n |\n| --- | ---: |\n| \\<b\\>\\_a\\_\\|\\[x\\](y)\\\\n | NULL |\n',
  );
});

describe('table', () => {
  const lines = async (...args) => (await print('table', ...args)).trimEnd().split('\n');

  test('aligns wide characters and numbers, and escapes control characters', async () => {
    const rows = [
      ['日本語', 5],
      ['\x1b[0m', null],
    ];
    expect(await lines('s:string,n:int', [rows])).toEqual([
      '┌───────────┬──────┐',
      '│ s         │    n │',
      '├───────────┼──────┤',
      '│ 日本語    │    5 │',
      '│ \\u001b[0m │ NULL │',
      '└───────────┴──────┘',
    ]);
  });

  test('cuts text to fit the terminal, but never a number', async () => {
    const drawn = await lines('s:string,n:bigint', [[['語'.repeat(30), 123_456_789_012_345]]], { columns: 34 });
    expect(drawn[3]).toBe('│ 語語語語語…  │ 123456789012345 │');
  });

  test('lists rows downwards when the columns cannot fit', async () => {
    const drawn = await lines('a:string,bb:string', [[['x'.repeat(20), 'y'.repeat(20)]]], { columns: 25 });
    expect(drawn).toEqual(['── row 1 ──', `a  │ ${'x'.repeat(20)}`, `bb │ ${'y'.repeat(20)}`]);
  });

  test('streams after a screenful, and starts a wider frame when it must', async () => {
    const drawn = await lines('n:int', [[[1]], [[2]], [[300]]], { rows: 1, header: false });
    expect(drawn).toEqual(['┌───┐', '│ 1 │', '│ 2 │', '└───┘', '┌─────┐', '│ 300 │', '└─────┘']);
  });
});
