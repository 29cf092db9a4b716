import { describe, expect, test } from 'vitest';
import { lines, printed, workspace } from './harness';

describe('a failed statement', () => {
  test('shows file, line, column, caret and hint, and stops the script', () => {
    const { run } = workspace({ 'a.hql': 'select 1 as n;\nselect 2,\n\tnmae from (select 1 as name) t;\nselect 3;' });
    const { stdout, stderr, status } = run('-f', 'a.hql');
    expect([stdout, status]).toEqual(['n\n1\n', 1]);
    expect(stderr.split('\n')).toEqual([
      'a.hql:3:2: error: no column named nmae',
      ' 3 |   nmae from (select 1 as name) t;',
      '   |   ^^^^',
      'hint: did you mean name?',
      '',
    ]);
  });

  test('is placed in the sourced file', () => {
    const { run } = workspace({ 'b.hql': '\n\nselect from;' });
    expect(run('source b.hql').stderr).toMatch(/^b\.hql:3:8: error: /);
  });

  test('is placed in the text as it was written, before variables were filled in', () => {
    const { run } = workspace();
    expect(run('-d', 'a=1,\n2,\n3', 'select ${a}, nope').stderr).toMatch(/^<sql>:1:14: .*\n.*\n {3}\| {14}\^{4}\n/);
    expect(run('-d', 'a=1 + nope', 'select ${a}, 2').stderr).toMatch(/^<sql>:1:8: .*\n.*\n {3}\| {8}\^{4}\n/);
  });

  test('has its caret under the word, after wide characters too', () => {
    const [, , caret] = workspace().run("select '東京', nope").stderr.split('\n');
    expect(caret).toBe(`   | ${' '.repeat(15)}^^^^`);
  });

  test('shows only part of a long line, and no control character', () => {
    const { stderr } = workspace().run(`select ${'1 + '.repeat(100)}'\x1b[2J', nope`);
    expect(stderr).toContain("'\\u001b[2J', nope");
    expect(stderr.length).toBeLessThan(300);
  });

  test.each([
    [["select * from 'gone.csv'"], /^<sql>:1:15: error: .*gone\.csv/],
    [['-f', 'gone.hql'], /^error: cannot read gone\.hql: no such file/],
    [['-f', 'self.hql'], /source each other more than 64 deep/],
    [['--database', 'gone', 'select 1'], /no database named gone/],
    [['--plugin', 'gone.js', 'select 1'], /gone\.js/],
    [["select count(b) from 'broken.csv'"], /^broken\.csv:3: error: /],
  ])('%j', (args, message) => {
    const result = workspace({ 'self.hql': 'source self.hql;', 'broken.csv': 'a,b\n1,2\n3,4,5\n6,7\n' }).run(...args);
    expect(result).toMatchObject({ stdout: '', stderr: expect.stringMatching(message), status: 1 });
    expect(result.stderr).not.toMatch(/internal error|\n\s+at /);
  });
});

describe('wrong usage', () => {
  test.each([
    [['--formt', 'csv', 'select 1'], 'did you mean --format?'],
    [['--format', 'xml', 'select 1'], 'table, csv'],
    [['select', '1'], 'put the SQL in quotes'],
    [['daily.hql'], '-f daily.hql'],
    [['-e', 'select 1', '-f', 'a.hql'], 'cannot be used with'],
    [['-e', 'select 1', '-e', 'select 2'], 'only once'],
    [['-e', 'select 1', 'select 2'], 'both'],
    [['--temp', '--warehouse', 'w', 'select 1'], 'cannot be used with'],
    [['--memory', 'lots', 'select 1'], '512m'],
    [['--memory', '512', 'select 1'], 'at least'],
    [['--threads', '0', 'select 1'], 'from 1'],
    [['-t', 'a.csv', 'select 1'], 'a name, then ='],
    [['--types', 'a=number', 'select 1'], 'number'],
    [['--encoding', 'klingon', 'select 1'], 'no encoding named'],
    [['--format', 'json', '--out-delimiter', ';', 'select 1'], 'not for json'],
    [['--format', 'csv', 'explain', 'select 1'], 'after its name'],
    [['check'], 'path'],
  ])('%j', (args, message) => {
    expect(workspace().run(...args)).toMatchObject({ stdout: '', stderr: expect.stringContaining(message), status: 2 });
  });

  test.each([[[]], [['explain']], [['check']], [['test']]])('%j has help with examples', (command) => {
    const stdout = expect.stringMatching(/Examples:\n {2}hivelet /);
    expect(workspace().run(...command, '--help')).toMatchObject({ stdout, status: 0 });
  });
});

