import { once } from 'node:events';
import { resolve } from 'node:path';
import { describe, expect, test } from 'vitest';
import { lines, printed, until, workspace } from './harness';

const orders = 'city,total\nBern,1.50\nRiga,2.00\nBern,3.25\n';
const lateText = `id,code\n${lines(200_000, (i) => `${i},${i % 97}`)}200001,A-17\n`;

describe('where statements come from', () => {
  test('an argument, -e, -f and standard input', () => {
    const { run, pipe } = workspace({ 'a.hql': '\uFEFFselect 1 as n;\r\n' });
    const results = [run('select 1 as n'), run('-e', 'select 1 as n'), run('-f', 'a.hql'), pipe('select 1 as n;')];
    expect(results).toEqual(Array(4).fill(printed('n\n1\n')));
  });

  test('an argument may open with a comment', () => {
    expect(workspace().run('-- why\nselect 1 as n')).toEqual(printed('n\n1\n'));
  });

  test('-i scripts run first, in order, and variables are spelt as in Hive', () => {
    const { run } = workspace({ 'a.hql': 'set hivevar:x=a;', 'b.hql': 'set hivevar:x=${x}b;' });
    const flags = [
      '-i',
      'a.hql',
      '-i',
      'b.hql',
      '-d',
      'p=1',
      '-hivevar',
      'q=2=3',
      '-hiveconf',
      'r=4',
      '--format',
      'hive',
    ];
    expect(run(...flags, "select '${x}', ${p}, '${q}', ${hiveconf:r}")).toEqual(printed('ab\t1\t2=3\t4\n'));
  });

  test('a sourced script finds its neighbours, and QUIT in it ends everything', () => {
    const { run } = workspace({ 'etl/a.hql': 'source b.hql; select 2;', 'etl/b.hql': 'select 1; quit;' });
    expect(run('--format', 'hive', 'source etl/a.hql; select 3')).toEqual(printed('1\n'));
  });

  test('a variable that is not set is pointed out', () => {
    expect(workspace().run("select '${day}' as d").stderr).toBe('note: ${day} is not set, and stays as written\n');
  });
});

describe('tables', () => {
  const sums = (table) => `select city, sum(total) as total from ${table} group by city order by city`;

  test('a pipe, a path, -t and --dir', () => {
    const { run, pipe, shell } = workspace({ 'data/orders.csv': orders });
    expect([
      pipe(orders, sums('stdin')),
      shell(`hivelet "${sums('stdin')}" < data/orders.csv`),
      run(sums("'data/orders.csv'")),
      run('-t', 'O=data/orders.csv', sums('o')),
      run('--dir', 'data', sums('orders')),
    ]).toEqual(Array(5).fill(printed('city,total\nBern,4.75\nRiga,2.00\n')));
  });

  test('a stem that two files share is refused only when it is used', () => {
    const { run } = workspace({ 'd/a.csv': orders, 'd/a.tsv': orders, 'd/b.csv': orders });
    expect(run('--dir', 'd', 'select count(*) as n from b')).toEqual(printed('n\n3\n'));
    expect(run('--dir', 'd', 'select * from a').stderr).toContain('a could be d/a.csv or d/a.tsv');
  });

  test('the options for reading reach the reader', () => {
    const flags = ['--delimiter', '\\001', '--no-header', '--skip-rows', '1', '--null', 'NA'];
    const types = ['--types', '_c0=decimal(5,2),_c1:string', '--format', 'jsonl'];
    const result = workspace().pipe('title\n1\u00012\u0001NA\n', ...flags, ...types, 'select * from stdin');
    expect(result.stdout).toBe('{"_c0":1.00,"_c1":"2","_c2":null}\n');
  });

  test('a pipe that a fetch task has used up is not read as empty', () => {
    const result = workspace().pipe(orders, 'select city from stdin limit 1; select count(*) from stdin');
    expect(result).toMatchObject({ stdout: 'city\nBern\n', stderr: expect.stringContaining('used up'), status: 1 });
  });

  test('the warehouse is made on the first write, and lasts', () => {
    const { run, files } = workspace();
    run('show tables');
    expect(files()).toEqual([]);
    run('create database d; create table d.t as select 7 as n');
    expect(run('--database', 'd', 'select n from t')).toEqual(printed('n\n7\n'));
    expect(files()).toEqual(['warehouse']);
  });

  test('--temp leaves nothing, even after an error', () => {
    const { run, files, litter } = workspace();
    expect(run('--temp', 'create table t as select 1 as n; select nope from t').status).toBe(1);
    expect([files(), litter()]).toEqual([[], []]);
  });

  test('--mount stands for a cluster', () => {
    const { run } = workspace({ 'data/x/orders.csv': orders });
    const sql = "select count(*) as n from 'hdfs://prod/x/orders.csv'";
    expect(run('--mount', 'hdfs://prod=data', sql)).toEqual(printed('n\n3\n'));
    expect(run(sql).stderr).toContain('--mount');
  });
});

