import { HiveletError } from '../errors';
import type { Statement } from '../parser/ast';
import type { Result, RunOptions } from '../session/connection';
import { statementsOf } from '../session/script';
import type { Session } from '../session/session';
import type { Configuration, Handle } from '../wire/tcli';
import { Turns } from '../wire/turns';
import { InvalidHandle } from './failures';
import { IdleTimer, keyOf, newHandle } from './handles';
import { Operation } from './operation';
import type { Caller, ServiceOptions } from './service';

/** Something to run in a session. A client must be told whether it gives rows before it has run. */
export interface Work {
  readonly givesRows: boolean;
  start(options: RunOptions): Promise<Result>;
}

/** A client's session, and the operations that it has open. */
export class ClientSession {
  readonly idle: IdleTimer;
  private readonly operations = new Map<string, { readonly operation: Operation; readonly idle: IdleTimer }>();
  /** Statements start in the order that they came. Their results may then be read side by side. */
  private readonly turns = new Turns();

  constructor(
    readonly session: Session,
    readonly opener: Caller,
    private readonly limits: ServiceOptions,
    expire: () => void,
  ) {
    this.idle = new IdleTimer(limits.idleSessionMs, expire);
  }

  /** `overlay` holds settings for this statement alone. */
  prepare(text: string, overlay: Configuration): Work {
    const [statement, ...more] = statementsOf({ name: '<statement>', text });
    if (!statement || more.length > 0) throw new HiveletError('syntax', 'a call must hold exactly one statement');
    return {
      givesRows: givesRows(this.session.parse(statement)),
      start: async (options) => {
        const result = await this.session.execute(statement, { ...options, settings: Object.entries(overlay) });
        if (result.kind === 'source' || result.kind === 'quit') throw forClients(result.kind);
        return result;
      },
    };
  }

  open(work: Work, timeoutMs?: number): Handle {
    const { maxStatements, idleStatementMs } = this.limits;
    if (this.operations.size >= maxStatements) {
      throw new HiveletError('limit', `this session has ${maxStatements} statements open, which is the limit`, {
        hint: 'close one first',
      });
    }
    const handle = newHandle();
    const key = keyOf(handle);
    const operation = new Operation((options) => this.turns.take(() => work.start(options)), timeoutMs);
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
    await Promise.all([...this.operations.keys()].map((key) => this.closeOperation(key)));
    await this.session.close();
  }
}

function givesRows(statement: Statement): boolean {
  const { kind } = statement;
  if (kind === 'source' || kind === 'quit') throw forClients(kind);
  if (statement.kind === 'resource') return statement.action === 'list';
  return /^(query|explain|show|describe|dfs|shell|repairTable)/.test(kind);
}

function forClients(command: string): HiveletError {
  return new HiveletError('unsupported', `${command.toUpperCase()} is a command of the client, not of the server`);
}
