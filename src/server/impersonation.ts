import { type ChildProcess, execFile, fork } from 'node:child_process';
import { promisify } from 'node:util';
import { packagePath } from '../assets';
import { type ErrorKind, HiveletError } from '../errors';
import { defaultMemory } from '../session/host';
import { WireError } from '../wire/thrift';
import type { Caller, Service, ServiceOptions } from './service';

export interface Account {
  readonly name: string;
  readonly uid: number;
  readonly gid: number;
}

export type Order =
  | { readonly kind: 'start'; readonly account: Account; readonly options: ServiceOptions }
  | { readonly kind: 'call'; readonly message: Buffer; readonly caller: Caller }
  | { readonly kind: 'drop'; readonly caller: Caller };

export interface Report {
  /** That of the order, if this answers one. */
  readonly id?: number;
  readonly reply?: Buffer;
  readonly failure?: { readonly kind?: ErrorKind; readonly message: string };
  /** How many sessions the process has open. */
  readonly sessions: number;
}

/** What a user's process sees of the operator's environment, unless clients may read it all. */
const PLAIN_VARIABLES = /^(PATH|TZ|TMPDIR|LANG|LC_\w+)$/;

/**
 * Hands each user's calls to a process that runs as that user. The results come back through a pipe and never through
 * a file, so no permission can come between a statement and its rows.
 */
export class Impersonation implements Service {
  private readonly processes = new Map<string, UserProcess>();
  private readonly options: ServiceOptions;

  constructor(
    options: ServiceOptions,
    private readonly maxUsers: number,
  ) {
    // Processes cannot lend each other memory, so each gets an equal share of the one budget.
    const memory = Math.floor((options.host.memory ?? defaultMemory()) / maxUsers);
    this.options = { ...options, host: { ...options.host, memory } };
  }

  async admit(user: string): Promise<void> {
    await this.processOf(user);
  }

  async call(message: Buffer, caller: Caller): Promise<Buffer> {
    const child = await this.processOf(caller.user ?? '');
    const reply = await child.send({ kind: 'call', message, caller });
    if (!reply) throw new WireError('the call was not answered');
    return reply;
  }

  drop(caller: Caller): void {
    // A process that has ended has no sessions to drop.
    this.processes
      .get(caller.user ?? '')
      ?.send({ kind: 'drop', caller })
      .catch(() => undefined);
  }

  private async processOf(user: string): Promise<UserProcess> {
    let child = this.processes.get(user);
    if (!child) {
      const account = await findAccount(user);
      child = this.processes.get(user) ?? this.start(account);
    }
    await child.started;
    return child;
  }

  private start(account: Account): UserProcess {
    if (this.processes.size >= this.maxUsers) [...this.processes.values()].find((child) => child.isUnused)?.end();
    if (this.processes.size >= this.maxUsers) {
      throw new HiveletError('limit', `${this.maxUsers} users have sessions open, which is the limit`);
    }
    const child = new UserProcess(account, this.options, () => this.processes.delete(account.name));
    this.processes.set(account.name, child);
    return child;
  }
}

class UserProcess {
  readonly started: Promise<unknown>;
  private readonly child: ChildProcess;
  private readonly waiting = new Map<number | undefined, (report: Report) => void>();
  private ordersSent = 0;
  private sessions = 0;
  private ended = false;

  constructor(
    account: Account,
    options: ServiceOptions,
    private readonly onEnd: () => void,
  ) {
    const visible = ([name]: [string, unknown]): boolean =>
      options.restrictions.environment || PLAIN_VARIABLES.test(name);
    this.child = fork(packagePath('bin/as-user.js'), {
      env: Object.fromEntries(Object.entries(process.env).filter(visible)),
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
    });
    this.child.on('message', (report: Report) => {
      this.sessions = report.sessions;
      this.waiting.get(report.id)?.(report);
      this.waiting.delete(report.id);
    });
    this.child.on('error', () => this.end()).on('disconnect', () => this.end());
    this.started = this.send({ kind: 'start', account, options }).catch((error) => {
      this.end();
      throw error;
    });
  }

  get isUnused(): boolean {
    return this.sessions === 0 && this.waiting.size === 0;
  }

  async send(order: Order): Promise<Buffer | undefined> {
    if (this.ended) throw new WireError("the user's process has ended");
    const id = ++this.ordersSent;
    const { reply, failure } = await new Promise<Report>((resolve) => {
      this.waiting.set(id, resolve);
      this.child.send({ ...order, id });
    });
    if (failure) throw failure.kind ? new HiveletError(failure.kind, failure.message) : new WireError(failure.message);
    return reply;
  }

  /** The process removes its files and exits when it loses the pipe, as it also does if the server is killed. */
  end(): void {
    if (this.ended) return;
    this.ended = true;
    this.onEnd();
    if (this.child.connected) this.child.disconnect();
    for (const fail of this.waiting.values())
      fail({ sessions: 0, failure: { message: "the user's process has ended" } });
  }
}

/** Asks `id`, which knows of users in a directory service too. */
async function findAccount(name: string): Promise<Account> {
  const refuse = (reason: string): never => {
    throw new HiveletError('permission', `statements cannot run as ${name}: ${reason}`);
  };
  const ask = async (flag: string): Promise<string> =>
    (await promisify(execFile)('id', [flag, '--', name])).stdout.trim();
  const [known, uid, gid] = await Promise.all(['-un', '-u', '-g'].map(ask)).catch(() => []);
  // A number would pass for the user who has that id.
  if (known !== name) refuse('the operating system has no such user');
  if (Number(uid) === 0) refuse('they never run as root');
  if (![0, Number(uid)].includes(process.getuid?.() ?? -1)) refuse('the server was not started as root');
  return { name, uid: Number(uid), gid: Number(gid) };
}
