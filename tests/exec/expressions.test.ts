// Columns go through kernels, and constants through each operation's plain definition, which is thus the reference.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { folderOf } from '../formats/files';
import { engine } from './support';

const { rows, session } = await engine();

const near = (centre) => fc.bigInt({ min: centre - 2n, max: centre + 2n });
const small = fc.integer({ min: -3, max: 3 });
const words = fc.string({ unit: fc.constantFrom('a', 'a', 'B', 'é', 'ß', ' '), maxLength: 5 });
const TYPES = {
  int: fc.oneof(small, fc.constantFrom(-(2 ** 31), 2 ** 31 - 1, 94_906_267)),
  bigint: fc.oneof(small, small, near(2n ** 53n), near(-(2n ** 53n)), near(2n ** 63n - 3n), near(94_906_266n)),
  double: fc.oneof(small, fc.constantFrom('NaN', 'Infinity', '-Infinity', '-0.0', '0.1', '1e308', '4.9e-324')),
  'decimal(6,2)': fc.oneof(small, fc.constantFrom('0.01', '-0.10', '9999.99')),
  'decimal(18,4)': fc.oneof(small, fc.constantFrom('0.0001', '900719925474.0993', '-99999999999999.9999')),
  string: fc.oneof(
    words,
    fc.constantFrom('1', '-2.50', ' 3', '1e2', '2024-02-29', '2023-02-29', '2024-03-05 01:02:03.5'),
  ),
};
const NUMBERS = Object.keys(TYPES).filter((type) => type !== 'string');

let tables = 0;

/** A table `(id, a, b)`, and each of its rows as two constants. */
async function tableOf(...types) {
  const name = `t${++tables}`;
  const cells = fc.tuple(...types.map((type) => fc.option(TYPES[type], { freq: 8 })));
  const data = fc.sample(cells, { seed: tables, numRuns: 40 });
  const text = data.map((row, id) => `${[id, ...row.map((cell) => cell ?? '\\N')].join('|')}\n`).join('');
  await session.run(`create external table ${name} (id int, a ${types[0]}, b ${types[1]})
    row format delimited fields terminated by '|' location '${folderOf({ rows: text })}'`);
  const constantOf = (cell, index) => `cast(${cell === null ? 'null' : `'${cell}'`} as ${types[index]})`;
  return { name, constants: data.map((row) => row.map(constantOf)) };
}

// Short batches give some with NULLs or overflows, and some without.
const settings = { 'hivelet.batch.rows': 3 };

async function folded({ constants }, expression) {
  const [values] = await rows(`select ${constants.map(([a, b]) => expression(a, b))}`);
  return values;
}

async function checkValues(table, expression) {
  const computed = await rows(`select ${expression('a', 'b')} from ${table.name}`, settings);
  expect(computed.flat(), expression('a', 'b')).toEqual(await folded(table, expression));
}

async function checkFilter(table, condition) {
  const expected = (await folded(table, condition)).flatMap((holds, id) => (holds ? id : []));
  const kept = await rows(`select id from ${table.name} where ${condition('a', 'b')}`, settings);
  expect(kept.flat(), condition('a', 'b')).toEqual(expected);
}

const COMPARISONS = ['<', '<=', '=', '<>', '>=', '>'];

test.each(NUMBERS.flatMap((left, index) => NUMBERS.slice(index).map((right) => [left, right])))(
  'arithmetic and comparisons of %s and %s',
  async (...types) => {
    const table = await tableOf(...types);
    // A constant DECIMAL takes its scale from its value, which its text does not show.
    for (const operator of ['+', '-', '*']) await checkValues(table, (a, b) => `cast(${a} ${operator} ${b} as string)`);
    for (const operator of COMPARISONS) await checkFilter(table, (a, b) => `${a} ${operator} ${b}`);
  },
);

test.each(Object.keys(TYPES))('casts from %s', async (type) => {
  const table = await tableOf(type, type);
  const others = type === 'string' ? ['date', 'timestamp'] : ['decimal(38,6)'];
  for (const target of [...NUMBERS, ...others]) await checkValues(table, (a) => `cast(${a} as ${target})`);
});

test.each(Object.keys(TYPES))('ranges and lists of %s', async (type) => {
  const table = await tableOf(type, type);
  const bounds = table.constants.flat().slice(0, 8);
  for (const [index, bound] of bounds.entries()) {
    const other = bounds.at(index - 1);
    await checkFilter(table, (a) => `${a} ${COMPARISONS[index % COMPARISONS.length]} ${bound}`);
    await checkFilter(table, (a) => `${bound} < ${a} and ${a} <= ${other}`);
    await checkFilter(table, (a) => `${a} in (${bound}, ${other}) or ${a} = ${bounds[0]}`);
  }
});

test('comparisons and rewriting of text', async () => {
  const table = await tableOf('string', 'string');
  for (const operator of COMPARISONS) await checkFilter(table, (a, b) => `${a} ${operator} ${b}`);
  for (const search of ['', 'a', 'aa', 'é']) {
    for (const replacement of ['', 'aß'])
      await checkValues(table, (a) => `replace(${a}, '${search}', '${replacement}')`);
  }
  await checkValues(table, (a, b) => `concat(reverse(${a}), initcap(${b}))`);
});

test.each(['a', 'aa', 'é', ' ', '\\\\.', '-', '[aB]'])('text cut and rewritten at %s', async (pattern) => {
  const table = await tableOf('string', 'string');
  const pieces = (a) => `split(${a}, '${pattern}')`;
  await checkValues(table, pieces);
  await checkValues(table, (a) => `size(${pieces(a)})`);
  for (const index of [-1, 0, 1, 9]) await checkValues(table, (a) => `${pieces(a)}[${index}]`);
  await checkValues(table, (a, b) => `concat_ws('/', if(${a} < ${b}, ${pieces(a)}, ${pieces(b)}))`);
  for (const replacement of ['', 'aß', '<$0>'])
    await checkValues(table, (a) => `regexp_replace(${a}, '${pattern}', '${replacement}')`);
});

test('halves of a surrogate pair in neighbouring rows stay apart', async () => {
  const folder = folderOf({
    rows: ['\\ud83d', '\\ude00', 'x\\ud83d\\ude00', 'é'].map((text) => `["${text}"]\n`).join(''),
  });
  await session.run(`create external table halves (json string) location '${folder}'`);
  const texts = await rows("select get_json_object(json, '$[0]') from halves");
  expect(texts.flat()).toEqual(['\ufffd', '\ufffd', 'x😀', 'é']);
});