describe('output', () => {
  const sql = "select 1 as n, '' as e, cast(null as int) as z";

  test.each([
    [[], 'n,e,z\n1,"",\n'],
    [['--no-out-header', '--out-delimiter', ';'], '1;"";\n'],
    [['--format', 'hive'], '1\t\tNULL\n'],
    [['--format', 'hive', '--hiveconf', 'hive.cli.print.header=true'], 'n\te\tz\n1\t\tNULL\n'],
    [['--format', 'jsonl'], '{"n":1,"e":"","z":null}\n'],
  ])('%j', (flags, stdout) => {
    expect(workspace().run(...flags, sql)).toEqual(printed(stdout));
  });

  test('json is one document', () => {
    expect(JSON.parse(workspace().run('--format', 'json', sql).stdout)).toEqual([{ n: 1, e: '', z: null }]);
  });

  test("Hive's header names the table of a column that came from a star or was written with it", () => {
    const script = 'set hive.cli.print.header=true; select *, n as m, t.n from (select 1 as n) t';
    expect(workspace().run('--format', 'hive', script)).toEqual(printed('t.n\tm\tt.n\n1\t1\t1\n'));
  });

  test('a reader that leaves early is no failure', () => {
    const { shell } = workspace({ 'a.csv': lateText });
    const result = shell(`set -o pipefail; hivelet "select id from 'a.csv'" | head -2`);
    expect(result).toEqual(printed('id\n1\n'));
  });

  test('a slow reader gets every row', () => {
    const { shell } = workspace({ 'a.csv': lateText });
    expect(shell(`hivelet "select id from 'a.csv'" | (sleep 1; wc -l)`).stdout.trim()).toBe('200002');
  });

  test('a full disk is an error', () => {
    const result = workspace().shell('hivelet "select 1" > /dev/full');
    expect(result).toMatchObject({ stderr: expect.stringContaining('no space left'), status: 1 });
  });
});

describe('fetch tasks and staged plans', () => {
  const staged = ['--hiveconf', 'hive.fetch.task.conversion=none'];

  test.each([[[]], [staged]])('a LIMIT ends an endless pipe %j', (flags) => {
    const line = `(echo n; yes 5) | hivelet ${flags.join(' ')} "select n + 1 as m from stdin limit 2"`;
    expect(workspace().shell(line)).toEqual(printed('m\n6\n6\n'));
  });

  test('a fetch task prints rows while its pipe is still open', async () => {
    const child = workspace().start('select n from stdin where n > 1');
    child.stdin.write('n\n1\n2\n');
    await until(child.stdout, 'n\n2\n');
    child.stdin.end('3\n');
    expect(await until(child.stdout, '\n')).toBe('3\n');
  });

  test('a staged plan that fails has printed nothing, not even its header', () => {
    const { run } = workspace({ 'a.csv': `${lateText}1,2,3\n` });
    expect(run(...staged, "select id from 'a.csv'")).toMatchObject({ stdout: '', status: 1 });
    expect(run("select id from 'a.csv'")).toMatchObject({ stdout: expect.stringMatching(/^id\n1\n/), status: 1 });
  });

  test.each(["'a.csv'", 'stdin'])('a late misfit in %s widens the column, and loses no row', (source) => {
    const { pipe } = workspace({ 'a.csv': lateText });
    const fetched = pipe(lateText, `select * from ${source}`);
    expect(fetched.stdout === lateText).toBe(true);
    expect(fetched.stderr).toMatch(/^note: .*code is read as string.*A-17/);
    const restarted = pipe(lateText, ...staged, `select * from ${source}`);
    expect([restarted.stdout === lateText, restarted.stderr]).toEqual([true, '']);
  });

  test('a misfit also widens in a format that is printed by one thread', () => {
    const rows = JSON.parse(workspace().pipe(lateText, '--format', 'json', 'select code from stdin').stdout);
    expect([rows.length, rows[0], rows.at(-1)]).toEqual([200_001, { code: 1 }, { code: 'A-17' }]);
  });

  test('a table made from a file gets the wider type', () => {
    const script = "create table t as select * from 'a.csv'; select count(code), max(code) from t";
    expect(workspace({ 'a.csv': lateText }).run('--temp', '--format', 'hive', script)).toEqual(
      printed('200001\tA-17\n'),
    );
  });

  test('a type that the user gave is never widened', () => {
    const result = workspace().pipe(lateText, '--types', 'code=int', 'select count(code) from stdin');
    expect(result).toMatchObject({ stdout: '', stderr: expect.stringContaining('A-17'), status: 1 });
  });
});

