// The kernel reads the common spellings, and general code reads the rest. Wherever the kernel has a go, they must agree.
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { csvCellParser } from '../../src/formats/bare/cells';
import { lineReading } from '../../src/formats/serde/lines';
import { Arena } from '../../src/memory';
import { threadMemory } from '../../src/memory/addresses';
import { batchOf, failureOf, fieldsOf, readAs } from './files';

const joined = (...parts) =>
  fc
    .tuple(...parts.map((part) => (typeof part === 'string' ? fc.constant(part) : part)))
    .map((texts) => texts.join(''));
const oneOf = fc.constantFrom;
const digits = (minLength, maxLength) => fc.string({ unit: oneOf(...'0123456789'), minLength, maxLength, size: 'max' });
const textOf = (...units) => fc.string({ unit: oneOf(...units), maxLength: 24, size: 'max' });
const upTo = (max) => fc.integer({ min: 0, max }).chain((value) => oneOf(`${value}`, `${value}`.padStart(2, '0')));

const double = fc
  .tuple(
    fc.integer({ min: 1, max: 2 ** 31 - 1 }),
    fc.integer({ min: 1, max: 2 ** 31 - 1 }),
    fc.integer({ min: -12, max: 24 }),
  )
  .map(([a, b, exponent]) => (a / b) * 10 ** exponent);
const numbers = {
  'whole numbers': joined(oneOf('', '', '', '-'), digits(1, 10)),
  prices: joined(oneOf('', '', '', '-'), digits(0, 8), oneOf('.', '.', '.', ''), digits(2, 2)),
  'ragged numbers': joined(digits(1, 5), oneOf('.', '.', '..', ':', '/'), digits(0, 8)),
  'printed doubles': double.chain((value) =>
    oneOf(`${value}`, `-${value}`, value.toPrecision(17), value.toExponential()),
  ),
  'long numbers': joined(digits(1, 3), '.', digits(13, 17), oneOf('', '', 'e5', 'E-07', 'e+012', 'e', 'e1234')),
  'numbers near a tie': joined(oneOf('900719925474099', '1801439850948198'), digits(1, 1), oneOf('', '.0', '.5', 'e0')),
};

describe('a bare cell', () => {
  async function check(typeText, cell, spelling = {}) {
    const [field] = fieldsOf(`c:${typeText}`);
    const column = { name: 'c', position: 0, decimalMark: '.', ...spelling };
    const spec = { kind: 'csv', delimiter: '|', dataOffset: 0, width: 1, strict: false, columns: [column] };
    const general = csvCellParser(column, field.type);
    const read = (cells) => readAs(spec, [field], `${cells.join('\n')}\n`);
    const cells = fc.sample(cell, { seed: 1, numRuns: 3000 });
    const fitting = cells.filter((text) => general(text) !== undefined);
    expect((await read(fitting)).map(([value], i) => [fitting[i], value])).toEqual(
      fitting.map((text) => [text, general(text)]),
    );
    for (const text of cells.filter((text) => general(text) === undefined).slice(0, 120)) {
      expect(await failureOf(read([text, text])), text).toContain('was read as');
    }
    return fitting.length;
  }

  test.each(Object.keys(numbers))('of %s', async (kind) => {
    let fitting = 0;
    for (const type of ['bigint', 'double', 'decimal(18,2)', 'decimal(5,2)'])
      fitting += await check(type, numbers[kind]);
    expect(fitting).toBeGreaterThan(100);
  });

  const year = fc.integer({ min: 1690, max: 2210 }).map(String);
  const mark = oneOf('-', '-', '-', '/', '.', ',');
  const date = mark.chain((first) => {
    const second = oneOf(first, first, first, first, '/');
    return fc.oneof(joined(year, first, upTo(13), second, upTo(32)), joined(upTo(32), first, upTo(14), second, year));
  });
  const seconds = fc.oneof(fc.constant(''), joined(':', upTo(60)), joined(':', upTo(60), '.', digits(0, 10)));
  const moment = fc.oneof(
    date,
    joined(date, oneOf(' ', 'T', '_'), upTo(24), ':', upTo(60), seconds, oneOf('', '', '', 'Z')),
  );

  test.each([undefined, 'day', 'month'])('of dates and times, with %s first', async (dateOrder) => {
    expect(await check('date', moment, { dateOrder })).toBeGreaterThan(100);
    expect(await check('timestamp', moment, { dateOrder })).toBeGreaterThan(100);
  });
});

