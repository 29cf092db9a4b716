import { once } from 'node:events';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout } from 'node:timers/promises';
import writeFileAtomic from 'write-file-atomic';
import { cancellation, HiveletError, isSystemError } from '../errors';
import { endsStatement } from '../parser';
import type { Connection } from '../session/connection';
import { runScript } from '../session/run-script';
import { localFileSystem } from '../storage';
import { complete } from './completion';
import { reportBug, reportError } from './messages';
import { ReaderLeft, tell } from './output';
import type { Presenter } from './presenter';
import { onCtrlC } from './signals';

const HISTORY_SIZE = 1000;

/** A cancelled statement that has not ended by then is stuck in a worker, or was dropped by the watchdog. */
const UNWINDING_MS = 300;

/** Ctrl-Cs closer together than this count as one, so that an impatient user does not lose the session. */
const REPEAT_MS = 2000;

const HELP = `A statement ends with ; and may take several lines. Tab completes names, and Ctrl-C cancels.

  show tables;  describe NAME;          what is there
  select * from 'orders.csv' limit 5;   read a file, a glob or a folder
  summarize 'orders.csv';               statistics of each column
  show functions;  describe function extended NAME;
  explain QUERY;                        how it would run
  set KEY=VALUE;  source FILE;  !COMMAND;
  quit, !quit or Ctrl-D                 leave
`;

/** Reads statements from the terminal and runs them, until QUIT or Ctrl-D. */
export async function prompt(connection: Connection, presenter: Presenter): Promise<void> {
  const historyFile = process.env.HIVELET_HISTORY ?? join(homedir(), '.hivelet_history');
  let history = readHistory(historyFile);
  let lines: string[] = [];
  let running: AbortController | undefined;
  let vocabulary: Promise<string[]> | undefined;
  let closed = false;
  let cancelledAt = 0;

  const terminal = createInterface({
    input: process.stdin,
    output: process.stderr,
    history,
    historySize: HISTORY_SIZE,
    completer: (line: string, answer: (error: null, result: [string[], string]) => void): void => {
      vocabulary ??= connection.vocabulary().catch(() => []);
      vocabulary.then((names) => answer(null, complete(line, names)));
    },
  });
  const ask = (): void => {
    const name = connection.database === 'default' ? 'hivelet' : `hivelet (${connection.database})`;
    terminal.setPrompt(`${lines.length === 0 ? name : '...'.padStart(name.length)}> `);
    if (!closed) terminal.prompt(true);
  };
  terminal.on('history', (entries) => {
    history = entries;
  });
  terminal.on('close', () => {
    closed = true;
  });
  onCtrlC(() => {
    const isRepeat = Date.now() - cancelledAt < REPEAT_MS;
    // A later Ctrl-C ends a process whose statement will not stop.
    if (!running || running.signal.aborted) return isRepeat;
    cancelledAt = Date.now();
    running.abort();
    return true;
  });
  terminal.on('SIGINT', () => {
    if (running) return running.abort();
    terminal.write(null, { ctrl: true, name: 'e' });
    tell('^C\n');
    terminal.write(null, { ctrl: true, name: 'u' });
    lines = [];
    ask();
  });

  tell('End a statement with ; and leave with Ctrl-D. Tab completes names.\n');
  ask();
  for await (const line of terminal) {
    if (lines.length > 0 || line.trim() !== '') lines.push(line);
    const text = lines.join('\n');
    if (/^\s*!?help\s*;?\s*$/i.test(text)) {
      tell(HELP);
      lines = [];
    } else if (endsStatement(text) || /^\s*!?(quit|exit)\s*$/i.test(text)) {
      joinEntries(history, lines);
      saveHistory(historyFile, history);
      lines = [];
      running = new AbortController();
      // In raw mode Ctrl-C is only a key, which a busy main thread would never read.
      process.stdin.setRawMode(false);
      if (!(await runTyped(connection, presenter, text, running.signal))) break;
      if (!closed) process.stdin.setRawMode(true);
      running = undefined;
      vocabulary = undefined;
    }
    ask();
  }
  if (closed) tell('\n');
  terminal.close();
}

/** Whatever goes wrong, the session and its temporary tables live on. */
async function runTyped(
  connection: Connection,
  presenter: Presenter,
  text: string,
  signal: AbortSignal,
): Promise<boolean> {
  const ended = new AbortController();
  try {
    const script = { name: '<prompt>', text };
    return await presenter.present((options) =>
      Promise.race([
        runScript(connection, script, { ...options, signal }),
        abandonment(connection, signal, ended.signal),
      ]),
    );
  } catch (error) {
    if (error instanceof ReaderLeft) throw error;
    if (!(error instanceof HiveletError)) reportBug(error);
    else if (error.kind === 'cancelled') tell('cancelled\n');
    else await reportError(error);
    return true;
  } finally {
    ended.abort();
  }
}

/** Fails once a cancelled statement has had its time to end, and has been cleaned up after. */
async function abandonment(connection: Connection, cancelled: AbortSignal, ended: AbortSignal): Promise<never> {
  // A remote statement is for its server to end.
  await once(connection.abandonStatement ? cancelled : ended, 'abort', { signal: ended });
  await setTimeout(UNWINDING_MS, undefined, { signal: ended });
  await connection.abandonStatement?.();
  throw cancellation();
}

/** Makes one entry of a statement's lines, unless a comment would then swallow the rest. The newest entry is first. */
function joinEntries(history: string[], lines: readonly string[]): void {
  const entries = lines.filter((line) => line.trim() !== '').reverse();
  if (entries.some((entry, index) => entry.includes('--') || history[index] !== entry)) return;
  history.splice(0, entries.length, lines.map((line) => line.trim()).join(' '));
}

function readHistory(file: string): string[] {
  try {
    return localFileSystem.readAll(file).toString().split('\n').filter(Boolean).reverse();
  } catch {
    return [];
  }
}

function saveHistory(file: string, history: readonly string[]): void {
  if (file === '') return;
  try {
    writeFileAtomic.sync(file, `${history.toReversed().join('\n')}\n`, { mode: 0o600, fsync: false });
  } catch (error) {
    // A home folder that cannot be written is no reason to stop.
    if (!isSystemError(error)) throw error;
  }
}
