import type { ChildProcessByStdio } from 'node:child_process';
import { basename, delimiter, join } from 'node:path';
import type { Readable, Writable } from 'node:stream';
import { HiveletError } from '../../errors';
import { expectCleanup } from '../../errors/interruption';
import type { Column } from '../../expr/expr';
import { openScriptOutput, scriptInputWriter } from '../../formats/script';
import { ByteBuilder } from '../../memory/bytes';
import type { ScriptOperator } from '../../planner/physical';
import type { Block } from '../../spill/block-store';
import { fileOfStream, localFileSystem } from '../../storage';
import { ByteStream } from '../../storage/byte-stream';
import { type Flow, settled } from '../../vectors/batch';
import { type Source, typesOf } from '../operator';
import { CANCELLED, type Workspace } from '../workspace';

export interface ScriptSpec {
  readonly kind: 'script';
  readonly op: ScriptOperator;
  readonly input: readonly Column[];
  readonly blocks: readonly Block[];
}

type Child = ChildProcessByStdio<Writable, Readable, null>;

const CANCEL_POLL_MILLISECONDS = 100;

/** TRANSFORM. One child process sees all the rows in order, as it would on Hive's one reducer. */
export function scriptSource(spec: ScriptSpec, workspace: Workspace): Source {
  return {
    *read(): Flow {
      // Hive starts the script on the first row, so with none it does not run.
      if (spec.blocks.length === 0) return;
      const { spawn }: typeof import('node:child_process') = require('node:child_process');
      const folder = folderOfAddedFiles(workspace);
      const [program, ...args] = wordsOf(spec.op.command);
      expectCleanup();
      const child = spawn(program, args, {
        cwd: folder,
        env: environmentOf(spec.op, workspace, folder),
        stdio: ['pipe', 'pipe', 'inherit'],
      });
      const stop = (): void => {
        child.kill();
        child.stdin.destroy();
        child.stdout.destroy();
      };
      const watch = setInterval(
        () => Atomics.load(workspace.job.counters, CANCELLED) && stop(),
        CANCEL_POLL_MILLISECONDS,
      );
      try {
        yield* converse(child, spec, workspace);
      } finally {
        clearInterval(watch);
        stop();
        if (folder) localFileSystem.remove(folder);
      }
    },
  };
}

/** Hive uses no shell. It splits at spaces outside quotes, and unwraps a word that is wholly in quotes. */
function wordsOf(command: string): string[] {
  const words = command.match(/(?:"[^"]*"?|'[^']*'?|[^ "'])+/g)?.map((word) => word.replace(/^(["'])(.*)\1$/s, '$2'));
  if (words?.[0] && !command.includes('\0')) return words;
  throw new HiveletError('semantic', `'${command}' is not a command that can be run`);
}

function* converse(child: Child, spec: ScriptSpec, workspace: Workspace): Flow {
  const { command, columns, outputFormat } = spec.op;
  const ending = new Promise<string | undefined>((resolve) => {
    child.on('error', (error) => resolve(`could not be started: ${error.message}`));
    child.on('exit', (code, signal) => resolve(code === 0 ? undefined : `ended with ${signal ?? `exit code ${code}`}`));
  });
  const feeding = feed(child.stdin, spec, workspace);
  feeding.catch(() => child.stdin.destroy());
  const file = { path: command, name: `the output of '${command}'`, size: 0, format: outputFormat };
  const reader = openScriptOutput({
    file,
    columns: columns.map(({ name, type }, index) => ({ kind: 'field', index, name, type })),
    splitBytes: 256 * 1024,
    batchRows: workspace.batchRows,
    bounds: [],
    arena: workspace.arena(),
    memory: workspace.budget.reserve(spec.op.id),
    source: fileOfStream(file.name, new ByteStream(child.stdout)),
    awaitSlot: (slots, index) => slots[index],
    notice: (topic, rank, message) => workspace.notice(topic, rank, message),
  });
  try {
    yield* reader.read(0);
  } finally {
    reader.close();
  }
  yield feeding;
  const fault = yield* settled(ending);
  if (fault) throw new HiveletError('data', `the script '${command}' ${fault}`);
}

/** A script may stop reading early, as `head` does. Its exit code says whether that was a failure. */
async function feed(stdin: Writable, { op, input, blocks }: ScriptSpec, workspace: Workspace): Promise<void> {
  const evaluate = workspace.evaluator(input).projection(op.args);
  const writer = scriptInputWriter(
    op.inputFormat,
    op.args.map(({ type }, index) => ({ name: `_c${index}`, type })),
    // A script may well be sent a value with tabs in it, to be read as several.
    { ...workspace.context, settings: new Map([['hivelet.text.check.delimiters', 'false']]) },
  );
  const [out, arena] = [new ByteBuilder(), workspace.arena()];
  stdin.on('error', () => undefined);
  for (const batch of workspace.store(op.id).read(blocks, typesOf(input))) {
    out.clear();
    writer.write(evaluate(batch, arena.reset()), out);
    const failure = await new Promise((resolve) => stdin.write(out.contents(), resolve));
    if (failure || stdin.destroyed) return;
  }
  stdin.end();
}

/** As in Hive, the files of ADD FILE lie in the script's working folder. */
function folderOfAddedFiles({ context, job }: Workspace): string | undefined {
  const paths = context.settings.get('hive.added.files.path')?.split(',').filter(Boolean) ?? [];
  if (paths.length === 0) return undefined;
  localFileSystem.makeFolder(job.scratch.directory, { parents: true });
  expectCleanup();
  const folder = localFileSystem.makeTemporaryFolder(join(job.scratch.directory, `${job.scratch.prefix}-`));
  for (const [name, path] of new Map(paths.map((path) => [basename(path), path])))
    localFileSystem.symlink(path, join(folder, name));
  return folder;
}

/** Scripts see each setting as a variable, with `_` for each character that a name cannot hold. */
function environmentOf({ id }: ScriptOperator, { context }: Workspace, folder: string | undefined): NodeJS.ProcessEnv {
  const settings = [...context.settings].map(([name, value]) => [name.replace(/[^A-Za-z0-9]/g, '_'), value]);
  const idVariable = context.settings.get('hive.script.operator.id.env.var') ?? 'HIVE_SCRIPT_OPERATOR_ID';
  const path = folder ? { PATH: `${folder}${delimiter}${process.env.PATH}` } : {};
  return { ...Object.fromEntries(settings), ...process.env, ...path, [idVariable]: id };
}
