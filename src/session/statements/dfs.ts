import { basename, dirname, join } from 'node:path';
import { dataFiles } from '../../catalog';
import { didYouMean, HiveletError, refuse } from '../../errors';
import { LIMITS } from '../../errors/limits';
import type { ShellCommand } from '../../parser/ast';
import { chunksOf, localFileSystem } from '../../storage';
import { contains, exists, realPath } from '../../storage/paths';
import type { Listing, StatementContext } from '../context';
import { expandPath } from './glob';
import { type Of, singleColumn } from './lookup';

interface Call {
  readonly flags: ReadonlySet<string>;
  readonly operands: readonly string[];
  readonly context: StatementContext;
}

interface Command {
  readonly flags: readonly string[];
  /** How many paths it needs at least. */
  readonly least: number;
  /** Which paths are on this machine, whatever the default file system is. */
  readonly local?: 'sources' | 'target';
  run(call: Call): Promise<string[]>;
}

/** A file or a folder, and what the output calls it. */
interface Entry {
  readonly path: string;
  readonly shown: string;
}

const MERGED_CHUNK_BYTES = 2 ** 20;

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
  return singleColumn('DFS Output', context.dry ? [] : await command.run({ flags, operands, context }));
}

function fail(message: string, hint?: string): never {
  throw new HiveletError('io', message, { hint });
}

async function entriesOf(
  operands: readonly string[],
  { catalog }: StatementContext,
  optional = false,
): Promise<Entry[]> {
  const entries: Entry[][] = [];
  for (const text of operands) {
    const paths = await expandPath(text, catalog.paths);
    if (paths.length === 0 && !optional) fail(`no such file or folder: ${text}`);
    const named = catalog.paths.resolve(text);
    entries.push(
      paths.map((path) => ({ path, shown: path === named ? text : (catalog.paths.layer?.original(path) ?? path) })),
    );
  }
  return entries.flat();
}

/** A path that a command is about to change. */
function writable(text: string, { catalog }: StatementContext): string {
  const path = catalog.paths.resolve(text);
  catalog.checkOutsideCatalog(path);
  return path;
}

/** Under a layer a file may be a link to a real one, which a write in place would reach. */
function unlinkIfLayered(path: string, { catalog }: StatementContext): void {
  if (catalog.paths.layer && !isFolder(path)) localFileSystem.remove(path);
}

const isFolder = (path: string): boolean => localFileSystem.stat(path)?.kind === 'folder';
const isFile = (path: string): boolean => localFileSystem.stat(path)?.kind === 'file';
const sizeOf = (path: string): number => localFileSystem.stat(path)?.size ?? 0;

async function list({ flags, operands, context }: Call): Promise<string[]> {
  const { paths } = context.catalog;
  // A layer's links are shown as the files that they stand for.
  const described = (path: string): string => (paths.layer && localFileSystem.stat(path) ? realPath(path) : path);
  const line = ({ path, shown }: Entry): string =>
    flags.has('-C') ? shown : longLine({ path: described(path), shown });
  const inside = ({ path, shown }: Entry): Entry[] =>
    localFileSystem
      .list(path)
      .map((name) => ({
        path: paths.layer?.enter(join(path, name)) ?? join(path, name),
        shown: `${shown.replace(/\/$/, '')}/${name}`,
      }))
      .flatMap((entry) =>
        flags.has('-R') && localFileSystem.details(entry.path).isFolder ? [entry, ...inside(entry)] : [entry],
      );
  return (await entriesOf(operands.length > 0 ? operands : [paths.qualify('.')], context)).flatMap((entry) => {
    if (flags.has('-d') || !isFolder(entry.path)) return [line(entry)];
    const lines = inside(entry).map(line);
    return flags.size === 0 && lines.length > 0 ? [`Found ${lines.length} items`, ...lines] : lines;
  });
}

function longLine({ path, shown }: Entry): string {
  const stats = localFileSystem.details(path);
  const rights = [...'rwxrwxrwx'].map((letter, i) => (stats.mode & (0o400 >> i) ? letter : '-')).join('');
  const start = stats.isFolder ? `d${rights}   -` : `-${rights}   1`;
  const local = new Date(stats.modified.getTime() - stats.modified.getTimezoneOffset() * 60_000);
  const time = local.toISOString().slice(0, 16).replace('T', ' ');
  return `${start} ${stats.uid} ${stats.gid} ${String(stats.size).padStart(10)} ${time} ${shown}`;
}

