import { basename, dirname } from 'node:path';
import { isHidden } from '../../catalog';
import { didYouMean, HiveletError, refuse } from '../../errors';
import { LIMITS } from '../../errors/limits';
import type { ShellCommand } from '../../parser/ast';
import { appendFile, copyFile, localFileSystem, readRangeAtOnce } from '../../storage';
import { GLOB_CHARACTER } from '../../storage/listing';
import type { EntryDetails } from '../../storage/local';
import { contains, exists, realPath } from '../../storage/paths';
import { isS3Uri } from '../../storage/s3-uri';
import type { Listing, StatementContext } from '../context';
import { DfsEntry } from './dfs-entry';
import { type Of, singleColumn } from './lookup';

interface Call {
  readonly flags: ReadonlySet<string>;
  readonly operands: readonly string[];
  readonly context: StatementContext;
  readonly local?: Command['local'];
}

interface Command {
  readonly flags: readonly string[];
  /** How many paths it needs at least. */
  readonly least: number;
  /** Which paths are on this machine, whatever the default file system is. */
  readonly local?: 'sources' | 'target';
  run(call: Call): Promise<string[]>;
}

const copying: Command = { flags: ['-f', '-p'], least: 2, run: (call) => transfer(call, copy) };
const moving: Command = { flags: [], least: 2, run: (call) => transfer(call, move) };

const COMMANDS = new Map<string, Command>([
  ['-cat', { flags: [], least: 1, run: cat }],
  ['-copyFromLocal', { ...copying, local: 'sources' }],
  ['-copyToLocal', { ...copying, local: 'target' }],
  ['-cp', copying],
  ['-get', { ...copying, local: 'target' }],
  ['-getmerge', { flags: [], least: 2, local: 'target', run: merge }],
  ['-ls', { flags: ['-R', '-d', '-C'], least: 0, run: list }],
  ['-mkdir', { flags: ['-p'], least: 1, run: makeFolders }],
  ['-moveFromLocal', { ...moving, local: 'sources' }],
  ['-mv', moving],
  ['-put', { ...copying, local: 'sources' }],
  ['-rm', { flags: ['-f', '-r', '-R', '-skipTrash'], least: 1, run: remove }],
  ['-rmr', { flags: ['-skipTrash'], least: 1, run: (call) => remove({ ...call, flags: new Set(['-r']) }) }],
  ['-touchz', { flags: [], least: 1, run: touch }],
]);

/** Hadoop's file commands. As in Hive, they act at once and are no part of any commit. */
export async function dfs(
  { args: [name = '', ...args], span }: Of<ShellCommand, 'dfs'>,
  context: StatementContext,
): Promise<Listing> {
  const command = COMMANDS.get(name);
  if (!command) {
    const hint = didYouMean(name, COMMANDS.keys()) ?? `there are ${[...COMMANDS.keys()].join(', ')}`;
    throw new HiveletError('unsupported', `dfs ${name} is not supported`, { span, hint });
  }
  const flags = new Set(args.filter((arg) => arg.startsWith('-')));
  const operands = args
    .filter((arg) => !flags.has(arg))
    .map((text, i, all) => {
      const role = i === all.length - 1 ? 'target' : 'sources';
      return role === command.local ? text : context.catalog.paths.qualify(text);
    });
  const unknown = [...flags].find((flag) => !command.flags.includes(flag));
  if (unknown) throw new HiveletError('unsupported', `dfs ${name} ${unknown} is not supported`, { span });
  if (operands.length < command.least)
    refuse(`dfs ${name} needs ${command.least === 1 ? 'a path' : 'two paths'}`, span);
  return singleColumn(
    'DFS Output',
    context.dry ? [] : await command.run({ flags, operands, context, local: command.local }),
  );
}

function fail(message: string, hint?: string): never {
  throw new HiveletError('io', message, { hint });
}

async function sourcesOf(operands: readonly string[], { context, local }: Call): Promise<DfsEntry[]> {
  const entries: DfsEntry[][] = [];
  for (const text of operands) entries.push(await matchesOf(DfsEntry.at(text, context.catalog, local === 'sources')));
  return entries.flat();
}

async function matchesOf(named: DfsEntry, isOptional = false): Promise<DfsEntry[]> {
  const matches = await named.matches();
  return matches.length > 0 || isOptional ? matches : fail(`no such file or folder: ${named.shown}`);
}

function targetOf(text: string, { context, local }: Call): DfsEntry {
  const target = DfsEntry.at(text, context.catalog, local === 'target');
  target.checkWritable();
  return target;
}

async function list(call: Call): Promise<string[]> {
  const { flags, operands, context } = call;
  const { paths } = context.catalog;
  const line = (entry: DfsEntry): string => {
    if (flags.has('-C')) return entry.shown;
    // A layer's links are shown as the files that they stand for.
    return longLine(detailsOf(entry, paths.layer !== undefined), entry.shown);
  };
  const inside = (folder: DfsEntry): DfsEntry[] =>
    folder
      .children()
      .flatMap((entry) => (flags.has('-R') && detailsOf(entry).isFolder ? [entry, ...inside(entry)] : [entry]));
  return (await sourcesOf(operands.length > 0 ? operands : [paths.qualify('.')], call)).flatMap((entry) => {
    if (flags.has('-d') || !entry.isFolder) return [line(entry)];
    const lines = inside(entry).map(line);
    return flags.size === 0 && lines.length > 0 ? [`Found ${lines.length} items`, ...lines] : lines;
  });
}

