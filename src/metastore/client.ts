// One connection to one of a metastore's servers. Every call only reads, so a call whose connection fails can safely
// be made again, on the next server.
import { setTimeout as pause } from 'node:timers/promises';
import { cancellation, HiveletError } from '../errors';
import { dial, logInWithTicket, readTrusted, type Transport } from '../wire/dial';
import { WireError } from '../wire/failure';
import { ApplicationFailure, decodeReply, encodeCall, shapes } from '../wire/thrift/schema';
import { CALLS, type CallDefinition, type CallName, type CallOutcome } from './protocol';
import type { MetastoreAddress, MetastoreOptions } from './settings';

/** Every exception of the metastore has its message as its first field. */
const EXCEPTION = shapes.struct({ message: [1, shapes.string] });

export class MetastoreClient {
  private isClosed = false;
  private transport: Transport | undefined;
  /** The place in the list of the address that is in use, or is to be tried next. */
  private current = 0;

  constructor(private readonly options: MetastoreOptions) {}

  /** One call at a time. */
  async call(name: CallName, parameters: object): Promise<CallOutcome<unknown>> {
    for (let retries = this.options.callRetries; ; retries--) {
      this.transport ??= await this.connect();
      if (this.isClosed) this.transport.close();
      try {
        return await exchangeCall(this.transport, name, parameters);
      } catch (error) {
        if (!(error instanceof WireError)) throw error;
        const { uri } = this.moveOn();
        if (retries > 0) continue;
        throw new HiveletError('io', `the metastore at ${uri} failed during ${name}: ${error.message}`, {
          hint: this.hintFor(error.message),
        });
      }
    }
  }

  /** A call that is still going fails. */
  close(): void {
    this.isClosed = true;
    this.transport?.close();
  }

  /** Gives up the current address, and returns it. */
  private moveOn(): MetastoreAddress {
    const { addresses } = this.options;
    const address = addresses[this.current];
    this.transport?.close();
    this.transport = undefined;
    this.current = (this.current + 1) % addresses.length;
    return address;
  }

  private async connect(): Promise<Transport> {
    const { addresses, connectRounds, retryDelayMs } = this.options;
    const reasons = new Map<string, string>();
    for (let attempt = 0; attempt < connectRounds * addresses.length; attempt++) {
      if (attempt > 0 && attempt % addresses.length === 0) await pause(retryDelayMs);
      if (this.isClosed) throw cancellation();
      try {
        return await this.open(addresses[this.current]);
      } catch (error) {
        if (!(error instanceof WireError)) throw error;
        reasons.set(this.moveOn().uri, error.message);
      }
    }
    const failures = Array.from(reasons, ([uri, reason]) => `${uri} (${reason})`).join(' or ');
    throw new HiveletError('io', `cannot reach the metastore at ${failures}`, { hint: this.hintFor(failures) });
  }

  private async open({ host, port, uri }: MetastoreAddress): Promise<Transport> {
    const { tls, trusted, framed, connectMs, silenceMs, principal, user } = this.options;
    const ca = trusted === undefined ? undefined : readTrusted(trusted);
    const refusal = (reason: string): Error =>
      new HiveletError('permission', `the metastore at ${uri} refused the login: ${reason.trim().slice(0, 500)}`);
    return dial({ host, port, tls, ca, framed, loginMs: connectMs, silenceMs }, async (channel) => {
      if (principal) await logInWithTicket(channel, principal.replace('/_HOST', `/${host.toLowerCase()}`), refusal);
      // The first exchange counts as part of connecting, so a server that accepts and then hangs is soon passed over.
      // As in Hive's client, a server that will not take the name is used all the same.
      const exchange = (message: Buffer): Promise<Buffer> => channel.write(message).then(() => channel.read());
      if (user !== undefined) await exchangeCall({ exchange }, 'set_ugi', { user, groups: [] });
    });
  }

  /** A server that expects another transport does not say so: it hangs up, or answers with what seems nonsense. */
  private hintFor(failure: string): string | undefined {
    if (/did not answer within/.test(failure)) return 'hive.metastore.client.socket.timeout sets how long to wait';
    if (!/closed|ECONNRESET|not Thrift|SASL|over the limit|not answer/.test(failure)) return undefined;
    return "check that it is a metastore, and that hive.metastore.sasl.enabled, use.SSL and thrift.framed.transport.enabled are as in the cluster's hive-site.xml";
  }
}

async function exchangeCall(
  { exchange }: Pick<Transport, 'exchange'>,
  name: CallName,
  values: object,
): Promise<CallOutcome<unknown>> {
  const { parameters, result, missing }: CallDefinition<object, unknown> = CALLS[name];
  // A reply is a struct with one field: number 0 for the result, or the number of a declared exception.
  const outcome = shapes.struct({ 0: [0, result], 1: [1, EXCEPTION], 2: [2, EXCEPTION], 3: [3, EXCEPTION] });
  try {
    const reply = decodeReply(name, outcome, await exchange(encodeCall(name, parameters, values)));
    if (reply[0] !== undefined) return { kind: 'result', result: reply[0] };
    const thrown = ([1, 2, 3] as const).find((id) => reply[id]);
    const message = (thrown && reply[thrown]?.message) || 'no reason was given';
    return { kind: thrown && thrown === missing ? 'missing' : 'exception', message };
  } catch (error) {
    if (!(error instanceof ApplicationFailure)) throw error;
    return { kind: error.isUnknownMethod ? 'unknownCall' : 'exception', message: error.message };
  }
}
