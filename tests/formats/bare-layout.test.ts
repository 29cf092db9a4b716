import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { openBareTable, openPipedTable } from '../../src/formats/bare';
import { ByteStream } from '../../src/storage/byte-stream';
import { failureOf, folderOf, readBare, readCsv, readFile } from './files';

describe('one table, saved in many ways', () => {
  const expected = { columns: 'fruit string, kilos decimal(18,1)', rows: ['fig | 2.5', 'pear | 1040.0'] };
  test.each([
    ['commas', 'fruit,kilos\nfig,2.5\npear,1040.0\n'],
    ['no last line end', 'fruit,kilos\nfig,2.5\npear,1040.0'],
    ['a BOM, quotes and CRLF', '\ufeff"fruit","kilos"\r\n"fig","2.5"\r\n"pear","1040.0"\r\n'],
    ['CR alone', 'fruit,kilos\rfig,2.5\rpear,1040.0\r'],
    ['tabs', 'fruit\tkilos\nfig\t2.5\npear\t1040.0\n'],
    ['bars', 'fruit|kilos\nfig|2.5\npear|1040.0\n'],
    ['semicolons and decimal commas', 'fruit;kilos\nfig;2,5\npear;1.040,0\n'],
    ['no-break spaces between thousands', 'fruit;kilos\nfig;2,5\npear;1\u00a0040,0\n'],
    ['commas between thousands', 'fruit,kilos\nfig,2.5\npear,"1,040.0"\n'],
    ["Excel's line that names the delimiter", 'sep=;\nfruit;kilos\nfig;2.5\npear;1040.0\n'],
    ['spaces around names', ' fruit ,kilos \nfig,2.5\npear,1040.0\n'],
    ['spaces after delimiters', 'fruit, kilos\nfig, "2.5"\npear,  1040.0\n'],
    ['empty rows first', '\n,\nfruit,kilos\nfig,2.5\npear,1040.0\n'],
    ['a title', 'Harvest\n\nfruit,kilos\nfig,2.5\npear,1040.0\n'],
    ['a title with a comma in it', 'Harvest, 2023\nfruit;kilos\nfig;2,5\npear;1040,0\n'],
    ['comments first', '# scale 2, "rev b\n#\n\n# units: kg\nfruit,kilos\nfig,2.5\npear,1040.0\n'],
    ['a comment as wide as the table', '# scale 2,rev b\nfruit,kilos\nfig,2.5\npear,1040.0\n'],
    ['a delimiter at the end of each row', 'fruit;kilos\r\nfig;2,5;\r\npear;1040,0;\r\n'],
    ['tabs and quotes', '"fruit"\t"kilos"\n"fig"\t2.5\n"pear"\t1040.0\n'],
    ['gzip', gzipSync('fruit,kilos\nfig,2.5\npear,1040.0\n')],
  ])('%s', async (_, text) => expect(await readCsv(text)).toMatchObject(expected));

  test.each([
    [{ delimiter: '||' }, 'fruit||kilos\n"fig"||2.5\npear||1040.0\n'],
    [{ delimiter: '§' }, 'fruit§kilos\nfig§2.5\npear§1040.0'],
    [{ comment: '#' }, '# a, "b\nfruit,kilos\n# c, "d\nfig,2.5\n#,\npear,1040.0\n#'],
    [{ comment: '//', delimiter: '||' }, '//\nfruit||kilos\n// x||"y\nfig||2.5\npear||1040.0\n'],
    [{ quote: "'" }, "'fruit','kilos'\n'fig',2.5\npear,'1,040.0'\n"],
    [{ skipRows: 2 }, 'made,today\nby,me\nfruit,kilos\nfig,2.5\npear,1040.0\n'],
    [{ encoding: 'utf-16le' }, Buffer.from('\ufefffruit\tkilos\r\nfig\t2.5\r\npear\t1040.0\r\n', 'utf16le')],
  ])('with %j', async (options, text) => expect(await readCsv(text, options)).toMatchObject(expected));
});

test('a long delimiter is text inside quotes, and may lie across two chunks of a pipe', async () => {
  async function* bytes() {
    for (const byte of Buffer.from('a<>b\n"x<>y"<>1\nz<<>2\n')) yield Uint8Array.of(byte);
  }
  const stream = new ByteStream(bytes());
  const { fields, partitions } = await openPipedTable({ path: 'stdin', name: 'stdin' }, stream, { delimiter: '<>' });
  expect(await readFile(partitions[0].files[0], fields, { stream })).toEqual([
    ['x<>y', 1],
    ['z<', 2],
  ]);
});

