// The thread that stops the main thread when that is too busy to hear a signal. `./signals.ts` explains why.
import { createRequire } from 'node:module';
import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { EXIT_CODES, type FromWatchdog, MainThread, type Signal } from './signals';

/** A statement lets the event loop turn every few milliseconds, so one that is silent for this long is stuck. */
const PATIENCE_MS = 200;
const RETRY_MS = 10;

const port = parentPort as MessagePort;
const state: Int32Array = workerData;
let deadline: NodeJS.Timeout | undefined;

const send = (message: FromWatchdog): void => port.postMessage(message);

function hear(signal: Signal): void {
  if (deadline) return;
  send('ping');
  deadline = setTimeout(stopMainThread, PATIENCE_MS, signal);
}

function standDown(): void {
  clearTimeout(deadline);
  deadline = undefined;
}

function stopMainThread(signal: Signal): void {
  if (Atomics.compareExchange(state, 0, MainThread.OPEN, MainThread.STOPPING) !== MainThread.OPEN) {
    deadline = setTimeout(stopMainThread, RETRY_MS, signal);
    return;
  }
  const { Session }: typeof import('node:inspector') = require('node:inspector');
  const session = new Session();
  session.connectToMainThread();
  session.post('Runtime.terminateExecution', () => {
    session.disconnect();
    Atomics.store(state, 0, MainThread.OPEN);
    standDown();
    // The code that was dropped may have been the main thread's own handler.
    send(signal);
  });
}

port.on('message', standDown);
const { startListeningIfSignal } = createRequire(process.execPath)('internal/process/signal');
for (const signal of Object.keys(EXIT_CODES)) {
  process.on(signal, hear);
  startListeningIfSignal(signal);
}
