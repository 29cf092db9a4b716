import { dirname, join } from 'node:path';
import type { Catalog } from '../catalog';
import { cancellation, HiveletError } from '../errors';
import { expectCleanup } from '../errors/interruption';
import type { ShellCommand, Show, Statement } from '../parser/ast';
import { localFileSystem } from '../storage';
import { isMetastoreAddress } from './cluster';
import { type Directive, openCursor, type Result } from './connection';
import { readScript, type Script } from './script';
import { defaultSettingOf, type Variables } from './variables';

type Command = Exclude<ShellCommand, { kind: 'dfs' }> | Extract<Show, { kind: 'showConf' }>;

export type SqlStatement = Exclude<Statement, Command>;

interface ShellContext {
  readonly variables: Variables;
  readonly catalog: Pick<Catalog, 'paths' | 'dry'>;
  /** The script that the command is in. */
  readonly script: Script;
  readonly mayRunPrograms: boolean;
  readonly signal?: AbortSignal;
  notice(message: string): void;
}

const COMMANDS: ReadonlySet<string> = new Set<Command['kind']>([
  'set',
  'showSettings',
  'showConf',
  'reset',
  'source',
  'resource',
  'shell',
  'reload',
  'quit',
]);

const DONE: Result = { kind: 'done' };

export function isShellCommand(statement: Statement): statement is Command {
  return COMMANDS.has(statement.kind);
}

/** Runs what Hive's shell handles by itself, without the SQL compiler. */
export async function runShellCommand(command: Command, context: ShellContext): Promise<Result | Directive> {
  const { variables } = context;
  switch (command.kind) {
    case 'set':
      if (isMetastoreAddress(command.key.replace(/^hiveconf:/, ''))) warnOfOtherMetastore(command.value, context);
      variables.set(command.key, command.value);
      return DONE;
    case 'showSettings':
      return textResult('set', variables.show(command.key).values());
    case 'showConf':
      return textResult('default', [defaultSettingOf(command.key)].values());
    case 'reset':
      variables.reset(command.keys);
      return DONE;
    case 'source':
      return { kind: 'source', script: findScript(command.path, context) };
    case 'resource':
      return changeResources(command, context);
    case 'shell':
      if (!context.mayRunPrograms) throw new HiveletError('permission', 'this session may not run shell commands');
      return context.catalog.dry ? DONE : textResult('output', runProgram(command.command, context));
    case 'reload':
      return DONE;
    case 'quit':
      return { kind: 'quit' };
  }
}

export async function textResult(name: string, lines: AsyncGenerator<string> | Iterator<string>): Promise<Result> {
  return { kind: 'text', name, cursor: await openCursor(lines) };
}

/** Hive looks in the working directory. Where that has no such file, we also look beside the script that asks. */
function findScript(name: string, { catalog: { paths }, script }: ShellContext): Script {
  const path = paths.resolveOnDisk(name);
  if (localFileSystem.stat(path) || script.path === undefined) return readScript(name, path);
  const sibling = paths.resolveOnDisk(join(dirname(script.path), name));
  return localFileSystem.stat(sibling) ? readScript(join(dirname(script.name), name), sibling) : readScript(name, path);
}

/** The lists live in the settings that Hive keeps them in. Only files have a use here: TRANSFORM can name them. */
function changeResources(
  { action, type, paths: written }: Extract<Command, { kind: 'resource' }>,
  context: ShellContext,
): Promise<Result> | Result {
  const key = `hive.added.${type}s.path`;
  const { settings } = context.variables;
  const known = (settings.get(key) ?? '').split(',').filter((path) => path !== '');
  if (action === 'list') return textResult('resource', known.values());
  const given = type === 'file' ? written.flatMap((path) => findResource(path, context)) : written;
  const kept = action === 'add' ? [...known, ...given] : known.filter((path) => !given.includes(path));
  settings.set(key, action === 'delete' && written.length === 0 ? '' : [...new Set(kept)].join(','));
  return DONE;
}

function findResource(name: string, { catalog: { paths }, notice }: ShellContext): string[] {
  try {
    const path = paths.resolveOnDisk(name);
    if (localFileSystem.stat(path)) return [path];
    notice(`${name} is left out: there is no such file`);
  } catch (error) {
    if (!(error instanceof HiveletError)) throw error;
    notice(`${name} is left out: ${error.message}`);
  }
  return [];
}

/** As in Hive, no shell is involved: the command is split at spaces, and quotes, `*` and `|` are plain text. */
async function* runProgram(command: string, { catalog: { paths }, signal }: ShellContext): AsyncGenerator<string> {
  const [{ spawn }, { createInterface }] = await Promise.all([import('node:child_process'), import('node:readline')]);
  const [program, ...args] = command.split(/\s+/);
  expectCleanup();
  const child = spawn(program, args, { cwd: paths.cwd, stdio: ['ignore', 'pipe', 'inherit'] });
  const ended = new Promise<number | string | Error | null>((resolve) => {
    child.on('error', resolve).on('exit', (code, signalName) => resolve(code ?? signalName));
  });
  const stop = (): boolean => child.kill();
  process.once('exit', stop);
  try {
    yield* createInterface({ input: child.stdout, crlfDelay: Number.POSITIVE_INFINITY, signal });
    if (signal?.aborted) throw cancellation();
    const status = await ended;
    if (status instanceof Error) throw new HiveletError('io', `cannot run ${program}: ${status.message}`);
    if (status !== 0) throw new HiveletError('io', `the command ended with status ${status}: ${command}`);
  } finally {
    process.off('exit', stop);
    stop();
  }
}

/** Only whoever starts hivelet chooses the metastore, so that no script or client can make it connect elsewhere. */
function warnOfOtherMetastore(addresses: string, { variables, catalog, notice }: ShellContext): void {
  if (catalog.dry || addresses.trim() === (variables.settings.get('hive.metastore.uris') ?? '')) return;
  notice('SET does not choose the metastore: start hivelet with --metastore');
}