test('spaces after delimiters are dropped even if a quoted cell has none', async () => {
  expect((await readCsv('a, b, c\n1, x,"y, z"\n2, v, w\n')).rows).toEqual(['1 | x | y, z', '2 | v | w']);
});

test('blank and repeated names get names of their own', async () => {
  const { table } = await readCsv(',Size,size,size_2,__proto__\n1,2,3,4,5\n');
  expect(table.fields.map(({ name }) => name)).toEqual(['_c0', 'Size', 'size_3', 'size_2', '__proto__']);
});

test('without a header, the first row is data', async () => {
  expect(await readCsv('\ufeff1,a\n2,b\n', { header: false })).toMatchObject({
    columns: '_c0 bigint, _c1 string',
    rows: ['1 | a', '2 | b'],
  });
});

test('a single column may hold the other delimiters', async () => {
  expect((await readCsv('tags\nred;green\nblue\nx|y\nplain\n')).rows).toEqual(['red;green', 'blue', 'x|y', 'plain']);
});

test('a header longer than the sample is read whole', async () => {
  const names = Array.from({ length: 3000 }, (_, i) => `column${i}`);
  const { table, values } = await readCsv(`${names}\n${names.map((_, i) => i)}\n`);
  expect([table.fields.length, values[0][2999]]).toEqual([3000, 2999]);
});