function detailsOf({ status, realPath: path, isFolder }: DfsEntry, followsLinks = false): EntryDetails {
  if (!status || !isS3Uri(path)) return localFileSystem.details(status && followsLinks ? realPath(path) : path);
  // S3 has no rights or owners, and Hadoop shows its objects as open to all.
  const mode = isFolder ? 0o777 : 0o666;
  return { isFolder, mode, uid: 0, gid: 0, size: status.size, modified: new Date(status.modified || 0) };
}

function longLine(stats: EntryDetails, shown: string): string {
  const rights = [...'rwxrwxrwx'].map((letter, i) => (stats.mode & (0o400 >> i) ? letter : '-')).join('');
  const start = stats.isFolder ? `d${rights}   -` : `-${rights}   1`;
  const local = new Date(stats.modified.getTime() - stats.modified.getTimezoneOffset() * 60_000);
  const time = local.toISOString().slice(0, 16).replace('T', ' ');
  return `${start} ${stats.uid} ${stats.gid} ${String(stats.size).padStart(10)} ${time} ${shown}`;
}

async function cat(call: Call): Promise<string[]> {
  const files = (await sourcesOf(call.operands, call)).map((entry) => entry.file());
  if (files.reduce((sum, { size }) => sum + size, 0) > LIMITS.rowBytes) {
    throw new HiveletError('limit', `dfs -cat shows at most ${LIMITS.rowBytes / 2 ** 20} MiB`, { hint: 'use !cat' });
  }
  const lines = files
    .map((file) => (file.remote ? readRangeAtOnce(file, 0, file.size) : localFileSystem.readAll(file.path)).toString())
    .join('')
    .split('\n');
  return lines.at(-1) === '' ? lines.slice(0, -1) : lines;
}

async function makeFolders(call: Call): Promise<string[]> {
  const parents = call.flags.has('-p');
  for (const text of call.operands) {
    const folder = targetOf(text, call);
    const kind = folder.kindAsTarget;
    if (kind === undefined) localFileSystem.makeFolder(folder.claim(), { parents });
    else if (kind !== 'folder' || !parents) fail(`${text} already exists`);
  }
  return [];
}

async function touch(call: Call): Promise<string[]> {
  for (const text of call.operands) {
    const file = targetOf(text, call);
    const kind = file.kindAsTarget;
    if (kind === undefined) localFileSystem.append(file.claim(), '');
    else if (kind !== 'file' || file.file().size > 0) fail(`${text} exists and is not an empty file`);
  }
  return [];
}

async function remove(call: Call): Promise<string[]> {
  const { flags, operands } = call;
  const isRecursive = flags.has('-r') || flags.has('-R');
  const found: DfsEntry[][] = [];
  for (const text of operands) {
    const named = DfsEntry.at(text, call.context.catalog, false);
    // What is out of reach can be hidden without a look at it.
    found.push(named.isUnseen && !GLOB_CHARACTER.test(text) ? [named] : await matchesOf(named, flags.has('-f')));
  }
  const entries = found.flat();
  for (const entry of entries) {
    entry.checkRemovable();
    if (entry.kindAsTarget === 'folder' && !isRecursive) fail(`${entry.shown} is a folder`, 'add -r');
  }
  for (const entry of entries) entry.remove();
  return entries.map(({ shown }) => `Deleted ${shown}`);
}

async function transfer(call: Call, send: (from: DfsEntry, to: DfsEntry) => Promise<void>): Promise<string[]> {
  const { flags, operands } = call;
  const sources = await sourcesOf(operands.slice(0, -1), call);
  const [text] = operands.slice(-1);
  const target = targetOf(text, call);
  const needsFolder = sources.length > 1 || text.endsWith('/');
  const intoFolder = target.kindAsTarget === 'folder' || (needsFolder && target.isUnseen);
  if (needsFolder && !intoFolder) fail(`${text} is not a folder`);
  if (!target.isProduction && localFileSystem.stat(dirname(target.path))?.kind !== 'folder') {
    fail(`the folder that would hold ${text} does not exist`);
  }
  for (const source of sources) {
    const to = intoFolder ? target.child(basename(source.path)) : target;
    if (contains(source.path, to.path) || contains(source.realPath, to.path)) {
      fail(`cannot put ${source.shown} inside itself`);
    }
    const isTaken = to.kindAsTarget !== undefined || exists(to.path);
    const mayReplace = flags.has('-f') && (to.kindAsTarget === 'folder') === source.isFolder;
    if (isTaken && !mayReplace) fail(`${to.shown} already exists`);
    await send(source, to);
  }
  return [];
}

/** Links are followed, so the copy holds none. */
async function copy(from: DfsEntry, to: DfsEntry): Promise<void> {
  if (!from.isFolder) return copyFile(from.file(), to.claim());
  const children = from.children();
  localFileSystem.makeFolder(to.claim(), { parents: true });
  for (const child of children) await copy(child, to.child(basename(child.path)));
}

async function move(from: DfsEntry, to: DfsEntry): Promise<void> {
  from.checkRemovable();
  if (!from.isProduction && localFileSystem.rename(from.path, to.claim())) return;
  await copy(from, to);
  from.remove();
}

async function merge(call: Call): Promise<string[]> {
  const { operands } = call;
  const filesIn = (entry: DfsEntry): DfsEntry[] =>
    entry.isFolder
      ? entry.children().flatMap((child) => (isHidden(basename(child.path)) ? [] : filesIn(child)))
      : [entry];
  const files = (await sourcesOf(operands.slice(0, -1), call)).flatMap(filesIn).map((entry) => entry.file());
  const target = targetOf(operands[operands.length - 1], call);
  if (files.some(({ path }) => path === target.path)) fail(`${target.path} is one of the files to merge`);
  localFileSystem.write(target.claim(), '');
  for (const file of files) await appendFile(file, target.path);
  return [];
}
