import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { lines, printed, until, workspace } from '../cli/harness';

const numbers = `n\n${lines(30_000, String)}`;
const SUM = String((30_000 * 30_001) / 2);

describe('a pipe is a table', () => {
  test.each([
    `cat a.csv | hivelet "select sum(n) as s from '/dev/stdin'"`,
    `hivelet "select sum(n) as s from '/dev/stdin'" < a.csv`,
    'hivelet -t t=<(cat a.csv) "select sum(n) as s from t"',
    'hivelet -t t=<(gzip < a.csv) "select sum(n) as s from t"',
    'gzip < a.csv | hivelet "select sum(n) as s from stdin"',
    'iconv -t utf-16le a.csv | gzip | hivelet --encoding utf-16le "select sum(n) as s from stdin"',
    `mkfifo p; (sleep 1; cat a.csv > p) & hivelet "select sum(n) as s from 'p'"`,
  ])('%s', (line) => {
    const { shell, litter } = workspace({ 'a.csv': numbers });
    expect(shell(line)).toEqual(printed(`s\n${SUM}\n`));
    expect(litter()).toEqual([]);
  });

  test('/dev/stdin is read even where standard input is a socket', () => {
    expect(workspace().pipe('n\n7\n', "select n from '/dev/stdin'")).toEqual(printed('n\n7\n'));
  });

  test.each([
    'hivelet -t a=<(cat a.csv) "select count(*) as c from a x join a y on x.n = y.n"',
    'cat a.csv | hivelet -t a=/dev/stdin "select count(*) as c from a join stdin on a.n = stdin.n"',
    `mkfifo p; cat a.csv > p & hivelet -t a=p "select count(*) as c from a join './p' b on a.n = b.n"`,
    'cat a.csv | hivelet -t a=<(cat a.csv) "select count(*) as c from a join stdin on a.n = stdin.n"',
    // One writer fills them in the opposite order, and then in step. Each holds more than a pipe's buffer.
    `mkfifo p q; (cat a.csv > q; cat a.csv > p) & hivelet "select count(*) as c from 'p' join 'q' on p.n = q.n"`,
    `mkfifo p q; tee p > q < a.csv & hivelet "select count(*) as c from 'p' join 'q' on p.n = q.n"`,
  ])('twice, or beside another: %s', (line) => {
    expect(workspace({ 'a.csv': numbers }).shell(line)).toEqual(printed('c\n30000\n'));
  });

  test('each of two pipes is widened by its own late value', () => {
    const line = `hivelet -t a=<(cat a.csv; echo x) -t b=<(cat a.csv; echo 0.5) \
      "select max(a.n) as a, min(b.n) as b from (select max(n) as n from a) a, b"`;
    expect(workspace({ 'a.csv': numbers }).shell(line).stdout).toBe('a,b\nx,0.5\n');
  });

  test('a LIMIT ends an endless one, compressed or not', () => {
    const { shell } = workspace();
    expect(shell('hivelet -t t=<(echo n; yes 5) "select n from t limit 1"').stdout).toBe('n\n5\n');
    expect(shell('(echo n; yes 5) | gzip | hivelet "select n from stdin limit 1"').stdout).toBe('n\n5\n');
  });

  test('one that a fetch task has used up is not read as empty', () => {
    const result = workspace().shell(`hivelet -t t=<(printf 'n\\n1\\n') "select n from t; select count(*) from t"`);
    expect(result).toMatchObject({ stdout: 'n\n1\n', stderr: expect.stringContaining('used up the pipe'), status: 1 });
  });

  test('waiting for a writer can be interrupted', async () => {
    const here = workspace();
    here.shell('mkfifo p');
    const child = here.start("select 'ready'; select * from 'p'");
    await until(child.stdout, 'ready');
    child.kill('SIGINT');
    expect(await new Promise((done) => child.on('exit', (code, signal) => done(signal ?? code)))).toBeOneOf([
      130,
      'SIGINT',
    ]);
  });
});

test('a file that holds its own schema comes through a pipe', () => {
  const { run, shell, litter } = workspace({ 'a.csv': numbers });
  run("insert overwrite directory 'out' stored as parquet select n from 'a.csv'");
  const sql = 'select sum(n) as s, max(input__file__name) as f from stdin; select * from stdin limit 1';
  for (const source of ['cat out/*', 'cat out/* | gzip']) {
    expect(shell(`${source} | hivelet --format hive '${sql}'`)).toEqual(printed(`${SUM}\tstdin\n1\n`));
  }
  expect(shell('hivelet --format hive -t t=<(cat out/*) "select count(*) from t"')).toEqual(printed('30000\n'));
  expect(shell('head -c 500 out/* | hivelet "select * from stdin"').stderr).toMatch(
    /stdin is not a whole Parquet file/,
  );
  expect(litter()).toEqual([]);
});

describe('damage is blamed on gzip', () => {
  /** With no compression, a changed byte unpacks to changed text, and only the checksum at the end can tell. */
  function damaged(text, from, to) {
    const bytes = gzipSync(text, { level: 0 });
    bytes.write(to, bytes.indexOf(from));
    return bytes;
  }
  const csv = `a,b\n${lines(300_000, (n) => `${n},x`)}`;
  const json = lines(300_000, (n) => `{"a":${n}}`);
  const declared = "create external table t (a int) stored as jsonfile location 'd'; select sum(a) from t";

  test.each([
    ['in the sample', damaged(csv, '\n500,', '\n5,0,'), `hivelet "select count(b) from 'd/f.gz'"`],
    ['in the scan', damaged(csv, '\n50000,', '\n5,000,'), `hivelet "select count(b) from 'd/f.gz'"`],
    ['in a value', damaged(csv, '\n50000,', '\n5x000,'), `hivelet --types a=int "select sum(a) from 'd/f.gz'"`],
    ['in a pipe', damaged(csv, '\n50000,', '\n5,000,'), 'cat d/f.gz | hivelet "select count(b) from stdin"'],
    ['in a fetch task', damaged(csv, '\n50000,', '\n5,000,'), 'cat d/f.gz | hivelet "select b from stdin"'],
    ['in a declared table', damaged(json, '{"a":500}', '{{a":500}'), `hivelet "${declared}"`],
  ])('%s', (_, bytes, line) => {
    const { stderr, status } = workspace({ 'd/f.gz': bytes }).shell(line);
    expect([stderr, status]).toEqual([expect.stringMatching(/(f\.gz|stdin) is not a whole gzip file/), 1]);
  });

  test('but a bad row in a sound file is not', () => {
    const { run } = workspace({ 'f.gz': gzipSync(`${csv}1,2,3\n`) });
    expect(run("select count(b) from 'f.gz'").stderr).toContain('f.gz:300002');
  });
});
