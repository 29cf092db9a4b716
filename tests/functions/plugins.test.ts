import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { open } from '../../src';
import { lines, printed, workspace } from '../cli/harness';
import { folderOf } from '../formats/files';

const UDFS = `
export const functions = {
  domain: { className: 'com.acme.Domain', parameters: ['string'], returns: 'string', call: (s) => s.split('@')[1] },
  kinds: {
    parameters: ['bigint', 'decimal(5,2)', 'date', 'struct<n:int>'],
    returns: 'array<string>',
    call: (big, price, day, { n }) => [typeof big, price, day, typeof n],
  },
  nested: { parameters: [], returns: 'map<string,struct<at:timestamp,n:bigint>>', call: () => ({ k: { at: '2024-05-01 12:00:00', n: 2n ** 60n } }) },
  present: { parameters: ['int...'], returns: 'int', acceptsNulls: true, call: (...all) => all.filter((n) => n !== null).length },
  total: {
    parameters: ['bigint'],
    returns: 'bigint',
    start: () => ({ sum: 0n }),
    add: (state, n) => Object.assign(state, { sum: state.sum + n }),
    merge: (state, later) => ({ sum: state.sum + later.sum }),
    finish: (state) => state.sum,
  },
  words: {
    parameters: ['string'],
    columns: { place: 'int', word: 'string' },
    *rows(text) { yield* text.split(' ').entries(); },
  },
  throws: { parameters: [], returns: 'int', call() { throw new Error('out of wax'); } },
  lies: { parameters: [], returns: 'int', call: () => 'seven' },
  overflows: { parameters: [], returns: 'tinyint', call: () => 300 },
  waits: { parameters: [], returns: 'int', call: async () => 1 },
  ragged: { parameters: [], columns: { a: 'int', b: 'int' }, rows: () => [[1]] },
  forgets: { parameters: ['int'], returns: 'int', start: () => 0, add() {}, merge: (a) => a, finish: (a) => a },
};`;

const run = (sql, files = {}, ...options) =>
  workspace({ 'udfs.mjs': UDFS, ...files }).run('--temp', '--format', 'hive', '--plugin', 'udfs.mjs', ...options, sql);

test('a scalar function sees natural values, and NULL only if it asks to', () => {
  const sql = `select DOMAIN('a@b.org'), domain('none'), domain(null), present(1, null, 3);
    select kinds(1, 1.5, date '2024-05-01', named_struct('n', 1)), nested()`;
  expect(run(sql)).toEqual(
    printed(
      'b.org\tNULL\tNULL\t2\n' +
        '["bigint","1.50","2024-05-01","number"]\t{"k":{"at":"2024-05-01 12:00:00","n":1152921504606846976}}\n',
    ),
  );
});

test('CREATE FUNCTION binds to a class name', () => {
  const sql = "create temporary function host as 'com.acme.Domain'; select host('a@b.org')";
  expect(run(sql)).toEqual(printed('b.org\n'));
});

test('table functions and aggregates work in lateral views and windows', () => {
  const sql = `select word, total(place) over (order by place) as n
    from (select 'to be or' as s) t lateral view words(s) w order by n`;
  expect(run(sql)).toEqual(printed('to\t0\nbe\t1\nor\t3\n'));
});

test('worker threads run them too', () => {
  const files = { 'big.csv': `n,email\n${lines(600_000, (n) => `${n},someone.with.a.long.name@host${n % 2}`)}` };
  const sql = "select domain(email) as d, total(n) from 'big.csv' group by domain(email) order by d";
  expect(run(sql, files, '--threads', '2')).toEqual(printed('host0\t90000300000\nhost1\t90000000000\n'));
});

test('a CommonJS module can add hooks', () => {
  const files = { 'audit.cjs': 'module.exports = { hooks: [({ sql }) => console.error("ran", sql)] };' };
  expect(run('select 1', files, '--plugin', 'audit.cjs')).toEqual({
    stdout: '1\n',
    stderr: 'ran select 1\n',
    status: 0,
  });
});

test.each([
  ['throws()', 'the plugin function throws failed: out of wax'],
  ['lies()', "the plugin function lies gave 'seven' where int was expected"],
  ['overflows()', 'gave 300 where tinyint was expected'],
  ['waits()', 'cannot be async'],
  ['ragged()', 'gave [ 1 ] where a row of [a, b] was expected'],
  ['forgets(1)', 'gave undefined where its state was expected'],
  ['domain(array(1))', 'domain takes string as argument 1, not array<int>'],
])('%s fails by name', (call, message) => {
  const { stderr, status } = run(`select ${call}`);
  expect(stderr).toContain(message);
  expect(status).toBe(1);
});

test.each([
  ['export const other = 1', 'it exports neither functions nor hooks'],
  ['export const hooks = () => {}', 'hooks must be an array of functions'],
  ['export const functions = { f: (x) => x }', 'f must be an object'],
  ["export const functions = { f: { parameters: ['text'], returns: 'int', call() {} } }", "'text' is not one"],
  ["export const functions = { f: { parameters: [], returns: 'int', add() {} } }", 'f needs the method start'],
  [
    "export const functions = { upper: { parameters: [], returns: 'int', call() {} } }",
    'already a function named upper',
  ],
  ["throw new Error('no licence')", 'no licence'],
])('refuses the module %s', (source, message) => {
  const { stderr, status } = workspace({ 'bad.mjs': source }).run('--plugin', 'bad.mjs', 'select 1');
  expect(stderr).toMatch(/cannot load the plugin .*bad\.mjs/);
  expect(stderr).toContain(message);
  expect(status).toBe(2);
});

test('each library session has only the functions of its own plugins, on every thread', async () => {
  const tagging = (tag) =>
    `export const functions = { tag: { parameters: ['int'], returns: 'string', call: () => '${tag}' } };`;
  const folder = folderOf({ 'a.mjs': tagging('a'), 'b.mjs': tagging('b'), 'n.csv': `n\n${lines(20_000, String)}` });
  const options = { cwd: folder, threads: 2, settings: { 'hivelet.piece.bytes': '1000' } };
  const [a, b, bare] = await Promise.all(
    [['a.mjs'], ['b.mjs'], []].map((files) => open({ ...options, plugins: files.map((file) => join(folder, file)) })),
  );
  onTestFinished(async () => void (await Promise.all([a.close(), b.close(), bare.close()])));
  const rows = async (session, sql) => (await (await session.query(sql)).toArray()).map(Object.values);
  const tags = "select distinct tag(cast(n as int)) from 'n.csv'";
  expect([await rows(a, tags), await rows(b, tags)]).toEqual([[['a']], [['b']]]);
  await expect(rows(bare, tags)).rejects.toThrow('no function named tag');
  expect([await rows(a, "show functions 'tag'"), await rows(bare, "show functions 'tag'")]).toEqual([[['tag']], []]);
});

test("a plugin may take the name of one of Spark's functions or of reflect, and an argument of any type", () => {
  const files = {
    'udfs.mjs': `const kinds = { parameters: ['any', 'any...'], returns: 'string', call: (...all) => all.map((x) => x.constructor.name).join() };
      export const functions = { to_json: kinds, nvl2: kinds, count_if: kinds, reflect: kinds, filter: kinds };`,
  };
  const sql = "select to_json(map(1, 2)), nvl2(1, 'a'), count_if(1L), reflect(true), filter(array(1)), ifnull(null, 1)";
  expect(run(sql, files)).toEqual(printed('Map\tNumber,String\tBigInt\tBoolean\tArray\t1\n'));
});
