// Node runs a signal's handler only when the event loop turns, which a backtracking pattern or a plugin's endless loop
// never lets it do. So the process starts with no handler at all: the system ends it at once, whatever it is doing.
// When there is first something to clean up, handlers are installed along with a watchdog thread. If the main thread is
// too busy to hear a signal, the watchdog makes V8 drop what it is running, and the event loop turns again.
// A parent process can tell death by a signal from an exit code, so the same is done as soon as it costs no speed.
import { Worker } from 'node:worker_threads';
import { packagePath } from '../assets';
import { cleanUpInterrupted, setInterruptionGuard } from '../errors/interruption';
import { interrupt } from './leaving';

export const EXIT_CODES = { SIGINT: 130, SIGTERM: 143 };
export type Signal = keyof typeof EXIT_CODES;

/** The values of the one word that the two threads share. Whoever changes it from `OPEN` first has its way. */
export const MainThread = { OPEN: 0, SHIELDED: 1, STOPPING: 2 };

/** The watchdog asks whether the event loop still turns, or names the signal for which it has stopped the main thread. */
export type FromWatchdog = 'ping' | Signal;

const CHECK_MS = 100;
/** A process that uses less processor time than this between two checks is waiting, as for a pipe. */
const IDLE_MICROSECONDS = 5000;
/** Beside a run this long, the time that a thread takes to start is small. */
const LONG_RUN_SECONDS = 1;

let state: Int32Array | undefined;
let cancelStatement: (() => boolean) | undefined;

export function handleSignals(): void {
  setInterruptionGuard({ expectCleanup: startWatchdog, uninterrupted });
  // The system ignores a signal that has no handler if it is meant for a container's first process.
  if (process.pid === 1) startWatchdog();
  else startWatchdogWhenCheap(0);
}

function startWatchdogWhenCheap(usedBefore: number): void {
  const check = (): void => {
    const { user, system } = process.cpuUsage();
    if (user + system - usedBefore < IDLE_MICROSECONDS || process.uptime() > LONG_RUN_SECONDS) startWatchdog();
    else startWatchdogWhenCheap(user + system);
  };
  setTimeout(check, CHECK_MS).unref();
}

/** Gives SIGINT to `cancel` first. If that returns true, the process lives on. */
export function onCtrlC(cancel: () => boolean): void {
  cancelStatement = cancel;
  startWatchdog();
}

function startWatchdog(): void {
  if (state) return;
  state = new Int32Array(new SharedArrayBuffer(4));
  for (const signal of Object.keys(EXIT_CODES)) process.on(signal, hear);
  process.prependListener('exit', () => {
    if (state) Atomics.store(state, 0, MainThread.SHIELDED);
    cleanUpInterrupted();
  });
  const watchdog = new Worker(packagePath('bin/watchdog.js'), {
    workerData: state,
    // Node has no public way for a worker to hear signals.
    execArgv: ['--expose-internals'],
    resourceLimits: { codeRangeSizeMb: 16 },
    stdout: true,
    stderr: true,
  });
  watchdog.on('message', (message: FromWatchdog) => {
    if (message === 'ping') watchdog.postMessage('pong');
    else hear(message);
  });
  // A Node that was built without the inspector has no watchdog. Signals are then heard between batches.
  watchdog.on('error', () => undefined);
}

function hear(signal: Signal): void {
  if (signal !== 'SIGINT' || !cancelStatement?.()) interrupt(EXIT_CODES[signal]);
}

/** Says whether it was this call that raised the shield. */
function shield(): boolean {
  if (!state) return false;
  const before = Atomics.compareExchange(state, 0, MainThread.OPEN, MainThread.SHIELDED);
  // The watchdog was first, so this thread is about to be stopped, and must start nothing.
  if (before === MainThread.STOPPING) Atomics.wait(state, 0, MainThread.STOPPING, 1000);
  return before === MainThread.OPEN;
}

function uninterrupted<T>(work: () => T): T {
  const isOutermost = shield();
  try {
    return work();
  } finally {
    if (state && isOutermost) Atomics.store(state, 0, MainThread.OPEN);
  }
}