async function cat({ operands, context }: Call): Promise<string[]> {
  const entries = await entriesOf(operands, context);
  if (entries.reduce((sum, { path }) => sum + sizeOf(path), 0) > LIMITS.rowBytes) {
    throw new HiveletError('limit', `dfs -cat shows at most ${LIMITS.rowBytes / 2 ** 20} MiB`, { hint: 'use !cat' });
  }
  const other = entries.find(({ path }) => !isFile(path));
  if (other) fail(`${other.shown} is not a file`);
  const lines = entries
    .map(({ path }) => localFileSystem.readAll(path).toString())
    .join('')
    .split('\n');
  return lines.at(-1) === '' ? lines.slice(0, -1) : lines;
}

async function makeFolders({ flags, operands, context }: Call): Promise<string[]> {
  for (const text of operands) localFileSystem.makeFolder(writable(text, context), { parents: flags.has('-p') });
  return [];
}

async function touch({ operands, context }: Call): Promise<string[]> {
  for (const text of operands) {
    const path = writable(text, context);
    if (sizeOf(path) > 0) fail(`${text} exists and is not an empty file`);
    unlinkIfLayered(path, context);
    localFileSystem.append(path, '');
  }
  return [];
}

async function remove({ flags, operands, context }: Call): Promise<string[]> {
  const entries = await entriesOf(operands, context, flags.has('-f'));
  for (const { path, shown } of entries) {
    context.catalog.guard(writable(path, context));
    if (isFolder(path) && !flags.has('-r') && !flags.has('-R')) fail(`${shown} is a folder`, 'add -r');
  }
  for (const { path } of entries) localFileSystem.remove(path);
  return entries.map(({ shown }) => `Deleted ${shown}`);
}

async function transfer(
  { flags, operands, context }: Call,
  send: (from: string, to: string, context: StatementContext) => void,
): Promise<string[]> {
  const sources = await entriesOf(operands.slice(0, -1), context);
  const [text] = operands.slice(-1);
  const target = writable(text, context);
  const intoFolder = isFolder(target);
  if (!intoFolder && (sources.length > 1 || text.endsWith('/'))) fail(`${text} is not a folder`);
  if (!isFolder(dirname(target))) fail(`the folder that would hold ${text} does not exist`);
  for (const { path, shown } of sources) {
    const to = intoFolder ? writable(join(target, basename(path)), context) : target;
    if (contains(path, to)) fail(`cannot put ${shown} inside itself`);
    if (exists(to) && !(flags.has('-f') && isFolder(to) === isFolder(path))) fail(`${to} already exists`);
    send(path, to, context);
  }
  return [];
}

/** Links are followed, so each is checked, and the copy holds none. */
function copy(from: string, to: string, context: StatementContext): void {
  const source = context.catalog.paths.check(from);
  const target = writable(to, context);
  if (!isFolder(source)) {
    if (!isFile(source)) fail(`${source} is not a file`);
    unlinkIfLayered(target, context);
    localFileSystem.copy(source, target);
    return;
  }
  const names = localFileSystem.list(source);
  localFileSystem.makeFolder(target, { parents: true });
  for (const name of names) copy(join(source, name), join(target, name), context);
}

function move(from: string, to: string, context: StatementContext): void {
  context.catalog.guard(writable(from, context));
  if (localFileSystem.rename(from, to)) return;
  copy(from, to, context);
  localFileSystem.remove(from);
}

async function merge({ operands, context }: Call): Promise<string[]> {
  const sources = await entriesOf(operands.slice(0, -1), context);
  const files = sources.flatMap(({ path }) =>
    isFolder(path) ? dataFiles(path, context.catalog.paths).map((file) => file.path) : [path],
  );
  const target = writable(operands[operands.length - 1], context);
  if (files.includes(target)) fail(`${target} is one of the files to merge`);
  const other = files.find((file) => !isFile(file));
  if (other) fail(`${other} is not a file`);
  unlinkIfLayered(target, context);
  localFileSystem.write(target, '');
  for (const file of files) {
    const source = localFileSystem.open({ path: file, name: file, size: sizeOf(file) });
    for await (const chunk of chunksOf(source, MERGED_CHUNK_BYTES)) localFileSystem.append(target, chunk);
  }
  return [];
}
