import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { DO_AS, isRoot, osUser, type Server, site } from '../server/harness';
import { beeline, freePort } from './java';

const REALM = 'HIVELET.TEST';
/** An account that every Debian has, as it has `nobody`. */
const OWNER = 'daemon';
const here = site(afterAll);
const kerberos = {
  KRB5_CONFIG: here.path('krb5.conf'),
  KRB5_KDC_PROFILE: here.path('krb5.conf'),
  KRB5RCACHEDIR: here.path(),
  PATH: `${process.env.PATH}:/usr/sbin`,
};
const ticketOf = (user) => ({ ...kerberos, KRB5CCNAME: here.path(`${user}.ticket`) });
let server: Server;

async function startKdc(users) {
  const address = `127.0.0.1:${await freePort()}`;
  here.write(
    'krb5.conf',
    `[libdefaults]
      default_realm = ${REALM}
      dns_lookup_kdc = false
      dns_lookup_realm = false
      dns_canonicalize_hostname = false
      qualify_shortname = ""
      udp_preference_limit = 1
    [realms]
      ${REALM} = {
        kdc = ${address}
        kdc_listen = ${address}
        kdc_tcp_listen = ${address}
        database_name = ${here.path('principals')}
        key_stash_file = ${here.path('stash')}
      }
    `.replace(/^ +/gm, ''),
  );
  const tool = (command, args, env = kerberos, input = '') =>
    execFileSync(command, args, { cwd: here.path(), env, input, stdio: 'pipe' });
  tool('kdb5_util', ['create', '-s', '-P', 'master']);
  tool('kadmin.local', ['addprinc', '-randkey', 'hive/localhost']);
  tool('kadmin.local', ['ktadd', '-k', 'hive.keytab', 'hive/localhost']);
  for (const user of users) tool('kadmin.local', ['addprinc', '-pw', 'pw', user]);
  const { output } = here.launch('krb5kdc', ['-n'], kerberos);
  await vi.waitFor(() => expect(output.stderr).toContain('starting'), 60_000);
  for (const user of users) tool('kinit', [user], ticketOf(user), 'pw\n');
}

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
