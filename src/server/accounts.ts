import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { HiveletError } from '../errors';
import type { Account } from './engine/messages';

/** The account that impersonates a user. It asks `id`, which knows of users in a directory service too. */
export async function findAccount(name: string): Promise<Account> {
  const refuse = (reason: string): never => {
    throw new HiveletError('permission', `statements cannot run as ${name}: ${reason}`);
  };
  const ask = async (flag: string): Promise<string> =>
    (await promisify(execFile)('id', [flag, '--', name])).stdout.trim();
  const [known, uid, gid] = await Promise.all(['-un', '-u', '-g'].map(ask)).catch(() => []);
  // A number would pass for the user who has that id.
  if (known !== name) refuse('the operating system has no such user');
  if (Number(uid) === 0) refuse('they never run as root');
  if (![0, Number(uid)].includes(process.getuid?.() ?? -1)) refuse('the server was not started as root');
  return { name, uid: Number(uid), gid: Number(gid) };
}
