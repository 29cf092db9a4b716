import { resolve } from 'node:path';
import type { RepositoryOptions } from '../check/repository';
import type { CheckSettings } from '../check/settings-file';
import { Host } from '../session/host';
import { localFileSystem } from '../storage';
import { openStdin } from '../storage/pipes';
import { reportNotice } from './messages';
import type { SessionFlags } from './options';
import { hostOptions, sessionOptionsOf } from './setup';

/** How `check` and `lineage` read a repository. The command line comes after the settings file, and so wins. */
export async function repositoryOptionsOf(
  settings: CheckSettings,
  flags: SessionFlags,
): Promise<Pick<RepositoryOptions, 'host' | 'session' | 'init' | 'onNotice'>> {
  const pairs = (values = {}): [string, string][] => Object.entries(values).map(([name, value]) => [name, `${value}`]);
  const [host, session] = [hostOptions(flags), sessionOptionsOf(flags)];
  // Most repositories have no warehouse, and looking in it for each of their tables would take a tenth of the time.
  const warehouse = host.warehouse && localFileSystem.stat(resolve(host.warehouse)) ? host.warehouse : undefined;
  return {
    host: await Host.open({ ...host, warehouse, dry: 'catalog' }),
    session: {
      ...session,
      read: { ...session.read, rejects: undefined },
      variables: [...pairs(settings.variables), ...(session.variables ?? [])],
      settings: [...pairs(settings.hiveconf), ...(session.settings ?? [])],
      stdin: () => openStdin(),
    },
    init: flags.init,
    onNotice: reportNotice,
  };
}
