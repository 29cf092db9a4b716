import { execFileSync } from 'node:child_process';
import { expect, vi } from 'vitest';
import { freePort } from './java';

export const REALM = 'HIVELET.TEST';

/** A Kerberos realm in a site's folder. Once started, it has `hive.keytab` for hive/localhost, and each user's ticket. */
export function realm(here) {
  const kerberos = {
    KRB5_CONFIG: here.path('krb5.conf'),
    KRB5_KDC_PROFILE: here.path('krb5.conf'),
    KRB5RCACHEDIR: here.path(),
    PATH: `${process.env.PATH}:/usr/sbin`,
  };
  const ticketOf = (user) => ({ ...kerberos, KRB5CCNAME: here.path(`${user}.ticket`) });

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

  return { kerberos, ticketOf, startKdc };
}
