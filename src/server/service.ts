import { HiveletError } from '../errors';
import type { Call, InSession, MetadataCall, OnOperation, Request, Response } from '../wire/tcli';
import { FETCH_LOG, fromInt64, ORIENTATION, PROTOCOL, STATUS } from '../wire/tcli';
import { answer, type Fetched } from '../wire/thrift';
import { findAccount } from './accounts';
import { type Caller, ClientSession, type SessionLimits } from './client-session';
import type { Account, Work } from './engine/messages';
import { LISTINGS } from './engine/metadata';
import { clientFailureOf, InvalidHandle, log } from './failures';
import { keyOf, newHandle } from './handles';
import { infoValue } from './info';
import type { Operation } from './operation';
import type { EnginePool } from './pool';

export interface ServiceOptions extends SessionLimits {
  /** Each user's statements run under the operating-system account of the same name. */
  readonly doAs: boolean;
  /** How many users may have sessions open, under `doAs`. */
  readonly maxUsers: number;
  readonly maxSessions: number;
}

type Answer<Name extends Call> = Name extends 'FetchResults' ? Fetched : Response<Name>;
type Handlers = { readonly [Name in Call]: (request: Request<Name>, caller: Caller) => Promise<Answer<Name>> };

const EXECUTE_STATEMENT = 0;
const PROXY_USER = 'hive.server2.proxy.user';
const MAX_TIMER_MS = 2 ** 31 - 1;

const UNSUPPORTED = [
  'GetDelegationToken',
  'CancelDelegationToken',
  'RenewDelegationToken',
  'UploadData',
  'DownloadData',
];

/** Fields that Thrift requires even of a response that reports an error. */
const REQUIRED_FIELDS = { serverProtocolVersion: PROTOCOL.v6, infoValue: { stringValue: '' } };

/** Answers TCLIService's calls. It keeps the sessions, and leaves all work that could take long to the pool's engines. */
export class Service {
  private readonly sessions = new Map<string, ClientSession>();
  /** The sessions that are gone for their clients, but still have statements to stop and tables to drop. */
  private readonly closing = new Set<Promise<void>>();
  private isClosed = false;

  constructor(
    private readonly pool: EnginePool,
    private readonly options: ServiceOptions,
  ) {}

  /** Gives the account that a user's statements run under, if that is not the server's, or refuses the user. */
  async admit(user: string): Promise<Account | undefined> {
    if (!this.options.doAs) return undefined;
    const known = [...this.sessions.values()].find(({ owner }) => owner.user === user);
    const account = known?.owner.account ?? (await findAccount(user));
    this.checkUserLimit(user);
    return account;
  }

  call(message: Buffer, caller: Caller): Promise<Buffer> {
    const refusals = UNSUPPORTED.map((name) => [name, () => refuse(name)] as const);
    const handlers = [...Object.entries(this.handlers), ...refusals].map(([name, handle]) => [
      name,
      (request: never) => withStatus(() => handle(request ?? missingRequest(), caller)),
    ]);
    const GetQueryId = ({ operationHandle }: OnOperation): object => ({
      queryId: operationHandle.operationId.guid.toString('hex'),
    });
    return answer(message, { ...Object.fromEntries(handlers), GetQueryId });
  }

  /** Closes the sessions that a connection opened. */
  drop({ link }: Caller): void {
    for (const [key, { owner }] of this.sessions) if (owner.caller.link === link) void this.closeSession(key);
  }

  /** Stops every statement, drops every temporary table, and ends the engines. */
  async close(): Promise<void> {
    this.isClosed = true;
    for (const key of this.sessions.keys()) void this.closeSession(key);
    await Promise.all(this.closing);
    await this.pool.close();
  }

  private readonly handlers: Handlers = {
    ...this.metadataHandlers(),
    OpenSession: (request, caller) => this.openSession(request, caller),
    CloseSession: (request, caller) =>
      this.inSession(request, caller, () => this.closeSession(keyOf(request.sessionHandle.sessionId))),
    SetClientInfo: (request, caller) => this.inSession(request, caller, async () => ({})),
    GetInfo: (request, caller) =>
      this.inSession(request, caller, async ({ owner }) => ({
        infoValue: infoValue(request.infoType, owner.user),
      })),
    ExecuteStatement: (request, caller) => this.inSession(request, caller, (client) => execute(client, request)),
    GetOperationStatus: (request, caller) => this.onOperation(request, caller, (operation) => operation.status()),
    CancelOperation: (request, caller) =>
      this.onOperation(request, caller, (operation) => operation.stop().then(() => ({}))),
    CloseOperation: async (request, caller) => {
      const [client, key] = this.findOperation(request, caller);
      await client.idle.during(() => client.closeOperation(key));
      return {};
    },
    GetResultSetMetadata: (request, caller) =>
      this.onOperation(request, caller, async (operation) => ({
        schema: { columns: (await operation.ready()).columns },
      })),
    FetchResults: (request, caller) => this.onOperation(request, caller, (operation) => fetch(operation, request)),
  };

  private metadataHandlers(): Pick<Handlers, MetadataCall> {
    const handlers = Object.entries(LISTINGS).map(([call, { operationType }]) => [
      call,
      (search: Request<MetadataCall>, caller: Caller) =>
        this.inSession(search, caller, (client) =>
          runToFirstRows(client, { kind: 'metadata', call: call as MetadataCall, search }, operationType),
        ),
    ]);
    return Object.fromEntries(handlers);
  }

