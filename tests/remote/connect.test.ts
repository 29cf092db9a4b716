import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { ENDLESS, numbers, type Server, site } from '../server/harness';

const printed = (stdout) => ({ stdout, stderr: '', status: 0 });
const failed = (status, message) => ({ stdout: '', stderr: expect.stringContaining(message), status });
const here = site(afterAll);
let server: Server;
beforeAll(async () => {
  server = await here.serve(['--hiveconf', 'hivelet.spill.force=true']);
});

test.each(['', ';auth=noSasl', ';transportMode=http'])(
  'rows come page by page with the URL ending in "%s"',
  async (ending) => {
    const sql = `select i from ${numbers(30_000)}`;
    const expected = `i\n${Array.from({ length: 30_000 }, (_, i) => `${i}\n`).join('')}`;
    expect(await here.run('--connect', `${server.url}${ending}`, sql)).toEqual(printed(expected));
  },
);

test.each(['csv', 'hive', 'jsonl', 'table'])('%s output is the same as locally', async (format) => {
  const sql = `select 9223372036854775807L as b, cast('12345678901234567890.10' as decimal(38,2)) as d, 1e7 as e,
    cast(0.1 as float) as f, '' as s, cast(null as int) as n, date '2024-02-29' as day, true as t,
    timestamp '2024-02-29 01:02:03.123456789' as ts, 'a\\;b' as semicolon from (select 1) staged`;
  const local = await here.run('--temp', '--format', format, sql);
  expect(await here.run('--connect', server.url, '--format', format, sql)).toEqual(printed(local.stdout));
});

test('scripts, variables, settings and the database work as locally', async () => {
  here.write(
    'inner.hql',
    "create database d; use d; set hivevar:b=2; set hive.cli.print.header=true;\nselect ${a} + ${b} + ${c} as n, '${env:HOME}' != '' as home",
  );
  here.write('outer.hql', 'source inner.hql;\nset hivevar:b;\n!echo local;\nselect nope');
  expect(await here.run('--connect', `${server.url}#c=4`, '-d', 'a=1', '--format', 'hive', '-f', 'outer.hql')).toEqual({
    stdout: 'n\thome\n7\ttrue\nhivevar:b=2\nlocal\n',
    stderr: expect.stringMatching(/^outer.hql:4.*nope.*SQLSTATE 42000/),
    status: 1,
  });
  expect(await here.run('--connect', `${server.url}d`, 'select current_database() as d')).toEqual(printed('d\nd\n'));
});

test('Ctrl-C cancels the remote statement, even over HTTP, where a session outlives its connection', async () => {
  const { child, ended } = here.start(['--connect', `${server.url};transportMode=http`, ENDLESS]);
  await expect.poll(here.scratch, { timeout: 30_000 }).not.toEqual([]);
  child.kill('SIGINT');
  expect(await ended).toEqual({ stdout: '', stderr: '', status: 130 });
  expect(here.scratch()).toEqual([]);
});

test.each([
  [['-t', 'a=a.csv', 'select 1'], 2, '-t/--table'],
  [['--plugin', 'p.js', 'select 1'], 2, '--plugin'],
  [['--no-header', 'select 1'], 2, '--no-header'],
  [['select * from stdin'], 1, 'stdin is on this machine'],
])('%j is refused by name', async (args, status, message) => {
  expect(await here.run('--connect', server.url, ...args)).toEqual(failed(status, message));
});

test.each([
  [';password=hunter2', 'holds a password'],
  [';serviceDiscoveryMode=zooKeeper', 'serviceDiscoveryMode'],
  [';ssl=yes', 'ssl=yes'],
])('a URL with %s is refused', async (ending, message) => {
  const result = await here.run('--connect', `${server.url}${ending}`, 'select 1');
  expect(result).toEqual(failed(2, message));
  expect(result.stderr).not.toContain('hunter2');
});

describe.each(['binary', 'http'])('with TLS and a password over %s', (mode) => {
  const secure = site(afterAll);
  let untrusting: string;
  let args: string[];
  beforeAll(async () => {
    secure.addUser('ann', 'sesame');
    const { url } = await secure.serve(['--passwords', 'users', ...secure.makeCertificate()]);
    untrusting = `${url};ssl=true;transportMode=${mode}`;
    args = ['--connect', `${untrusting};sslTrustStore=cert.pem`, '--user', 'ann', 'select current_user() as u'];
  });

  test('the password comes from a file or the environment', async () => {
    secure.write('password', 'sesame\n');
    expect(await secure.run(...args, '--password-file', 'password')).toEqual(printed('u\nann\n'));
    expect(await secure.start(args, { HIVELET_PASSWORD: 'sesame' }).ended).toEqual(printed('u\nann\n'));
    expect(await secure.start(args, { HIVELET_PASSWORD: 'wrong' }).ended).toEqual(failed(1, 'password is wrong'));
  });

  test('a terminal is asked for it, and does not show it', async () => {
    const line = [secure.executable, '--format', 'csv', ...args].map((word) => `'${word}'`).join(' ');
    const { child, output, ended } = secure.launch('script', ['--quiet', '--return', '--command', line, '/dev/null']);
    await expect.poll(() => output.stdout, { timeout: 30_000 }).toContain('Password for ann');
    child.stdin.write('sesame\r');
    const { stdout } = await ended;
    expect(stdout).toContain('u\r\nann');
    expect(stdout).not.toContain('sesame');
  });

  test('a certificate that is not trusted is refused', async () => {
    expect(await secure.run('--connect', untrusting, 'select 1')).toEqual(failed(1, 'self-signed certificate'));
  });
});