describe('a line', () => {
  const lines = { headerLines: 0, footerLines: 0 };

  /** Each line is read on its own, since after one that the kernel gives up on, it is not offered the next few. */
  async function check(format, fields, line) {
    const columns = fields.map((field, index) => ({ kind: 'field', index, ...field }));
    const request = { file: { name: 'data', format }, notice: () => undefined };
    const { decode } = lineReading(request, columns, new Arena(threadMemory));
    const outcome = (read) => read().catch(({ message }) => message);
    const property = fc.asyncProperty(line, async (text) => {
      const expected = await outcome(async () => {
        const values = decode(text);
        return values ? Array(2).fill(batchOf(fields, [values]).row(0)) : [];
      });
      expect(await outcome(() => readAs(format, fields, `${text}\r\n${text}\n`))).toEqual(expected);
    });
    await fc.assert(property, { seed: 2, numRuns: 1000 });
  }

  const escapes = ['\\n', '\\"', '\\\\', '\\/', '\\b', '\\u00e9', '\\u20AC', '\\u0041', '\\ud834\\udd1e'];
  const string = joined('"', textOf('a', 'é', '𝄞', ' ', '}', ',', 'long stretch of text', ...escapes), '"');
  const values = {
    s: fc.oneof({ arbitrary: string, weight: 9 }, oneOf('1.50', '[1, {}]', '"\\ud834"', '"\\udd1e\\ud834"', '""')),
    n: fc.oneof(
      { arbitrary: fc.integer().map(String), weight: 5 },
      numbers['whole numbers'],
      oneOf('-0', '1.0', '1e3', '"7"'),
    ),
    x: fc.oneof(
      { arbitrary: numbers['printed doubles'], weight: 5 },
      numbers['long numbers'],
      oneOf('-0', 'NaN', '1e999'),
    ),
    b: oneOf('true', 'false', 'true', 'false', '"TRUE"'),
    a: oneOf('[]', '[ 1 ,2]', '[null]', '[[1]]'),
    d: oneOf('"2024-02-29"', '"2024-2-3"', '"2024-02-29T01:02:03"', 'null'),
    t: joined(
      '"',
      oneOf('2024-02-29', '2024/2/3', '2023-02-29'),
      oneOf('', 'T01:02:03', ' 1:02', 'T23:59:59.125'),
      oneOf('', '', 'Z', '+02:00', 'x'),
      '"',
    ),
    other: fc.oneof(
      string,
      fc.json().filter((text) => !/[\r\n]/.test(text)),
    ),
  };
  const space = oneOf('', '', '', ' ', '\t ');
  const member = oneOf(...Object.keys(values)).chain((key) =>
    joined(
      space,
      oneOf(...Array(12).fill(`"${key}"`), `"${key.toUpperCase()}"`),
      space,
      ':',
      space,
      fc.oneof({ arbitrary: values[key], weight: 9 }, fc.constant('null')),
      space,
    ),
  );
  const object = fc.array(member, { maxLength: 4 }).map((members) => `{${members.join(',')}}`);
  const damaged = fc
    .tuple(object, fc.nat(), fc.nat(1), oneOf('', ...'{}[]",:\\.-0ex\t\x01'))
    .map(([text, at, removed, inserted]) =>
      [...text].toSpliced(at % ([...text].length + 1), removed, inserted).join(''),
    );
  const fields = fieldsOf('s:string,n:bigint,x:double,b:boolean,a:array<int>,t:timestamp,d:date');

  test.each([
    ['a bare JSON file', { bare: true, keys: new Set(Object.keys(values)) }, fields.slice(0, -1)],
    ['JsonSerDe', { bare: false }, fields],
    [
      'JsonSerDe, with narrow types',
      { bare: false, ignoreMalformed: true },
      fieldsOf('s:varchar(3),n:smallint,x:float'),
    ],
  ])('of %s', async (_, spec, fields) => {
    await check({ kind: 'json', ...lines, ...spec }, fields, fc.oneof(object, damaged));
  });

  test('of OpenCSVSerde', async () => {
    const cell = fc.oneof(
      textOf('a', 'é', ' '),
      joined('"', textOf('b', ',', '""', ' '), '"'),
      textOf('c', '"', '\\', ','),
    );
    const line = fc.array(cell, { maxLength: 4 }).map((cells) => cells.join(','));
    const format = { kind: 'opencsv', ...lines, separator: ',', quote: '"', escape: '"' };
    await check(format, fieldsOf('a:string,b:string,c:string'), line);
  });

  test('that the kernel gives up on keeps its place among the others', async () => {
    const text = Array.from({ length: 1000 }, (_, n) =>
      n % 97 === 0 ? `\n{"n":0,"n":${n}}` : `{"k${n % 7}":1,"n":${n}}`,
    );
    const rows = await readAs({ kind: 'json', ...lines, bare: false }, fieldsOf('n:int'), text.join('\n'));
    expect(rows).toEqual(text.map((_, n) => [n]));
  });
});
