import { type ChildProcess, fork } from 'node:child_process';
import { packagePath } from '../assets';
import { cancellation, HiveletError, isSystemError } from '../errors';
import { callHook, type Hook, type StatementRecord } from '../session/hooks';
import type {
  Account,
  EngineCall,
  EngineReply,
  EngineRequest,
  EngineSettings,
  FromEngine,
  SentError,
  SessionUpdate,
  ToEngine,
} from './engine/messages';
import { log } from './failures';
import { Reaper } from './reaper';

/** An engine that has not obeyed a request to stop after this long is killed. */
const GRACE_MS = 500;

/** What an impersonated user's engine sees of the operator's environment, unless clients may read it all. */
const PLAIN_VARIABLES = /^(PATH|TZ|TMPDIR|LANG|LC_\w+)$/;

export interface CallOptions {
  readonly signal?: AbortSignal;
  readonly onNotice?: (text: string) => void;
  readonly onSession?: (update: SessionUpdate) => void;
}

interface PendingCall extends CallOptions {
  resolve(reply: unknown): void;
  reject(error: unknown): void;
}

let reaper: Reaper | undefined;

/** The server's end of one engine process. */
export class EngineProcess {
  /** Resolves once the process has ended, and says whether it removed its own files first. */
  readonly exited: Promise<{ readonly isClean: boolean }>;
  isBooted = false;
  /** It holds much memory that only its end will give back. */
  hasGrown = false;
  private readonly child: ChildProcess;
  private readonly booted: Promise<void>;
  private pending: PendingCall | undefined;
  /** Why it takes no more calls. */
  private death: HiveletError | undefined;

  constructor(
    readonly account: Account | undefined,
    settings: EngineSettings,
    private readonly hooks: readonly Hook[] = [],
  ) {
    const isVisible = ([name]: [string, unknown]): boolean =>
      !account || settings.restrictions.environment || PLAIN_VARIABLES.test(name);
    reaper ??= new Reaper();
    this.child = fork(packagePath('bin/engine.js'), {
      env: Object.fromEntries(Object.entries(process.env).filter(isVisible)),
      serialization: 'advanced',
      stdio: ['ignore', 'inherit', 'inherit', 'ipc'],
      // It leads a process group, so that one signal also ends the programs that TRANSFORM started.
      detached: true,
    });
    reaper.watch(this.child);
    this.child.on('message', (message: FromEngine) => this.receive(message));
    this.exited = new Promise<string | number | null>((resolve) => {
      this.child.on('error', (error) => resolve(error.message)).on('exit', (code, signal) => resolve(signal ?? code));
    }).then((cause) => this.onExit(cause));
    this.booted = this.exchange('boot', { ...settings, account }).then(
      () => {
        this.isBooted = true;
      },
      (error) => {
        void this.end();
        throw error;
      },
    );
    // The first call reports a failure to boot.
    this.booted.catch(() => undefined);
  }

  get isAlive(): boolean {
    return !this.death;
  }

  /** Once the signal is aborted the call ends soon, whatever the engine is doing. */
  async call<Name extends EngineCall>(
    name: Name,
    request: EngineRequest<Name>,
    options: CallOptions = {},
  ): Promise<EngineReply<Name>> {
    const { signal } = options;
    let deadline: NodeJS.Timeout | undefined;
    const cancel = (): void => {
      deadline = this.cancel();
    };
    if (signal?.aborted) throw cancellation();
    signal?.addEventListener('abort', cancel);
    try {
      await this.booted;
      if (signal?.aborted) throw cancellation();
      return await this.exchange(name, request, options);
    } finally {
      signal?.removeEventListener('abort', cancel);
      clearTimeout(deadline);
    }
  }

  /** Has the engine drop its open result, or else kills it. */
  async closeResult(): Promise<void> {
    const deadline = this.cancel();
    await this.exchange('closeResult', undefined).catch(() => this.end());
    clearTimeout(deadline);
  }

  async end(): Promise<void> {
    this.death ??= cancellation();
    if (this.child.connected) this.child.disconnect();
    const deadline = setTimeout(() => this.kill(), GRACE_MS);
    await this.exited;
    clearTimeout(deadline);
  }

  /** Asks the engine to stop its statement. Unless the timer is cleared in time, the engine is killed. */
  private cancel(): NodeJS.Timeout {
    this.send({ kind: 'cancel' });
    return setTimeout(() => this.kill(), GRACE_MS);
  }

  private async exchange<Name extends EngineCall>(
    name: Name,
    request: EngineRequest<Name>,
    options: CallOptions = {},
  ): Promise<EngineReply<Name>> {
    if (this.death) throw this.death;
    const reply = await new Promise((resolve, reject) => {
      this.pending = { ...options, resolve, reject };
      this.send({ kind: 'call', name, request });
    });
    return reply as EngineReply<Name>;
  }

  private send(message: ToEngine): void {
    // Sending fails only if the process has ended, and `onExit` reports that.
    if (this.child.connected) this.child.send(message, () => undefined);
  }

  /** The hooks run here, since an engine that acts as a user may not write the operator's files. */
  private record(record: StatementRecord): void {
    for (const hook of this.hooks) callHook(hook, record).catch((error) => log(error.message));
  }

  private receive(message: FromEngine): void {
    const { pending } = this;
    if (message.kind === 'notice') pending?.onNotice?.(message.text);
    else if (message.kind === 'record') this.record(message.record);
    else if (message.kind === 'session') pending?.onSession?.(message);
    else {
      this.pending = undefined;
      this.hasGrown = message.hasGrown;
      if (message.kind === 'reply') pending?.resolve(message.reply);
      else pending?.reject(revived(message.error));
    }
  }

  private kill(): void {
    this.death ??= cancellation();
    try {
      if (this.child.pid) process.kill(-this.child.pid, 'SIGKILL');
    } catch (error) {
      // Nothing is left of the group.
      if (!isSystemError(error)) throw error;
    }
  }

  private onExit(cause: string | number | null): { isClean: boolean } {
    if (!this.death) {
      const how = typeof cause === 'number' ? `exit code ${cause}` : cause;
      log(`engine process ${this.child.pid} ended unexpectedly (${how})`);
      this.death = new HiveletError('io', `the engine process that ran this statement ended unexpectedly (${how})`, {
        hint: 'the session is still open, and a write has happened either wholly or not at all',
      });
    }
    this.kill();
    this.pending?.reject(this.death);
    return { isClean: cause === 0 || this.child.pid === undefined };
  }
}

function revived(error: SentError): Error {
  if ('stack' in error) return Object.assign(new Error('a bug in an engine process'), error);
  return new HiveletError(error.kind, error.message, error.details);
}
