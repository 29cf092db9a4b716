import { DOMParser } from '@xmldom/xmldom';
import { describe, expect, test } from 'vitest';
import { lines, printed, until, workspace } from './harness';

describe('explain', () => {
  const files = { 'a.csv': `id\n${lines(200, String)}` };
  const query = "select * from 'a.csv' where id > 100 limit 10";
  const kinds = (plan) => plan.operators.map(({ id }) => id.replace(/_\d+$/, ''));
  const planOf = (...args) => JSON.parse(workspace(files).run('explain', '--format', 'json', ...args).stdout);

  test('as JSON', () => {
    const plan = planOf(query);
    expect([plan.mode, kinds(plan)]).toEqual(['fetch', ['TS', 'FIL', 'SEL', 'LIM', 'FS']]);
    expect(planOf('--analyze', query).operators.at(-1)).toMatchObject({ rows: 10, spilledBytes: 0 });
  });

  test.each([
    ['none', "select * from 'a.csv'", 'staged'],
    ['minimal', "select * from 'a.csv' limit 1", 'fetch'],
    ['minimal', query, 'staged'],
    ['more', "select id + 1 from 'a.csv' where id > 1", 'fetch'],
    ['more', "select distinct id from 'a.csv'", 'staged'],
  ])('under %s, %s is %s', (conversion, sql, mode) => {
    expect(planOf('--hiveconf', `hive.fetch.task.conversion=${conversion}`, sql).mode).toBe(mode);
  });

  test('as a tree, from the command and the statement alike', () => {
    const { run } = workspace(files);
    const tree = run('explain', query);
    expect(tree.stdout).toMatch(/^Fetch task\nFS_4.*\nLIM_3.*\nSEL_2.*\nFIL_1.*\nTS_0.*a\.csv/s);
    expect(run(`explain ${query}`)).toEqual(tree);
  });

  test('follows a script through the tables that it would make, and makes none', () => {
    const { run, files: left } = workspace(files);
    const { stdout } = run('explain', "create table t as select * from 'a.csv'; select max(id) from t");
    expect(stdout.match(/^Staged plan$/gm)).toHaveLength(2);
    expect(left()).toEqual(['a.csv']);
  });

  test('plans by the sizes of real files, where a mount leads to them', () => {
    const { run } = workspace({ 'data/t/0': '1\n' });
    const sql = "create external table t (n int) location 'hdfs://prod/t'; select * from t";
    expect(run('explain', '--mount', 'hdfs://prod=data', sql).stdout).toContain('1 file');
    expect(run('explain', sql).stdout).toContain('0 files');
  });

  test('the statement EXPLAIN ANALYZE writes nothing, and the option --analyze does', () => {
    const { run } = workspace(files);
    const insert = "insert into t select * from 'a.csv'";
    expect(run(`create table t (id int); explain analyze ${insert}`).stdout).toContain('200 rows');
    expect(run('select count(*) as n from t')).toEqual(printed('n\n0\n'));
    run('explain', '--analyze', insert);
    expect(run('select count(*) as n from t')).toEqual(printed('n\n200\n'));
  });
});

describe('check', () => {
  test('reports every error of every file, against the warehouse and the scripts themselves', () => {
    const { run } = workspace({
      'a.hql': 'create table made as select id from stored;\nselect nope from made;\nselect from;\nsource b.hql;',
      'b.hql': 'insert into made select 1, 2;',
      'c.hql': 'select id from made;\nselect year(array(1));',
    });
    run('create table stored (id int)');
    const { stderr, status } = run('check', 'a.hql', 'gone.hql', 'c.hql');
    const places = stderr.match(/^\S+?:\d+(?=:\d+: error)/gm);
    expect([places, status]).toEqual([['a.hql:2', 'a.hql:3', 'b.hql:1', 'c.hql:2'], 1]);
    expect(stderr).toContain('cannot read gone.hql');
  });

  test('does not report again the absence of a table whose CREATE failed', () => {
    const script = [
      'create external table if not exists `default`.`Raw` (id integr);',
      'create view clean as select id from raw;',
      'insert into raw select * from clean;',
      'select * from other;',
    ];
    const { stderr } = workspace({ 'a.hql': script.join('\n') }).run('check', 'a.hql');
    expect(stderr.match(/^\S+?:\d+(?=:\d+: error)/gm)).toEqual(['a.hql:1', 'a.hql:4']);
  });

  test('changes nothing and runs nothing', () => {
    const script = `drop table t; !touch made; dfs -rm -r keep; create external table e (n int) location 'hdfs://x/e';
      insert overwrite local directory 'out' select * from e; insert into e values (1);`;
    const { run, files } = workspace({ 'a.hql': script, 'keep/0': '' });
    run('create table t as select 1 as n');
    expect(run('check', 'a.hql')).toEqual(printed(''));
    expect(files()).toEqual(['a.hql', 'keep', 'warehouse']);
    expect(run('select * from t')).toEqual(printed('n\n1\n'));
  });
});