test.each([
  ['Harvest\nfruit,kilos\nfig,2\n', /skipped a title.*--skip-rows 0/],
  ['by,me,,\nfruit,kilos,farm,year\nfig,2,x,2023\n', /row 2 looks more like a header.*--skip-rows 1/],
  ['a;b,c\nx;y,z\n', /split at ';'.*--delimiter/],
  ['# note\nfruit,kilos\nfig,2\n', /skipped the # lines.*--comment/],
  ['fruit,kilos\nfig,2\n# note\n', /a.csv:3: .*--comment/],
  ['fruit,kilos\nfig,2\nplum,NA\n', /a.csv:3: 'NA' in kilos is read as NULL.*--types 'kilos=string'/],
  ['ids,kilos\n"101,205",2.5\n', /'101,205' in ids is read as 101205/],
  ['ids\tkilos\n1,2\t2\n', /'1,2' in ids is read as 1.2/],
  ['version\n1.1\n1.10\n', /'1.10' in version is read as 1.1;/],
  ['1,2.5\n2,3.5\n', /--no-header/],
  ['fruit,weight\n,kg\nfig,2\nplum,3\n', /first row has 'kg' where weight has numbers/],
  [
    'fruit,Pick Date\nfig,45356\nplum,45357\n',
    /'45356' in Pick Date is read as a number; if it is a spreadsheet's date/,
  ],
  ['fruit,kilos\nfig,2\nTotal,2\n', /last row starts with 'Total'/],
  ['fruit;kilos\nfig;1,040\n', /'1,040' in kilos is read as 1.040/],
  ['fruit;kilos\nfig;1.040\n', /'1.040' in kilos is read as 1.040/],
  ['fruit,kilos\nfig,"1,040"\n', /'1,040' in kilos is read as 1040/],
])('what is open to doubt gets a notice: %j', async (text, notice) => {
  expect((await readCsv(text)).notices).toMatch(notice);
});

test.each(['a,b\n1.040,x\n', 'a;b\n1,5;1.040\n', ',name\n0,fig\n', 'update,date\n45356,20240305\n'])(
  '%j needs no notice',
  async (text) => {
    expect((await readCsv(text)).notices).toBe('');
  },
);

test('--strict looks for no title, delimiter or decimal comma', async () => {
  expect((await readCsv('a;b\n"1,5"\n', { strict: true })).columns).toBe('a;b string');
  expect(await failureOf(readCsv('Title\na,b\n1,2\n', { strict: true }))).toMatch(/line 2: the row has 2 cells/);
});

test.each([
  ['', /a.csv is empty/],
  ['\n\n', /a.csv is empty/],
  ['a,"b\n1,2\n', /line 1: a quote is never closed/],
  ['a,"b\n1,"x"y\n', /line 1: text follows a closing quote/],
  [Buffer.from('gr\xf6\xdfe\n1\n', 'latin1'), /line 1: the header is not UTF-8.*--encoding/],
  [Buffer.from('\ufeffa,b\n1,2\n', 'utf16le'), /UTF-16.*--encoding utf-16le/],
  [Buffer.from('PK\x03\x04\x14\x00'), /Excel workbook/],
  [Buffer.from('ORC\x11\x00\x00\n'), /as ORC: .* cut short/],
  [gzipSync('a\n1\n').subarray(0, 15), /not a whole gzip file/],
  [`${Array.from({ length: 20_001 }, (_, i) => `c${i}`)}\n`, /the limit is 20000/],
])('refusal %#', async (text, message) => {
  expect(await failureOf(readCsv(text))).toMatch(new RegExp(`^HiveletError.*${message.source}`));
});

test('a header may start like a binary format', async () => {
  expect((await readCsv('ORCID,n\nx,1\n')).columns).toBe('ORCID string, n bigint');
  expect((await readCsv('PAR1,n\nx,1\n')).columns).toBe('PAR1 string, n bigint');
});

describe('several files', () => {
  test('are matched by header, and typed together', async () => {
    const files = { 'd/1.csv': 'id,Qty\n1,2\n', 'd/2.csv': 'qty\tid\tnote\n2.5\t2\tx\n', 'd/3.csv': '', 'd/_log': 'x' };
    expect(await readBare(files, {}, 'd')).toMatchObject({
      columns: 'id bigint, qty double, note string',
      rows: ['1 | 2.0 | NULL', '2 | 2.5 | x'],
      notices: expect.stringMatching(/1.csv has no column note/),
    });
  });

  test('past the sampled ones still have their own headers and types', async () => {
    const files = Object.fromEntries(Array.from({ length: 12 }, (_, i) => [`d/${10 + i}.csv`, `a,b\n${i},0\n`]));
    const { columns, rows } = await readBare({ ...files, 'd/30.csv': 'a,b\nx,0\n', 'd/31.csv': 'b,a\n0,y\n' }, {}, 'd');
    expect([columns, ...rows.slice(-3)]).toEqual(['a string, b bigint', '11 | 0', 'x | 0', 'y | 0']);
  });

  test('get columns from k=v folders', async () => {
    const files = {
      'd/year=2023/place=a%2Fb/0.csv': 'n\n1\n',
      'd/year=2024/place=__HIVE_DEFAULT_PARTITION__/0.csv': 'n\n2\n',
    };
    const expected = { columns: 'n bigint, year bigint, place string', rows: ['1 | 2023 | a/b', '2 | 2024 | NULL'] };
    expect(await readBare(files, {}, 'd')).toMatchObject(expected);
    expect(await readBare(files, {}, 'd/*/*/*.csv')).toMatchObject(expected);
    expect(await readBare(files, {}, 'd/**')).toMatchObject(expected);
  });

  test('are found in folders whose names look like globs', async () => {
    const files = { 'x [1] (copy)/a.csv': 'n\n1\n', 'x [1] (copy)/b.txt': 'n\n2\n' };
    expect((await readBare(files)).rows).toEqual(['1']);
    expect((await readBare(files, {}, 'x [1] (copy)/*.txt')).rows).toEqual(['2']);
  });

  test('are read once where a link leads back up', async () => {
    const folder = folderOf({ 'd/a.csv': 'n\n1\n' });
    symlinkSync(join(folder, 'd'), join(folder, 'd/again'));
    expect((await openBareTable('d', {}, folder)).partitions[0].files).toHaveLength(1);
  });

  test.each([
    ['d', /b.jsonl is not CSV/],
    ['d/*.tsv', /no file matches d\/\*.tsv/],
    ['d/a.cvs', /no such file or folder: did you mean a.csv/],
  ])('%s is refused', async (source, message) => {
    const files = { 'd/a.csv': 'n\n1\n', 'd/b.jsonl': '{"n":2}\n' };
    expect(await failureOf(readBare(files, {}, source))).toMatch(message);
  });
});

test('a pipe that stalls is typed from what has come, and loses nothing', async () => {
  async function* stalling() {
    yield Buffer.from('n\n1\n2');
    await new Promise(() => undefined);
  }
  const stream = new ByteStream(stalling());
  expect((await openPipedTable({ path: 'stdin', name: 'stdin' }, stream, {})).fields).toEqual([
    { name: 'n', type: { kind: 'bigint' } },
  ]);
  expect(stream.buffered().toString()).toBe('n\n1\n2');
});
