// The I/O thread's side of `./index.ts`.
import { BroadcastChannel, type MessagePort, workerData } from 'node:worker_threads';
import { HiveletError } from '../../errors';
import {
  HAS_ENDED,
  HEARTBEATS,
  type JoinRequest,
  REPLIES,
  type ServiceCall,
  type ServiceReply,
  type ServiceStart,
} from './messages';

type Service = Record<string, (...args: readonly unknown[]) => unknown>;

const HEARTBEAT_MS = 1000;

/** `load` gives the exports of a module of the program. */
export function answerCalls(load: (module: string) => { service: Service }): void {
  const { module, address, port, signals }: ServiceStart = workerData;
  const callers = [signals];
  const signalAll = (word: number): void => {
    for (const caller of callers) signal(caller, word);
  };
  process.on('exit', () => signalAll(HAS_ENDED));
  setInterval(signalAll, HEARTBEAT_MS, HEARTBEATS);

  // The module is loaded within a call, so that the caller hears why it could not be.
  const run = ({ name, args }: ServiceCall): unknown => load(module).service[name](...args);
  const answer = async (call: ServiceCall, channel: MessagePort | BroadcastChannel, caller: Int32Array) => {
    const { id } = call;
    try {
      const value = await run(call);
      if (id !== undefined) channel.postMessage({ id, value } satisfies ServiceReply);
    } catch (error) {
      if (id !== undefined) channel.postMessage(replyOfError(id, error));
    }
    if (id !== undefined) signal(caller, REPLIES);
  };

  port.on('message', (call: ServiceCall) => answer(call, port, signals));
  new BroadcastChannel(address).onmessage = (event) => {
    const request = (event as { data: JoinRequest }).data;
    const channel = new BroadcastChannel(request.channel);
    channel.onmessage = (call) => answer((call as { data: ServiceCall }).data, channel, request.signals);
    callers.push(request.signals);
    signal(request.signals, REPLIES);
  };
}

/** A caller sleeps on `REPLIES`, whichever word has the news. */
function signal(caller: Int32Array, word: number): void {
  Atomics.add(caller, word, 1);
  Atomics.notify(caller, REPLIES);
}

function replyOfError(id: number, error: unknown): ServiceReply {
  if (error instanceof HiveletError) {
    return { id, failure: { kind: error.kind, message: error.message, details: error.details } };
  }
  // A library's error may hold what cannot be copied, or a secret.
  const bug = new Error(error instanceof Error ? error.message : String(error));
  if (error instanceof Error) bug.stack = error.stack;
  return { id, bug };
}