describe('test', () => {
  const rows = 'select explode(array(1, 2)) as n';

  test('each file gets a fresh warehouse, and order counts only under ORDER BY', () => {
    const file = `create table t as ${rows};\nselect n from t;\n--> 2\n--> 1\nselect x from t;\n--> error: no column\n`;
    const { run, files, litter } = workspace({
      'a.test.hql': file,
      'sub/b.test.hql': file,
      'sub/c.test.hql': `${rows} order by n;\n--> 2\n--> 1\n`,
    });
    const { stdout, status } = run('test');
    expect(stdout).toMatch(
      /^pass a\.test\.hql\npass sub\/b\.test\.hql\nFAIL sub\/c\.test\.hql\n.*2 passed, 1 failed\n$/s,
    );
    expect([status, files(), litter()]).toEqual([1, ['a.test.hql', 'sub'], []]);
  });

  test.each([
    ['a wrong row', `${rows};\n--> 1\n--> 3\n`, /a\.test\.hql:1.*\n {6}1\n {4}- 3\n {4}\+ 2\n/s],
    ['rows where none are expected', 'select 1;', /\+ 1/],
    ['an error that does not come', 'select 1;\n--> error: boom', /- error: boom\n {4}\+ 1/],
    ['another error', 'select nope;\n--> error: boom', /\+ error: no column named nope/],
    ['an error out of the blue', 'select nope;\nselect 1;', /a\.test\.hql:1:8: error/],
  ])('fails on %s', (_, file, report) => {
    const stdout = expect.stringMatching(report);
    expect(workspace({ 'a.test.hql': file }).run('test')).toMatchObject({ stdout, status: 1 });
  });

  test('--update rewrites only what differs', () => {
    const kept = `-- kept\n${rows};\n--> 2\n--> 1\n`;
    const { run, read } = workspace({ 'a.test.hql': `${kept}select 'a\\nb', null; -- why\n--> old\n\nselect nope;\n` });
    expect(run('test', '--update').status).toBe(0);
    expect(read('a.test.hql')).toBe(
      `${kept}select 'a\\nb', null; -- why\n--> a\\nb | NULL\n\nselect nope;\n--> error: no column named nope\n`,
    );
    expect(run('test').status).toBe(0);
  });

  test('--junit writes XML in which text stays text', () => {
    const { run, read } = workspace({ 'a&b.test.hql': "select '</failure>\\001';", 'c.test.hql': 'set a=1;' });
    run('test', '--junit', 'report.xml');
    const report = new DOMParser().parseFromString(read('report.xml'), 'text/xml');
    const names = [...report.getElementsByTagName('testcase')].map((each) => each.getAttribute('name'));
    expect([names, report.documentElement.getAttribute('failures')]).toEqual([['a&b.test.hql', 'c.test.hql'], '1']);
    expect(report.getElementsByTagName('failure')[0].textContent).toContain('+ </failure>\\u0001');
  });

  test('--now sets the clock', () => {
    const { run } = workspace({ 'a.test.hql': 'select current_date;\n--> 2030-02-03' });
    expect([run('test').status, run('test', '--now', '2030-02-03 04:05:06').status]).toEqual([1, 0]);
  });

  test.each(['textfile', 'parquet', 'orc'])('a CSV fixture fills a table stored as %s', (format) => {
    const file = `create table t (id int, price decimal(5,2)) partitioned by (ds string) stored as ${format};
      insert into t partition (ds) select * from 'rows.csv';\nselect * from t;\n--> 1 | 2.50 | a\n--> 2 | NULL | b`;
    const { run } = workspace({ 't/a.test.hql': file, 't/rows.csv': 'id,price,ds\n1,2.5,a\n2,,b\n' });
    expect(run('test').stdout).toContain('1 passed');
  });

  test('--watch runs again when a sourced script changes', async () => {
    const { start, write } = workspace({ 't/a.test.hql': 'source ../job.hql;\n--> 2', 'job.hql': 'select 1;' });
    const child = start('test', '--watch', 't');
    await until(child.stdout, '1 failed');
    write('job.hql', 'select 2;');
    expect(await until(child.stdout, '0 failed')).toContain('pass t/a.test.hql');
  });

  test('finding no test is a failure', () => {
    expect(workspace().run('test')).toMatchObject({ stderr: expect.stringContaining('no *.test.hql'), status: 1 });
  });
});

test.each([
  [['--force'], 'select nope; select 1', 0],
  [['--force=true'], 'select 1; select nope', 1],
  [[], 'set hive.cli.errors.ignore=true; select nope; select 1; !quit; select 2', 0],
])('with %j, "%s" goes on after its error, and exits as its last statement did', (flags, sql, status) => {
  const result = workspace({}).run('--format', 'hive', ...flags, '-e', sql);
  expect(result).toMatchObject({ status, stdout: '1\n', stderr: expect.stringContaining('no column named nope') });
});
