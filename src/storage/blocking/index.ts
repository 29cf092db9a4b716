// The planner, the catalog and lazy columns are synchronous, and a network is not. So a remote client lives on an I/O
// thread of its own, and the calling thread sleeps until the answer is there.
//
// A service is a module that exports `service`, an object of functions, which may be async. Their arguments and results
// are plain data. The module is listed in `scripts/build/parts.mjs`, and callers import only its type:
//
//     const store = IoThread.start<typeof service>('src/storage/s3/service.ts');
//     const names = store.call('list', folder);
import {
  BroadcastChannel,
  MessageChannel,
  type MessagePort,
  receiveMessageOnPort,
  SHARE_ENV,
  threadId,
  Worker,
} from 'node:worker_threads';
import { packagePath } from '../../assets';
import { cancellation, HiveletError } from '../../errors';
import { cancellationCheck, throwIfCancelled } from '../../errors/interruption';
import {
  HAS_ENDED,
  HEARTBEATS,
  type JoinRequest,
  REPLIES,
  type ServiceCall,
  type ServiceReply,
  type ServiceStart,
  SIGNAL_WORDS,
} from './messages';

type Functions<Service> = { [Name in keyof Service]: (...args: never[]) => unknown };
type ResultOf<Call extends (...args: never[]) => unknown> = Awaited<ReturnType<Call>>;

/** A caller wakes this often, to see whether its statement has been cancelled. */
const SLICE_MS = 50;
/** A thread that runs out of memory has no last word. Slices are counted, not time, since a process can be suspended. */
const SILENT_SLICES_OF_A_DEAD_THREAD = 30_000 / SLICE_MS;

const newSignals = (): Int32Array => new Int32Array(new SharedArrayBuffer(4 * SIGNAL_WORDS));
const uniqueName = (): string => `hivelet:${threadId}:${Math.random().toString(36).slice(2)}`;

/** One thread's connection to a service. It never keeps the process alive, except during `callAsync`. */
export class IoThread<Service extends Functions<Service>> {
  private callsMade = 0;
  private readonly awaited = new Map<number, (reply: ServiceReply) => void>();

  private constructor(
    /** With this, another thread of the process can `join`, once a call has been answered. */
    readonly address: string,
    private readonly channel: MessagePort | BroadcastChannel,
    private readonly signals: Int32Array,
  ) {
    channel.addEventListener('message', (event) => this.deliver((event as MessageEvent).data));
    channel.unref();
  }

  /** Starts a thread for the service, without waiting for it. `module` is its path in the source. */
  static start<Service extends Functions<Service>>(module: string): IoThread<Service> {
    const { port1, port2 } = new MessageChannel();
    const start: ServiceStart = { module, address: uniqueName(), port: port2, signals: newSignals() };
    const worker = new Worker(packagePath('bin/io.js'), {
      workerData: start,
      transferList: [port2],
      env: SHARE_ENV,
      execArgv: [],
      resourceLimits: { codeRangeSizeMb: 32 },
      // What a library prints is dropped, since it would land among the rows.
      stdout: true,
      stderr: true,
    });
    worker.on('error', () => Atomics.store(start.signals, HAS_ENDED, 1));
    worker.unref();
    return new IoThread(start.address, port1, start.signals);
  }

  /** Connects to a service that another thread has started. A port would have to be handed over, but a name need not. */
  static join<Service extends Functions<Service>>(address: string): IoThread<Service> {
    const request: JoinRequest = { channel: uniqueName(), signals: newSignals() };
    const thread = new IoThread<Service>(address, new BroadcastChannel(request.channel), request.signals);
    const lobby = new BroadcastChannel(address);
    lobby.postMessage(request);
    lobby.close();
    thread.sleepUntil(() => Atomics.load(request.signals, REPLIES) > 0);
    return thread;
  }

  /** Once the thread has died every call fails, and the owner may start another. */
  get hasEnded(): boolean {
    return Atomics.load(this.signals, HAS_ENDED) !== 0;
  }

  /** Blocks until the function has returned, and throws what it threw. */
  call<Name extends keyof Service & string>(name: Name, ...args: Parameters<Service[Name]>): ResultOf<Service[Name]> {
    const id = ++this.callsMade;
    this.post({ id, name, args });
    let own: ServiceReply | undefined;
    this.sleepUntil(() => {
      while (!own) {
        const reply: ServiceReply | undefined = receiveMessageOnPort(this.channel as MessagePort)?.message;
        if (!reply) return false;
        if (reply.id === id) own = reply;
        else this.deliver(reply);
      }
      return true;
    });
    return unwrap(own as ServiceReply);
  }

  /** For a caller that can wait without blocking, and so leaves its event loop free. */
  async callAsync<Name extends keyof Service & string>(
    name: Name,
    ...args: Parameters<Service[Name]>
  ): Promise<ResultOf<Service[Name]>> {
    const id = ++this.callsMade;
    const checkAlive = this.lifeCheck();
    const isCancelled = cancellationCheck();
    let timer: NodeJS.Timeout | undefined;
    try {
      const reply = await new Promise<ServiceReply>((resolve, reject) => {
        this.awaited.set(id, resolve);
        this.post({ id, name, args });
        timer = setInterval(() => (isCancelled?.() ? reject(cancellation()) : checkAlive(reject)), SLICE_MS);
      });
      return unwrap<ResultOf<Service[Name]>>(reply);
    } finally {
      clearInterval(timer);
      this.awaited.delete(id);
    }
  }

  /** Starts a call whose result and failure nobody needs, such as a hint. Calls start in the order of their making. */
  send<Name extends keyof Service & string>(name: Name, ...args: Parameters<Service[Name]>): void {
    this.post({ name, args });
  }

  private post(call: ServiceCall): void {
    this.channel.postMessage(call);
  }

  /** The reply to a call that was interrupted has no taker, and is dropped. */
  private deliver(reply: ServiceReply): void {
    this.awaited.get(reply.id)?.(reply);
  }

  private sleepUntil(isDone: () => boolean): void {
    const checkAlive = this.lifeCheck();
    for (;;) {
      const replies = Atomics.load(this.signals, REPLIES);
      if (isDone()) return;
      throwIfCancelled();
      checkAlive((error) => {
        throw error;
      });
      Atomics.wait(this.signals, REPLIES, replies, SLICE_MS);
    }
  }

  /** Gives a function to call once a slice, which calls `fail` if the thread has died. */
  private lifeCheck(): (fail: (error: HiveletError) => void) => void {
    let [lastSign, silentSlices] = [0, 0];
    return (fail) => {
      const sign = Atomics.load(this.signals, HEARTBEATS) + Atomics.load(this.signals, REPLIES);
      silentSlices = sign === lastSign ? silentSlices + 1 : 0;
      lastSign = sign;
      if (silentSlices > SILENT_SLICES_OF_A_DEAD_THREAD) Atomics.store(this.signals, HAS_ENDED, 1);
      if (this.hasEnded) fail(new HiveletError('io', 'the thread that talks to the network has stopped'));
    };
  }
}

function unwrap<Result>(reply: ServiceReply): Result {
  if ('bug' in reply) throw reply.bug;
  if ('failure' in reply) throw new HiveletError(reply.failure.kind, reply.failure.message, reply.failure.details);
  return reply.value as Result;
}
