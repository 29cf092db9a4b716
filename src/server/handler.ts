import { HiveletError } from '../errors';
import { Host } from '../session/host';
import { Session } from '../session/session';
import { describeColumn } from '../wire/columns';
import type { Call, Configuration, InSession, MetadataCall, OnOperation, Request, Response } from '../wire/tcli';
import { FETCH_LOG, fromInt64, ORIENTATION, PROTOCOL, STATUS } from '../wire/tcli';
import { answer } from '../wire/thrift';
import { ClientSession } from './client-session';
import { failureOf, InvalidHandle } from './failures';
import { keyOf, newHandle } from './handles';
import { infoValue } from './info';
import { LISTINGS, listMetadata } from './metadata';
import type { Operation } from './operation';
import type { Caller, Service, ServiceOptions } from './service';

type Handlers = { readonly [Name in Call]: (request: Request<Name>, caller: Caller) => Promise<Response<Name>> };

const EXECUTE_STATEMENT = 0;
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

/** TCLIService, on an engine in this process. */
export class Handler implements Service {
  private readonly sessions = new Map<string, ClientSession>();

  private constructor(
    private readonly host: Host,
    private readonly options: ServiceOptions,
    private readonly onSessionClosed?: () => void,
  ) {}

  static async open(options: ServiceOptions, onSessionClosed?: () => void): Promise<Handler> {
    const handler = new Handler(await Host.open(options.host), options, onSessionClosed);
    // A mistake in the operator's settings should stop the server, not each client.
    await handler.newSession('', {}).close();
    return handler;
  }

  get sessionCount(): number {
    return this.sessions.size;
  }

  admit(): Promise<void> {
    return Promise.resolve();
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

  drop({ link }: Caller): void {
    for (const [key, { opener }] of this.sessions) if (opener.link === link) this.closeSession(key).catch(failureOf);
  }

  private readonly handlers: Handlers = {
    ...this.metadataHandlers(),
    OpenSession: async (request, caller) => this.openSession(request, caller),
    CloseSession: (request, caller) =>
      this.inSession(request, caller, () => this.closeSession(keyOf(request.sessionHandle.sessionId))),
    SetClientInfo: (request, caller) => this.inSession(request, caller, async () => ({})),
    GetInfo: (request, caller) =>
      this.inSession(request, caller, async ({ session }) => ({
        infoValue: infoValue(request.infoType, session.user),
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
        schema: { columns: (await operation.ready()).fields.map(describeColumn) },
      })),
    FetchResults: (request, caller) => this.onOperation(request, caller, (operation) => fetch(operation, request)),
  };

  private metadataHandlers(): Pick<Handlers, MetadataCall> {
    const handlers = Object.entries(LISTINGS).map(([name, listing]) => [
      name,
      (request: Request<MetadataCall>, caller: Caller) =>
        this.inSession(request, caller, async (client) => {
          const result = await listMetadata(listing, client.session, request);
          const operationId = client.open({ givesRows: true, start: async () => result });
          return { operationHandle: { operationId, operationType: listing.operationType, hasResultSet: true } };
        }),
    ]);
    return Object.fromEntries(handlers);
  }

  private openSession(request: Request<'OpenSession'>, caller: Caller): Response<'OpenSession'> {
    const { maxSessions } = this.options;
    if (request.client_protocol < PROTOCOL.v6) refuse('a protocol older than V6, which has no columnar results,');
    if (this.sessions.size >= maxSessions) {
      throw new HiveletError('limit', `the server has ${maxSessions} sessions open, which is the limit`);
    }
    const session = this.newSession(caller.user ?? (request.username || 'anonymous'), request.configuration ?? {});
    const sessionId = newHandle();
    const key = keyOf(sessionId);
    const expire = (): void => void this.closeSession(key).catch(failureOf);
    this.sessions.set(key, new ClientSession(session, caller, this.options, expire));
    // PyHive asks for V6, and gives up on any other answer.
    const serverProtocolVersion = Math.min(request.client_protocol, PROTOCOL.v10);
    return { sessionHandle: { sessionId }, serverProtocolVersion, configuration: {} };
  }

  /** JDBC sends `use:database`, `set:hiveconf:key` and `set:hivevar:name`; other clients send plain keys. */
  private newSession(user: string, configuration: Configuration): Session {
    const { session: defaults, restrictions } = this.options;
    const { 'use:database': database = defaults.database, ...settings } = configuration;
    if (Object.keys(settings).some((key) => key.endsWith('hive.server2.proxy.user'))) refuse('hive.server2.proxy.user');
    return new Session(this.host, {
      ...defaults,
      user,
      database,
      clientSettings: Object.entries(settings).map(([key, value]) => [key.replace(/^set:/, ''), value]),
      restrictions: { ...restrictions, paths: [...restrictions.paths, this.host.warehouseFolder] },
    });
  }

  private async closeSession(key: string): Promise<object> {
    const client = this.sessions.get(key);
    this.sessions.delete(key);
    await client?.close();
    this.onSessionClosed?.();
    return {};
  }

  private inSession<T>(request: InSession, caller: Caller, call: (client: ClientSession) => Promise<T>): Promise<T> {
    const client = this.sessions.get(keyOf(request.sessionHandle?.sessionId));
    if (!client || client.opener.user !== caller.user) throw new InvalidHandle('session');
    return client.idle.during(() => call(client));
  }

  private onOperation<T>(request: OnOperation, caller: Caller, call: (operation: Operation) => Promise<T>): Promise<T> {
    const [client, key] = this.findOperation(request, caller);
    return client.use(key, call);
  }

  private findOperation(request: OnOperation, { user }: Caller): [ClientSession, string] {
    const key = keyOf(request.operationHandle?.operationId);
    for (const client of this.sessions.values())
      if (client.opener.user === user && client.holds(key)) return [client, key];
    throw new InvalidHandle('statement');
  }
}

async function execute(client: ClientSession, request: Request<'ExecuteStatement'>): Promise<OnOperation> {
  const work = client.prepare(request.statement ?? '', request.confOverlay ?? {});
  const seconds = request.queryTimeout ? Number(fromInt64(request.queryTimeout)) : 0;
  const operationId = client.open(work, Math.min(seconds * 1000, MAX_TIMER_MS));
  const operationHandle = { operationId, operationType: EXECUTE_STATEMENT, hasResultSet: work.givesRows };
  if (request.runAsync) return { operationHandle };
  const key = keyOf(operationId);
  try {
    const { fields } = await client.use(key, (operation) => operation.ready());
    return { operationHandle: { ...operationHandle, hasResultSet: fields.length > 0 } };
  } catch (error) {
    // The client gets no handle, so it could never close this.
    await client.closeOperation(key);
    throw error;
  }
}

async function fetch(operation: Operation, request: Request<'FetchResults'>): Promise<Response<'FetchResults'>> {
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
    return { ...REQUIRED_FIELDS, status: { statusCode, ...failureOf(error) } };
  }
}

function missingRequest(): never {
  throw new HiveletError('usage', 'the call holds no request');
}

function refuse(what: string): never {
  throw new HiveletError('unsupported', `${what} is not supported`);
}
