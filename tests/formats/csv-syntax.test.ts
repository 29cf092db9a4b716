import { describe, expect, test } from 'vitest';
import { failureOf, readBare, readCsv } from './files';

const readTsv = (text, options) => readBare({ 'a.tsv': text }, options);
const filler = '0\tplain\n'.repeat(2000);

describe('quotes in TSV', () => {
  const strays = [
    ['text after a quote', ['"Tides" live', 'b']],
    ['a quote that is never closed', ['"oops', 'b', 'c']],
    ['a quote that a later row seems to close', ['"oops', 'b', '12"', 'd']],
    ['ditto marks', ['a', '"', '"', 'd']],
    ['two quoted words', ['"a" and "b"', '"a"b"']],
  ];
  const rowsOf = (cells) => cells.map((cell) => `1\t${cell}\n`).join('');

  test.each(strays)('%s is text', async (_, cells) => {
    const { values, notices } = await readTsv(`n\ts\n${rowsOf(cells)}`);
    expect([values, notices]).toEqual([cells.map((cell) => [1, cell]), expect.stringMatching(/--quote/)]);
  });

  test.each(strays)('%s is text past the sample too', async (_, cells) => {
    const { values, notices } = await readTsv(`n\ts\n${filler}${rowsOf(cells)}`);
    expect([values.slice(2000), notices]).toEqual([cells.map((cell) => [1, cell]), expect.stringMatching(/--quote/)]);
  });

  test('two cells of one row are not joined', async () => {
    const { values } = await readTsv(`a\tb\n${filler}"x\t5"\n`);
    expect(values.at(-1)).toEqual(['"x', '5"']);
  });

  test('a file that has no quoting keeps the quotes around a whole cell', async () => {
    expect((await readTsv('n\ts\n1\t"Heroes"\n2\t12" single\n')).rows).toEqual(['1 | "Heroes"', '2 | 12" single']);
  });

  test.each(['', filler])('real quoting is read without a word', async (above) => {
    const cells = ['two\nlines', 'a\tb', 'say "hi"', '', 'x\n\ty "z"'];
    const quoted = cells.map((cell) => `"${cell.replaceAll('"', '""')}"`);
    const { values, notices } = await readTsv(`n\ts\n${above}${rowsOf(quoted)}`);
    expect([values.slice(-cells.length), notices]).toEqual([cells.map((cell) => [1, cell]), '']);
  });

  test('with one column, lines that are joined get a notice', async () => {
    expect((await readTsv('s\n"a\nb"\n')).notices).toMatch(/a.tsv:2: .*--quote none/);
  });

  test('--quote settles what could be either', async () => {
    const text = 'n\ts\n1\t"a\n2\tb"\n';
    expect((await readTsv(text, { quote: '"' })).rows).toEqual(['1 | a\n2\tb']);
    expect((await readTsv(text, { quote: 'none' })).rows).toEqual(['1 | "a', '2 | b"']);
  });
});

describe('--escape', () => {
  test.each([
    [String.raw`"say \"hi\", twice"`, 'say "hi", twice'],
    [String.raw`"C:\temp\\"`, 'C:\\temp\\'],
    [String.raw`a\,b\tc\qd`, 'a,b\tc\\qd'],
    ['two\\\nlines', 'two\nlines'],
    ['"a ""b"""', 'a "b"'],
    [String.raw`\"a\"`, '"a"'],
    [String.raw`\N`, null],
  ])('%s', async (cell, value) => {
    const options = { escape: '\\', nullText: '\\N' };
    const expected = [
      [value, 1],
      ['', 2],
    ];
    expect((await readCsv(`s,n\n${cell},1\n"",2\n`, options)).values).toEqual(expected);
    expect((await readCsv(`s, n\n${cell}, 1\n"", 2\n`, options)).values).toEqual(expected);
  });

  test('at the very end of a file is text', async () => {
    expect((await readCsv('n,s\n1,a\\', { escape: '\\' })).values).toEqual([[1, 'a\\']]);
  });

  test.each([String.raw`"say \"hi\""`, String.raw`"5\""`, String.raw`"a\",b"`, String.raw`a\,b`])(
    'is named by the error about %s',
    async (cell) => expect(await failureOf(readCsv(`n,s\n1,x\n2,y\n3,${cell}\n`))).toMatch(/line 4: .*--escape/),
  );
});

test('a comment mark inside a row or a quoted cell is text', async () => {
  const { rows } = await readCsv('s,t\n"a\n#b",#c\n"#d",e#f\n', { comment: '#' });
  expect(rows).toEqual(['a\n#b | #c', '#d | e#f']);
});

test.each([
  ['#id,name\n1,fig\n', '#id bigint, name string'],
  ['#,name\na,fig\n', '# string, name string'],
  ['# x,y\n1,2\n', '# x bigint, y bigint'],
  ['##format=4\n#chrom\tpos\nX\t5\n', '#chrom string, pos bigint'],
  ['#tag\n#a\n#b\n', '#tag string'],
  [`${'# a long preamble\n'.repeat(1000)}n\n1\n`, 'n bigint'],
  [',name\nr1,Ada\nr2,Bo\n', '_c0 string, name string'],
  ['"","name"\n"r1","Ada"\n"r2","Bo"\n', '_c0 string, name string'],
  [',,name\nr,s,Ada\nt,u,Bo\n', '_c0 string, _c1 string, name string'],
  ['Staff\n,name,town\nr1,Ada,Bern\n', '_c0 string, name string, town string'],
])('header %#', async (text, columns) => expect((await readCsv(text)).columns).toBe(columns));

test('only a delimiter that ends most rows is let pass, and only with nothing after it', async () => {
  expect(await failureOf(readCsv('name,age\nAda,36\nKim, Jr.,\nLin,51\n'))).toMatch(/line 3: the row has 3 cells/);
  expect(await failureOf(readCsv('a,b\n1,2,\n3,4,\n5,6,7\n'))).toMatch(/line 4: the row has 3 cells/);
});

test('--null repeats, and quotes keep a marker only in a column of text', async () => {
  const { values } = await readCsv('n,s\n-999,void\n"void","void"\n5,-999\n', { nullText: ['-999', 'void'] });
  expect(values).toEqual([
    [null, null],
    [null, 'void'],
    [5, null],
  ]);
});

test.each([{ quote: 'ab' }, { quote: ';', delimiter: ';' }, { escape: 'é' }, { comment: '' }])(
  '%j is refused',
  async (options) => expect(await failureOf(readCsv('a\n1\n', options))).toMatch(`--${Object.keys(options)[0]}`),
);