describe('limits', () => {
  const MiB = 2 ** 20;
  const list = (count, item, separator) => Array.from({ length: count }, (_, i) => item(i)).join(separator);
  const script = (sql) => workspace().pipe(sql, '--format', 'hive');
  const refused = (limit) => ({ stdout: '', stderr: expect.stringMatching(limit), status: 1 });

  test('a statement of 16 MiB', () => {
    const ofLength = (length) => `select length('${'x'.repeat(length - 17)}')`;
    expect(script(ofLength(16 * MiB))).toEqual(printed(`${16 * MiB - 17}\n`));
    expect(script(ofLength(16 * MiB + 1))).toEqual(refused(/16 MiB/));
  });

  test('variables cannot blow a statement up past it', () => {
    const doubling = list(30, (i) => `set hivevar:v${i}=\${v${i + 1}}\${v${i + 1}};`, '\n');
    expect(script(`${doubling} set hivevar:v30=x; select '\${v0}'`)).toEqual(refused(/16 MiB/));
  });

  test('nesting 200 deep', () => {
    const nested = (depth) => `select ${'('.repeat(depth)}1${')'.repeat(depth)}`;
    expect(script(nested(199))).toEqual(printed('1\n'));
    expect(script(nested(201))).toEqual(refused(/200/));
  });

  test('20,000 columns', () => {
    const { pipe } = workspace();
    const wide = (count) => `${list(count, (i) => `c${i}`, ',')}\n${list(count, String, ',')}\n`;
    expect(pipe(wide(20_000), 'select * from stdin')).toEqual(printed(wide(20_000)));
    expect(pipe(wide(20_001), 'select * from stdin')).toEqual(refused(/20,?000/));
    expect(pipe(wide(300_000), 'select * from stdin')).toEqual(refused(/far more columns .* 20,?000/));
  });

  test.each([
    ["'a.csv'", 'id,s\n1,a\n'],
    ['stdin', 'id,s\n1,a\n'],
    ["'a.csv'", ''],
  ])('a row of an eighth of the budget, from %s, after %j', (source, before) => {
    const { shell, write } = workspace();
    const count = (bytes) => {
      write('a.csv', `${before}2,${'x'.repeat(bytes)}\n`);
      return shell(`hivelet --memory 128m --no-header "select count(*) > 0 as n from ${source}" < a.csv`);
    };
    expect(count(15 * MiB)).toEqual(printed('n\ntrue\n'));
    expect(count(50 * MiB)).toEqual(refused(/16 MiB .*--memory/));
  });

  test.each(["'a.csv'", 'stdin'])('a row of 64 MiB, from %s', (source) => {
    const { shell, write } = workspace();
    const longest = (bytes) => {
      write('a.csv', `id,s\n1,a\n2,${'x'.repeat(bytes)}\n`);
      return shell(`hivelet "select max(length(s)) as n from ${source}" < a.csv`);
    };
    expect(longest(63 * MiB)).toEqual(printed(`n\n${63 * MiB}\n`));
    expect(longest(65 * MiB)).toEqual(refused(/64 MiB/));
  });

  test.each([
    ['10,000 ORs', `where ${list(10_000, (i) => `n = ${2 * i}`, ' or ')}`, 50],
    ['100,000 IN values', `where n in (${list(100_000, (i) => 2 * i, ',')})`, 50],
    ['1,000 UNION ALLs', `join (${list(1000, (i) => `select ${2 * i} as m`, ' union all ')}) u on n = m`, 50],
  ])('%s', (_, tail, count) => {
    const { pipe } = workspace({ 'a.csv': `n\n${lines(100, String)}` });
    expect(pipe(`select count(*) as c from 'a.csv' t ${tail}`)).toEqual(printed(`c\n${count}\n`));
  });
});
