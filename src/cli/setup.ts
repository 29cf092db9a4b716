import { resolve } from 'node:path';
import { HiveletError } from '../errors';
import { clusterSettings } from '../session/cluster';
import { Host, type HostOptions } from '../session/host';
import { readScript, type Script, scriptOf } from '../session/script';
import { Session, type SessionOptions } from '../session/session';
import { localFileSystem } from '../storage';
import { openStdin } from '../storage/pipes';
import { lineageLog } from './lineage/log';
import type { OutputFlags, ScriptFlags, SessionFlags } from './options';

export function hostOptions(flags: SessionFlags): HostOptions {
  return {
    warehouse: flags.temp ? undefined : (flags.warehouse ?? 'warehouse'),
    memory: flags.memory,
    threads: flags.threads,
    spillDirectory: flags.spillDir,
    plugins: flags.plugin,
    metastoreSettings: clusterSettings(flags, flags.hiveconf ?? []).metastore,
    hooks: flags.lineage === undefined ? [] : [lineageLog(flags.lineage)],
  };
}

export function sessionOptionsOf(flags: SessionFlags): SessionOptions {
  const { delimiter, header, skipRows, types, dateFormat, encoding, strict, quote, comment, rejects } = flags;
  const csv = { delimiter, quote, escape: flags.escape, comment, rejects, nullText: flags.null };
  return {
    database: flags.database,
    memory: flags.memory,
    mounts: new Map(flags.mount?.map(([uri, folder]) => [uri, resolve(folder)])),
    settings: clusterSettings(flags, flags.hiveconf ?? []).session,
    variables: [...(flags.define ?? []), ...(flags.hivevar ?? [])],
    tables: flags.table,
    directories: flags.dir,
    read: { ...csv, header, skipRows, types, dateFormat, encoding, strict },
  };
}

interface Purpose extends Pick<HostOptions, 'dry'> {
  /** Standard input is free to be a table: the statements come from elsewhere. */
  readonly readsRows: boolean;
}

interface ScriptFiles {
  readonly init?: readonly string[];
  readonly file?: string | readonly string[];
}

/** The connection lasts as long as the process. */
export async function connect(
  flags: SessionFlags & ScriptFiles & Pick<OutputFlags, 'output'>,
  { dry, readsRows }: Purpose,
): Promise<Session> {
  protectScripts(flags);
  const host = await Host.open({ ...hostOptions(flags), dry });
  const session = new Session(host, { ...sessionOptionsOf(flags), stdin: readsRows ? () => openStdin() : undefined });
  for (const file of [flags.output, flags.rejects]) {
    if (file !== undefined && file !== '-') session.catalog.refuseProduction(resolve(file));
  }
  return session;
}

/** The session keeps `--rejects` from replacing a table's file, but it is not told which files hold its code. */
function protectScripts({ rejects, file, init = [], plugin = [] }: SessionFlags & ScriptFiles): void {
  const identityOf = (path: string): string | undefined => localFileSystem.stat(resolve(path))?.identity;
  const target = rejects === undefined ? undefined : identityOf(rejects);
  if (target === undefined || ![file ?? [], init, plugin].flat().map(identityOf).includes(target)) return;
  throw new HiveletError('usage', `--rejects names ${rejects}, which is also an input`, { hint: 'name a new file' });
}

export function scriptFile(name: string): Script {
  return readScript(name, resolve(name));
}

/** The statements that the command line holds or names. */
export function givenScript(sql: string | undefined, { execute, file }: ScriptFlags): Script | undefined {
  if (sql !== undefined && (execute ?? file) !== undefined) {
    throw new HiveletError('usage', `there are statements both in ${file === undefined ? '-e' : '-f'} and in '${sql}'`);
  }
  if (sql !== undefined && /^\S+\.(hql|sql|q)$/i.test(sql)) {
    throw new HiveletError('usage', `${sql} is not a statement`, { hint: `to run a script: -f ${sql}` });
  }
  if (file !== undefined) return file === '-' ? undefined : scriptFile(file);
  const text = sql ?? execute;
  return text === undefined ? undefined : { name: '<sql>', text };
}

export async function pipedScript(): Promise<Script> {
  const chunks: Uint8Array[] = [];
  for await (const chunk of openStdin()) chunks.push(chunk);
  return scriptOf('<stdin>', Buffer.concat(chunks));
}
