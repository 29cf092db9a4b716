// Statements run in engine processes, and an engine works for one statement at a time. Whatever a statement does to
// its engine, be it to keep it busy, crash it or get it killed, therefore touches nobody else. An engine remembers
// nothing between statements: the server keeps each session's state, and sends it along.
//
// A statement leases an engine until its result has been read. When the last engine is taken, the open results are
// asked to move their rows to disk and give theirs back, so the number of processes does not grow with the results.
import { cancellation, HiveletError } from '../errors';
import type { Hook } from '../session/hooks';
import type { Account, EngineCall, EngineReply, EngineRequest, EngineSettings } from './engine/messages';
import { EngineProcess } from './engine-process';

/** So many idle engines stay, so that when one client takes the first, the next client finds another that is ready. */
const WARM_ENGINES = 2;

/** An idle engine that is surplus or has grown waits this long for more work before it is ended. */
const LINGER_MS = 1000;

export interface Lease {
  readonly engine: EngineProcess;
  /** The holder sets this once it only waits for its client. It may be called many times. */
  onWanted(giveBack: () => void): void;
  /** The holder tried to give the engine back, and now cannot until its client reads on. */
  pin(): void;
  release(): void;
}

export interface LeaseRequest {
  /** Whom the engine must run as, under impersonation. */
  readonly account?: Account;
  /** One engine beyond the pool's size is kept for brief calls, so that clients can log in while all others are busy. */
  readonly isBrief?: boolean;
  readonly signal?: AbortSignal;
}

interface Waiter extends LeaseRequest {
  resolve(lease: Lease): void;
  reject(error: HiveletError): void;
}

interface Holder {
  readonly isBrief?: boolean;
  isPinned?: boolean;
  giveBack?: () => void;
}

export class EnginePool {
  private readonly running = new Set<EngineProcess>();
  /** Each idle engine, with the timer that may end it. */
  private readonly idle = new Map<EngineProcess, NodeJS.Timeout>();
  private readonly holders = new Set<Holder>();
  private readonly waiters = new Set<Waiter>();
  private readonly sweeps = new Set<Promise<unknown>>();
  private isClosing = false;

  constructor(
    /** How many statements can run at once. */
    private readonly size: number,
    private readonly settings: EngineSettings,
    private readonly hooks: readonly Hook[] = [],
  ) {}

  /** Waits for an engine, first come, first served. */
  async lease(request: LeaseRequest): Promise<Lease> {
    const { signal } = request;
    if (signal?.aborted) throw cancellation();
    let giveUp = (): void => undefined;
    return new Promise<Lease>((resolve, reject) => {
      const waiter = { ...request, resolve, reject };
      giveUp = () => this.waiters.delete(waiter) && reject(cancellation());
      signal?.addEventListener('abort', giveUp);
      this.waiters.add(waiter);
      this.dispatch();
    }).finally(() => signal?.removeEventListener('abort', giveUp));
  }

  /** Makes one brief call. */
  async call<Name extends EngineCall>(
    name: Name,
    request: EngineRequest<Name>,
    { account, signal }: LeaseRequest,
  ): Promise<EngineReply<Name>> {
    const lease = await this.lease({ account, signal, isBrief: true });
    try {
      return await lease.engine.call(name, request, { signal });
    } finally {
      lease.release();
    }
  }

  /** Call it once every lease has been released. */
  async close(): Promise<void> {
    this.isClosing = true;
    await Promise.all(this.sweeps);
    await Promise.all([...this.running].map((engine) => this.retire(engine)));
  }

  private dispatch(): void {
    for (const waiter of this.waiters) {
      const statements = this.statementHolders();
      const isFull = !waiter.isBrief && statements.length >= this.size;
      if (isFull && statements.every(({ isPinned }) => isPinned)) this.refuse(waiter);
      else if (!isFull && this.holders.size <= this.size) this.grant(waiter);
    }
    const statements = this.statementHolders();
    if (statements.length >= this.size) for (const { giveBack } of statements) giveBack?.();
  }

  private statementHolders(): Holder[] {
    return [...this.holders].filter(({ isBrief }) => !isBrief);
  }

  /** Waiting could be for ever, since the results that hold the engines may be this very client's. */
  private refuse(waiter: Waiter): void {
    this.waiters.delete(waiter);
    waiter.reject(
      new HiveletError('limit', 'every engine is held by a result with more unread rows than --max-unread allows', {
        hint: 'read or close one first',
      }),
    );
  }

  private grant(waiter: Waiter): void {
    const { account, isBrief } = waiter;
    const engine = this.takeEngine(account);
    const holder: Holder = { isBrief };
    this.waiters.delete(waiter);
    this.holders.add(holder);
    this.startSpares(account);
    const update = (change: Holder): void => {
      Object.assign(holder, change);
      this.dispatch();
    };
    waiter.resolve({
      engine,
      onWanted: (giveBack) => update({ giveBack }),
      pin: () => update({ isPinned: true }),
      release: () => {
        if (!this.holders.delete(holder)) return;
        if (engine.isAlive) this.park(engine);
        this.dispatch();
      },
    });
  }

  private takeEngine(account: Account | undefined): EngineProcess {
    const suitable = this.idleEnginesOf(account);
    const engine = suitable.findLast(({ isBooted }) => isBooted) ?? suitable[0];
    if (engine) return this.unpark(engine);
    // An engine can never change its user, so another user's makes way.
    const [longestIdle] = this.idle.keys();
    if (longestIdle && !this.hasRoom()) void this.retire(longestIdle);
    return this.start(account);
  }

  private idleEnginesOf(account: Account | undefined): EngineProcess[] {
    return [...this.idle.keys()].filter((engine) => engine.isAlive && engine.account?.name === account?.name);
  }

  private hasRoom(): boolean {
    return this.holders.size + this.idle.size <= this.size;
  }

  /** An engine takes longer to start than a small statement to run, so the next is started before it is needed. */
  private startSpares(account: Account | undefined): void {
    const wanted = Math.max(1, WARM_ENGINES - this.holders.size);
    for (let spares = this.idleEnginesOf(account).length; spares < wanted; spares++) {
      if (this.hasRoom() && !this.isClosing) this.park(this.start(account));
    }
  }

  private start(account: Account | undefined): EngineProcess {
    const engine = new EngineProcess(account, this.settings, this.hooks);
    this.running.add(engine);
    void engine.exited.then(({ isClean }) => {
      this.running.delete(engine);
      this.unpark(engine);
      // One that died while it booted has no files, and its successor would most likely die too.
      if (!isClean && engine.isBooted && !this.isClosing) this.sweep(account);
    });
    return engine;
  }

  /** An engine removes what a dead one left, since under impersonation the server must not touch users' files. */
  private sweep(account: Account | undefined): void {
    const sweep = this.call('sweep', undefined, { account }).catch(() => undefined);
    this.sweeps.add(sweep);
    void sweep.then(() => this.sweeps.delete(sweep));
  }

  private park(engine: EngineProcess): void {
    const reconsider = (): void => {
      if (!engine.hasGrown && this.idle.size <= WARM_ENGINES) return;
      void this.retire(engine);
      if (this.idle.size < WARM_ENGINES) this.startSpares(engine.account);
    };
    this.idle.set(engine, setTimeout(reconsider, LINGER_MS));
  }

  private unpark(engine: EngineProcess): EngineProcess {
    clearTimeout(this.idle.get(engine));
    this.idle.delete(engine);
    return engine;
  }

  private retire(engine: EngineProcess): Promise<void> {
    return this.unpark(engine).end();
  }
}
