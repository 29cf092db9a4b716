import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { DO_AS, isRoot, osUser, type Server, site } from '../server/harness';
import { beeline } from './java';
import { REALM, realm } from './kdc';

/** An account that every Debian has, as it has `nobody`. */
const OWNER = 'daemon';
const here = site(afterAll);
const { kerberos, ticketOf, startKdc } = realm(here);
let server: Server;

beforeAll(async () => {
  await startKdc(new Set([osUser, OWNER, 'stranger']));
  // Without this on its classpath, Hadoop does not look for a ticket.
  const property = '<name>hadoop.security.authentication</name><value>kerberos</value>';
  here.write('core-site.xml', `<configuration><property>${property}</property></configuration>`);
  // Both users write to the one catalog.
  process.umask(0);
  server = await here.serve(['--keytab', 'hive.keytab', ...DO_AS], kerberos);
});

const urlFor = (mode) => `${server.url};principal=hive/localhost@${REALM};transportMode=${mode};httpPath=cliservice`;
const viaHivelet = (user, mode, sql) =>
  here.start(['--connect', urlFor(mode), '--no-out-header', sql], ticketOf(user)).ended;
const viaBeeline = (user, mode, sql) =>
  beeline(here, urlFor(mode), ['-e', sql], {
    properties: [`-Djava.security.krb5.conf=${kerberos.KRB5_CONFIG}`],
    env: ticketOf(user),
  });

describe.each([
  ['beeline', 'binary', viaBeeline],
  ['beeline', 'http', viaBeeline],
  ['--connect', 'binary', viaHivelet],
  ['--connect', 'http', viaHivelet],
])('%s over %s', (_, mode, run) => {
  test('logs in with a ticket', async () => {
    const { stdout, stderr } = await run(osUser, mode, 'select current_user()');
    expect(stdout.trim(), `${stderr}\n${server.log()}`).toBe(osUser);
  });

  test('is refused without one', async () => {
    const { stdout, stderr } = await run('ticketless', mode, "select upper('welcome')");
    expect(stderr).toMatch(/Kerberos failed|Could not open client transport/);
    expect(stdout).not.toContain('WELCOME');
  });
});

test.each(['binary', 'http'])(
  'the server refuses a password, and a principal with no account, over %s',
  async (mode) => {
    const withPassword = await here.run('--connect', `${server.url};transportMode=${mode}`, 'select 1');
    expect(withPassword.stderr).toContain('needs a Kerberos ticket');
    expect((await viaHivelet('stranger', mode, 'select 1')).stderr).toContain('no such user');
  },
);

test.runIf(isRoot)("one user cannot read another's private table", async () => {
  const folder = here.path('data/private');
  mkdirSync(folder, { mode: 0o700 });
  execFileSync('chown', [OWNER, folder]);
  const script = `create table pay (s string) location '${folder}/pay'; insert into pay values ('secret'); select * from pay`;
  expect(await viaHivelet(OWNER, 'binary', script)).toEqual({ stdout: 'secret\n', stderr: '', status: 0 });
  const { stdout, stderr } = await viaBeeline(osUser, 'binary', 'select * from pay');
  expect(stderr).toContain('permission denied');
  expect(stdout).not.toContain('secret');
  expect((await viaHivelet(osUser, 'http', 'create table mine as select 1 as x; select * from mine')).stdout).toBe(
    '1\n',
  );
});
