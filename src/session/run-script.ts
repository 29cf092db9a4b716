import { HiveletError } from '../errors';
import type { Connection, Result, RunOptions } from './connection';
import { locate, type Script, type ScriptStatement, statementsOf } from './script';

export interface ScriptOptions extends RunOptions {
  /** Takes each result. What it leaves unread is thrown away. */
  readonly onResult?: (result: Result, statement: ScriptStatement) => Promise<void> | void;
  readonly onSource?: (script: Script) => void;
  /** With this, a script goes on after a statement has failed. */
  readonly onError?: (error: HiveletError, statement: ScriptStatement) => Promise<void> | void;
}

const MAX_SOURCE_DEPTH = 64;

export async function runScripts(
  connection: Connection,
  scripts: readonly Script[],
  options: ScriptOptions,
): Promise<boolean> {
  for (const script of scripts) if (!(await runScript(connection, script, options))) return false;
  return true;
}

/** Runs a script and those that it sources. It gives false if the script said QUIT. */
export async function runScript(
  connection: Connection,
  script: Script,
  options: ScriptOptions,
  depth = 0,
): Promise<boolean> {
  if (script.text.includes('\uFFFD')) options.onNotice?.(`${script.name} has text that is not UTF-8, which reads as �`);
  for (const statement of statementsOf(script)) {
    try {
      if (!(await runStatement(connection, statement, options, depth))) return false;
    } catch (error) {
      if (!(options.onError && error instanceof HiveletError)) throw error;
      await options.onError(error, statement);
    }
  }
  return true;
}

export async function runStatement(
  connection: Connection,
  statement: ScriptStatement,
  options: ScriptOptions,
  depth = 0,
): Promise<boolean> {
  await hearSignals();
  const result = await connection.execute(statement, options);
  if (result.kind === 'quit') return false;
  if (result.kind === 'source') {
    options.onSource?.(result.script);
    if (depth < MAX_SOURCE_DEPTH) return runScript(connection, result.script, options, depth + 1);
    const message = `scripts source each other more than ${MAX_SOURCE_DEPTH} deep`;
    throw locate(new HiveletError('limit', message, { hint: 'does one source itself?' }), statement);
  }
  try {
    await options.onResult?.(result, statement);
  } catch (error) {
    throw locate(error, statement);
  } finally {
    if ('cursor' in result) await result.cursor.return();
  }
  return true;
}

/**
 * Most statements never wait for anything, so a script of them would not let the event loop turn. It polls for signals
 * between one round of immediate callbacks and the next, so one round is not always enough.
 */
function hearSignals(): Promise<void> {
  return new Promise((resolve) => setImmediate(() => setImmediate(resolve)));
}

/** Lets a statement run to its end, for whoever has no use for its rows. */
export async function drain(result: Result): Promise<void> {
  while ('cursor' in result && !(await result.cursor.next()).done);
}
