import type { Option } from 'commander';
import { HiveletError } from '../errors';
import { RemoteConnection } from '../remote/connection';
import { LoginRefused } from '../remote/transport';
import { parseUrl } from '../remote/url';
import type { Connection } from '../session/connection';
import { processUser } from '../session/host';
import { beforeLeaving } from './leaving';
import type { RemoteFlags, SessionFlags } from './options';
import { askPassword, firstLine } from './password';
import { scriptFile } from './setup';

type Flags = SessionFlags & RemoteFlags;

const LOCAL_GROUPS = ['Files as tables:', 'Storage and resources:'];
const LOCAL_OPTIONS = ['--plugin', '--lineage'];

/** The connection is closed as the process ends, which cancels a statement that still runs. */
export async function connectRemotely(flags: Flags, options: readonly Option[]): Promise<Connection> {
  if (flags.connect === undefined) throw new HiveletError('usage', '--user and --password-file are for --connect');
  for (const option of options) refuseIfLocal(option, flags);
  const url = parseUrl(flags.connect);
  const endpoint = {
    ...url,
    database: flags.database ?? url.database,
    settings: [...url.settings, ...(flags.hiveconf ?? [])],
    variables: [...url.variables, ...(flags.define ?? []), ...(flags.hivevar ?? [])],
  };
  const user = flags.user ?? url.user ?? processUser();
  const { passwordFile } = flags;
  const password = passwordFile === undefined ? process.env.HIVELET_PASSWORD : firstLine(scriptFile(passwordFile).text);
  // A server that checks no passwords still wants one. Its refusal is the only sign that it does check them.
  const connection = await RemoteConnection.open(endpoint, { user, password: password ?? 'anonymous' }).catch(
    async (error) => {
      const mayAsk = password === undefined && url.principal === undefined && process.stdin.isTTY;
      if (!(error instanceof LoginRefused && mayAsk)) throw error;
      return RemoteConnection.open(endpoint, { user, password: await askPassword(`Password for ${user}: `) });
    },
  );
  beforeLeaving(() => connection.close());
  return connection;
}

function refuseIfLocal(option: Option, flags: Flags): void {
  const { helpGroupHeading = '', long = '', negate } = option;
  const value = flags[option.attributeName() as keyof Flags];
  const given = negate ? value === false : value !== undefined;
  if (given && (LOCAL_GROUPS.includes(helpGroupHeading) || LOCAL_OPTIONS.includes(long))) {
    const name = [option.short, long].filter(Boolean).join('/');
    throw new HiveletError('usage', `${name} works only on this machine, not with --connect`);
  }
}