describe('signals', () => {
  test.each([
    ['SIGINT', 130],
    ['SIGTERM', 143],
  ])('%s ends a long statement with %i, and leaves no files', async (signal, code) => {
    const { start, litter } = workspace({ 'a.csv': `n\n${lines(5000, String)}` });
    const slow = 'select count(*) from t a, t b, t c where a.n + b.n + c.n < 0';
    const child = start('--temp', `create table t as select * from 'a.csv'; select 'ready'; ${slow}`);
    await until(child.stdout, 'ready');
    child.kill(signal);
    expect(await once(child, 'exit')).toEqual([code, null]);
    expect(litter()).toEqual([]);
  });

  test('a signal is heard while nobody reads the output', async () => {
    const plugin =
      "setInterval(() => process.listenerCount('SIGTERM') && console.error('listening'), 50); exports.functions = {};";
    const child = workspace({ 'a.csv': lateText, 'p.cjs': plugin }).start('--plugin', 'p.cjs', "select * from 'a.csv'");
    await Promise.all([once(child.stdout, 'readable'), until(child.stderr, 'listening')]);
    child.kill('SIGTERM');
    expect(await once(child, 'exit')).toEqual([143, null]);
  });
});

describe('the fixtures', () => {
  test('the multi-insert', () => {
    const school = resolve('fixtures/school');
    const { stdout } = workspace().run('--temp', '--dir', school, '-f', `${school}/multi-insert.hql`);
    expect(stdout).toMatch(/^id,scores\n1,3\n2,2\n3,3\n4,1\n5,3\nid,score\n4,\n4,58\n(.*\n){7}3,90\n$/);
  });

  test("the shop's job, and its tests", () => {
    const shop = resolve('fixtures/shop');
    const { run } = workspace();
    const flags = ['--mount', `hdfs://prod/shop=${shop}/data`, '-d', 'day=2024-03-05'];
    const scripts = ['-i', `${shop}/etl/schema.hql`, '-i', `${shop}/etl/daily.hql`];
    expect(run('--temp', ...flags, ...scripts, 'select country, orders, revenue from mart.revenue order by 1')).toEqual(
      printed('country,orders,revenue\nCH,2,349.80\nLV,1,37.50\nPT,1,128.20\n'),
    );
    expect(run('test', shop)).toMatchObject({ stdout: expect.stringContaining('2 passed, 0 failed'), status: 0 });
  });
});

test("Hive's format prints a constant DECIMAL trimmed, but only from a fetch task", () => {
  const { run } = workspace({ 'a.csv': 'price\n2.50\n' });
  const query = "select price, cast(-1.5 as decimal(5,3)), 1 / 4.0 from 'a.csv' where price > 1 limit 1";
  expect(run('--format', 'hive', query)).toEqual(printed('2.50\t-1.5\t0.25\n'));
  expect(run('--format', 'hive', 'select cast(1 as decimal(3,2)), count(*)')).toEqual(printed('1.00\t1\n'));
  expect(run('--no-out-header', 'select cast(1 as decimal(3,2))')).toEqual(printed('1.00\n'));
});
