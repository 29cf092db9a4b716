import { HiveletError } from '../../errors';
import { startServer } from '../../server';
import { PasswordFile } from '../../server/passwords';
import { beforeLeaving } from '../leaving';
import { tell } from '../output';
import { askPassword, firstLine } from '../password';
import type { ServeFlags } from '../server-options';
import { hostOptions, pipedScript, sessionOptionsOf } from '../setup';

const DO_AS = 'hive.server2.enable.doAs';

export async function serve(flags: ServeFlags): Promise<never> {
  const { allow = [], allowPath: paths = [] } = flags;
  const { url, close } = await startServer({
    ...flags,
    doAs: impersonates(flags),
    maxMessageBytes: flags.maxFrame,
    maxUnreadBytes: flags.maxUnread,
    host: hostOptions(flags),
    session: sessionOptionsOf(flags),
    restrictions: {
      paths,
      programs: allow.includes('programs'),
      environment: allow.includes('env'),
      tuning: allow.includes('tuning'),
    },
    maxSessions: flags.maxConnections,
    maxStatements: flags.maxStatements,
    idleSessionMs: flags.idleSession * 1000,
    idleStatementMs: flags.idleStatement * 1000,
  });
  beforeLeaving(close);
  tell(`listening on ${url}\n`);
  // Only a signal ends a server.
  return new Promise(() => undefined);
}

/** A slip in this setting must not leave impersonation off. */
function impersonates({ hiveconf = [] }: ServeFlags): boolean {
  const [, value = 'false'] = hiveconf.findLast(([key]) => key.toLowerCase() === DO_AS.toLowerCase()) ?? [];
  if (!/^(true|false)$/i.test(value)) throw new HiveletError('usage', `${DO_AS} must be true or false, not '${value}'`);
  return value.toLowerCase() === 'true';
}

export async function addUser(name: string, flags: { readonly passwords: string }): Promise<void> {
  const password = process.stdin.isTTY ? await askTwice(name) : firstLine((await pipedScript()).text);
  await new PasswordFile(flags.passwords).set(name, password);
}

async function askTwice(name: string): Promise<string> {
  const password = await askPassword(`New password for ${name}: `);
  if (password !== (await askPassword('Again: '))) throw new HiveletError('usage', 'the two passwords differ');
  return password;
}
