import { ownedName } from '../catalog';
import { cancellation, HiveletError } from '../errors';
import type { Configuration, Handle } from '../wire/tcli';
import { Turns } from '../wire/turns';
import type { Account, SessionUpdate, Snapshot, Work } from './engine/messages';
import type { CallOptions } from './engine-process';
import { InvalidHandle } from './failures';
import { IdleTimer, keyOf, newHandle } from './handles';
import { OpenResult, type ResultLimits } from './open-result';
import { Operation, type OperationOutcome, timedOut } from './operation';
import type { EnginePool } from './pool';

/** Who sent a call. */
export interface Caller {
  /** The name that the transport logged in with. A client without SASL has none. */
  readonly user?: string;
  /** The connection, if sessions end with it. Over HTTP they do not. */
  readonly link?: number;
}

export interface SessionOwner {
  readonly caller: Caller;
  /** What `current_user()` gives. */
  readonly user: string;
  /** Whom the statements run as, under impersonation. */
  readonly account?: Account;
}

export interface SessionLimits extends ResultLimits {
  readonly maxStatements: number;
  readonly idleSessionMs: number;
  readonly idleStatementMs: number;
}

/** A client's session: its state, which any engine can take up, and the operations that it has open. */
export class ClientSession {
  readonly idle: IdleTimer;
  private snapshot: Snapshot = Buffer.alloc(0);
  private hasHadTemporaryTables = false;
  private readonly operations = new Map<string, { readonly operation: Operation; readonly idle: IdleTimer }>();
  /** Statements start in the order that they came. Their results may then be read side by side. */
  private readonly turns = new Turns();
  private readonly closing = new AbortController();

  constructor(
    readonly owner: SessionOwner,
    private readonly pool: EnginePool,
    private readonly limits: SessionLimits,
    expire: () => void,
  ) {
    this.idle = new IdleTimer(limits.idleSessionMs, expire);
  }

  /** Applies the client's settings, or throws if they are wrong. Call it before anything else. */
  async begin(configuration: Configuration): Promise<void> {
    const { user, account } = this.owner;
    const request = { user, configuration, temporaryFolderName: ownedName() };
    this.snapshot = await this.pool.call('openSession', request, { account, signal: this.closing.signal });
  }

  /** A client must be told of a syntax error, and whether a statement gives rows, before it has run. */
  async givesRows(text: string, timeoutMs: number): Promise<boolean> {
    const timeout = timeoutMs > 0 ? AbortSignal.timeout(timeoutMs) : undefined;
    const signal = timeout ? AbortSignal.any([timeout, this.closing.signal]) : this.closing.signal;
    try {
      return await this.pool.call(
        'inspect',
        { snapshot: this.snapshot, text },
        { account: this.owner.account, signal },
      );
    } catch (error) {
      throw timeout?.aborted ? timedOut(timeoutMs) : error;
    }
  }

  open(work: Work, timeoutMs?: number): Handle {
    const { maxStatements, idleStatementMs } = this.limits;
    if (this.closing.signal.aborted) throw new InvalidHandle('session');
    if (this.operations.size >= maxStatements) {
      throw new HiveletError('limit', `this session has ${maxStatements} statements open, which is the limit`, {
        hint: 'close one first',
      });
    }
    const handle = newHandle();
    const key = keyOf(handle);
    const operation = new Operation(
      (options) => (work.kind === 'metadata' ? this.start(work, options) : this.startInTurn(work, options)),
      timeoutMs,
    );
    const idle = new IdleTimer(idleStatementMs, () => this.closeOperation(key));
    this.operations.set(key, { operation, idle });
    // A statement is not idle while it runs. Its failure is for the client to ask about.
    idle.during(() => operation.ready()).catch(() => undefined);
    return handle;
  }

  holds(key: string): boolean {
    return this.operations.has(key);
  }

  use<T>(key: string, call: (operation: Operation) => Promise<T> | T): Promise<T> {
    const open = this.operations.get(key);
    if (!open) throw new InvalidHandle('statement');
    return this.idle.during(() => open.idle.during(() => call(open.operation)));
  }

  async closeOperation(key: string): Promise<void> {
    const open = this.operations.get(key);
    open?.idle.stop();
    await open?.operation.stop();
    this.operations.delete(key);
  }

  async close(): Promise<void> {
    this.idle.stop();
    this.closing.abort();
    await Promise.all([...this.operations.keys()].map((key) => this.closeOperation(key)));
    const { account } = this.owner;
    if (this.hasHadTemporaryTables) await this.pool.call('dropTemporaryTables', this.snapshot, { account });
  }

  /** A statement that is cancelled while it waits for an earlier one ends at once, and does nothing when its turn comes. */
  private startInTurn(work: Work, options: CallOptions): Promise<OperationOutcome> {
    return new Promise((resolve, reject) => {
      const giveUp = (): void => reject(cancellation());
      options.signal?.addEventListener('abort', giveUp);
      void this.turns.take(() => {
        options.signal?.removeEventListener('abort', giveUp);
        return this.start(work, options).then(resolve, reject);
      });
    });
  }

  private async start(work: Work, options: CallOptions): Promise<OperationOutcome> {
    const isBrief = work.kind === 'metadata';
    const lease = await this.pool.lease({ account: this.owner.account, isBrief, signal: options.signal });
    let result: OpenResult | undefined;
    try {
      const request = { snapshot: this.snapshot, work };
      const started = await lease.engine.call('start', request, { ...options, onSession: this.remember });
      // A brief call must give its engine back, however long its listing is.
      const limits = isBrief ? { ...this.limits, maxUnreadBytes: Number.POSITIVE_INFINITY } : this.limits;
      if (started.columns.length > 0) result = new OpenResult(lease, options, limits);
      if (isBrief) await result?.drain();
      return { ...started, result };
    } finally {
      if (!result) lease.release();
    }
  }

  private readonly remember = ({ snapshot, hasTemporaryTables }: SessionUpdate): void => {
    this.snapshot = snapshot;
    this.hasHadTemporaryTables ||= hasTemporaryTables;
  };
}