  private async openSession(request: Request<'OpenSession'>, caller: Caller): Promise<Response<'OpenSession'>> {
    const configuration = request.configuration ?? {};
    if (request.client_protocol < PROTOCOL.v6) refuse('a protocol older than V6, which has no columnar results,');
    if (Object.keys(configuration).some((key) => key.endsWith(PROXY_USER))) refuse(PROXY_USER);
    const user = caller.user ?? (request.username || 'anonymous');
    const account = await this.admit(user);
    this.checkRoomFor(user);
    const sessionId = newHandle();
    const key = keyOf(sessionId);
    const expire = (): void => void this.closeSession(key);
    const client = new ClientSession({ caller, user, account }, this.pool, this.options, expire);
    this.sessions.set(key, client);
    try {
      await client.idle.during(() => client.begin(configuration));
    } catch (error) {
      await this.closeSession(key);
      throw error;
    }
    // PyHive asks for V6, and gives up on any other answer.
    const serverProtocolVersion = Math.min(request.client_protocol, PROTOCOL.v10);
    return { sessionHandle: { sessionId }, serverProtocolVersion, configuration: {} };
  }

  private checkRoomFor(user: string): void {
    const { maxSessions } = this.options;
    if (this.isClosed) throw new HiveletError('cancelled', 'the server is stopping');
    if (this.sessions.size >= maxSessions) {
      throw new HiveletError('limit', `the server has ${maxSessions} sessions open, which is the limit`);
    }
    this.checkUserLimit(user);
  }

  private checkUserLimit(user: string): void {
    const { doAs, maxUsers } = this.options;
    const users = new Set([...this.sessions.values()].map(({ owner }) => owner.user));
    if (doAs && users.add(user).size > maxUsers) {
      throw new HiveletError('limit', `${maxUsers} users have sessions open, which is the limit`);
    }
  }

  /** The session is gone whatever happens, so a failure to tidy up after it goes to the log. */
  private async closeSession(key: string): Promise<object> {
    const client = this.sessions.get(key);
    if (!client) return {};
    this.sessions.delete(key);
    const closed = client
      .close()
      .catch((error) => log(`while closing a session: ${clientFailureOf(error).errorMessage}`));
    this.closing.add(closed);
    await closed;
    this.closing.delete(closed);
    return {};
  }

  private inSession<T>(request: InSession, caller: Caller, call: (client: ClientSession) => Promise<T>): Promise<T> {
    const client = this.sessions.get(keyOf(request.sessionHandle?.sessionId));
    if (!client || client.owner.caller.user !== caller.user) throw new InvalidHandle('session');
    return client.idle.during(() => call(client));
  }

  private onOperation<T>(request: OnOperation, caller: Caller, call: (operation: Operation) => Promise<T>): Promise<T> {
    const [client, key] = this.findOperation(request, caller);
    return client.use(key, call);
  }

  private findOperation(request: OnOperation, { user }: Caller): [ClientSession, string] {
    const key = keyOf(request.operationHandle?.operationId);
    for (const client of this.sessions.values())
      if (client.owner.caller.user === user && client.holds(key)) return [client, key];
    throw new InvalidHandle('statement');
  }
}

async function execute(client: ClientSession, request: Request<'ExecuteStatement'>): Promise<OnOperation> {
  const text = request.statement ?? '';
  const work = { kind: 'statement', text, overlay: request.confOverlay ?? {} } as const;
  const seconds = request.queryTimeout ? Number(fromInt64(request.queryTimeout)) : 0;
  const timeoutMs = Math.min(seconds * 1000, MAX_TIMER_MS);
  if (!request.runAsync) return runToFirstRows(client, work, EXECUTE_STATEMENT, timeoutMs);
  const hasResultSet = await client.givesRows(text, timeoutMs);
  const operationId = client.open(work, timeoutMs);
  return { operationHandle: { operationId, operationType: EXECUTE_STATEMENT, hasResultSet } };
}

async function runToFirstRows(
  client: ClientSession,
  work: Work,
  operationType: number,
  timeoutMs?: number,
): Promise<OnOperation> {
  const operationId = client.open(work, timeoutMs);
  const key = keyOf(operationId);
  try {
    const { result } = await client.use(key, (operation) => operation.ready());
    return { operationHandle: { operationId, operationType, hasResultSet: result !== undefined } };
  } catch (error) {
    // The client gets no handle, so it could never close this.
    await client.closeOperation(key);
    throw error;
  }
}

async function fetch(operation: Operation, request: Request<'FetchResults'>): Promise<Fetched> {
  const { orientation, maxRows, fetchType } = request;
  if (fetchType === FETCH_LOG) return operation.fetchLog();
  if (orientation !== ORIENTATION.next && orientation !== ORIENTATION.first) refuse('scrolling through a result');
  const count = maxRows ? Number(fromInt64(maxRows)) : 0;
  // An empty page would be taken for the end.
  if (count < 1) throw new HiveletError('usage', 'a fetch must ask for at least one row');
  return operation.fetch(count, orientation === ORIENTATION.first);
}

async function withStatus(respond: () => Promise<object>): Promise<object> {
  try {
    return { ...(await respond()), status: { statusCode: STATUS.success } };
  } catch (error) {
    const statusCode = error instanceof InvalidHandle ? STATUS.invalidHandle : STATUS.error;
    return { ...REQUIRED_FIELDS, status: { statusCode, ...clientFailureOf(error) } };
  }
}

function missingRequest(): never {
  throw new HiveletError('usage', 'the call holds no request');
}

function refuse(what: string): never {
  throw new HiveletError('unsupported', `${what} is not supported`);
}
