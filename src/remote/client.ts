import { setTimeout as sleep } from 'node:timers/promises';
import { cancellation, HiveletError } from '../errors';
import { unpooled } from '../memory';
import { type Cursor, openCursor } from '../session/connection';
import type { Field } from '../types';
import { Batch } from '../vectors/batch';
import { vectorOf } from '../vectors/builder';
import { decodeColumn, fieldOfColumn } from '../wire/columns';
import type { Transport } from '../wire/dial';
import { WireError } from '../wire/failure';
import type { Call, Configuration, Failure, InSession, OnOperation, Request, Response } from '../wire/tcli';
import { ORIENTATION, PROTOCOL, STATE, STATUS, toInt64 } from '../wire/tcli';
import { ask } from '../wire/thrift';
import { Turns } from '../wire/turns';
import { type Credentials, openTransport } from './transport';
import type { Endpoint } from './url';

const UNDER_WAY: readonly number[] = [STATE.initialized, STATE.pending, STATE.running];
const MAX_POLL_MS = 500;

/** A statement that has run. It is closed on the server once `pages` ends, or is left. */
export interface RemoteResult {
  /** None for a statement that has no result. */
  readonly fields: readonly Field[];
  readonly pages: Cursor<Batch>;
}

/** A session on a HiveServer2 or a Spark Thrift Server. */
export class Client {
  private readonly open = new Set<OnOperation>();

  private constructor(
    private readonly call: Caller,
    private readonly session: InSession,
    private readonly fetchSize: number,
    private readonly hangUp: () => void,
  ) {}

  static async connect(endpoint: Endpoint, credentials: Credentials, configuration: Configuration): Promise<Client> {
    const transport = await openTransport(endpoint, credentials).catch((error) => explain(error, endpoint));
    const call = callerOver(transport, endpoint);
    try {
      const request = { client_protocol: PROTOCOL.v10, username: credentials.user, configuration };
      const { sessionHandle, serverProtocolVersion } = await call('OpenSession', request);
      if (serverProtocolVersion < PROTOCOL.v6)
        throw new HiveletError('unsupported', 'the server is older than Hive 0.13');
      return new Client(call, { sessionHandle }, endpoint.fetchSize, transport.close);
    } catch (error) {
      transport.close();
      throw error;
    }
  }

  async execute(statement: string, signal?: AbortSignal): Promise<RemoteResult> {
    return this.follow(await this.call('ExecuteStatement', { ...this.session, statement, runAsync: true }), signal);
  }

  async list(call: 'GetSchemas' | 'GetColumns' | 'GetFunctions', schemaName?: string): Promise<RemoteResult> {
    return this.follow(await this.call(call, { ...this.session, schemaName, functionName: '%' }));
  }

  /** Cancels whatever still runs. */
  async close(): Promise<void> {
    await Promise.all([...this.open].map((operation) => this.release(operation, true)));
    await this.call('CloseSession', this.session).catch(() => undefined);
    this.hangUp();
  }

  private async follow({ operationHandle }: OnOperation, signal?: AbortSignal): Promise<RemoteResult> {
    const operation = { operationHandle };
    this.open.add(operation);
    try {
      const { hasResultSet } = await this.finished(operation, signal);
      const fields = (hasResultSet ?? operationHandle.hasResultSet) ? await this.fieldsOf(operation) : [];
      const pages = await openCursor(this.pages(operation, fields, signal));
      const isEmpty = !this.open.has(operation);
      return { fields: isEmpty && mayBeNoResult(fields) ? [] : fields, pages };
    } catch (error) {
      await this.release(operation, true);
      throw error;
    }
  }

  private async fieldsOf(operation: OnOperation): Promise<Field[]> {
    return (await this.call('GetResultSetMetadata', operation)).schema?.columns.map(fieldOfColumn) ?? [];
  }

  private async finished(operation: OnOperation, signal?: AbortSignal): Promise<Response<'GetOperationStatus'>> {
    for (let pause = 1; !signal?.aborted; pause = Math.min(2 * pause, MAX_POLL_MS)) {
      const status = await this.call('GetOperationStatus', operation);
      if (status.operationState === STATE.finished) return status;
      if (!UNDER_WAY.includes(status.operationState)) throw remoteError(status, 'the server stopped the statement');
      await sleep(pause);
    }
    throw cancellation();
  }

  /** Hive says that there are no more rows even when there are, so only an empty page is the end. */
  private async *pages(operation: OnOperation, fields: readonly Field[], signal?: AbortSignal): AsyncGenerator<Batch> {
    const request = { ...operation, orientation: ORIENTATION.next, maxRows: toInt64(this.fetchSize) };
    try {
      while (fields.length > 0) {
        if (signal?.aborted) throw cancellation();
        const columns = (await this.call('FetchResults', request)).results?.columns;
        if (!columns?.length && mayBeNoResult(fields)) return;
        if (columns?.length !== fields.length)
          throw new HiveletError('data', 'the server sent a page without its columns');
        const values = fields.map((field, index) => decodeColumn(columns[index], field));
        const [{ length }] = values;
        if (values.some((column) => column.length !== length)) {
          throw new HiveletError('data', 'the server sent a page whose columns differ in length');
        }
        if (length === 0) return;
        yield new Batch(
          length,
          fields.map(({ type }, index) => vectorOf(type, values[index], unpooled)),
        );
      }
    } finally {
      await this.release(operation, false);
    }
  }

  /** A failure here would only hide the statement's own outcome. */
  private async release(operation: OnOperation, cancels: boolean): Promise<void> {
    if (!this.open.delete(operation)) return;
    if (cancels) await this.call('CancelOperation', operation).catch(() => undefined);
    await this.call('CloseOperation', operation).catch(() => undefined);
  }
}

/** Spark describes a statement without a result as having one column of this name, and then sends no column. */
const mayBeNoResult = (fields: readonly Field[]): boolean => fields.length === 1 && fields[0].name === 'Result';

type Caller = <Name extends Call>(name: Name, request: Request<Name>) => Promise<Response<Name>>;

/** Makes one call at a time, and throws what the server reports as a failure. */
function callerOver({ exchange }: Transport, endpoint: Endpoint): Caller {
  const turns = new Turns();
  return async (name, request) => {
    const response = await turns.take(() => ask(exchange, name, request)).catch((error) => explain(error, endpoint));
    if (response.status.statusCode >= STATUS.error) throw remoteError(response.status, `the server refused ${name}`);
    return response;
  };
}

/** Leaves out the stack trace that a Java server appends. */
function remoteError({ errorMessage, sqlState }: Failure, fallback: string): HiveletError {
  const [cause] = (errorMessage || fallback).split(/\n\s+at /);
  return new HiveletError(
    'semantic',
    `${cause.trim().replace(/\s*\n\s*/g, ' ')}${sqlState ? ` (SQLSTATE ${sqlState})` : ''}`,
  );
}

function explain(error: unknown, { host, port }: Endpoint): never {
  if (!(error instanceof WireError)) throw error;
  throw new HiveletError('io', `cannot talk to the server at ${host}:${port}: ${error.message}`, {
    hint: "check that it is running, and that the URL's auth, ssl and transportMode are as it expects",
  });
}
