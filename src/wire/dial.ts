// The client's end of Thrift over a socket, for HiveServer2 and the metastore alike: connecting, TLS and the login.
import { once } from 'node:events';
import { connect, isIP, type Socket } from 'node:net';
import { connect as connectTls } from 'node:tls';
import { HiveletError } from '../errors';
import { localFileSystem } from '../storage';
import { Channel, SASL, type SaslStep } from './channel';
import { broken } from './failure';
import { NO_SECURITY_LAYER, SecurityContext } from './gssapi';
import type { Exchange } from './thrift';

export interface Transport {
  /** One call at a time. */
  readonly exchange: Exchange;
  close(): void;
}

export interface DialOptions {
  readonly host: string;
  readonly port: number;
  readonly tls: boolean;
  /** The certificates to trust in place of the usual ones. */
  readonly ca?: string;
  readonly framed?: boolean;
  /** How long connecting and logging in may take together. */
  readonly loginMs: number;
  /** How long the server may be silent while a reply is due. Without it, or with 0, there is no limit. */
  readonly silenceMs?: number;
}

/** Makes the error for a login that the server did not accept, since only the caller knows what to advise. */
type LoginRefusal = (reason: string) => Error;

const MAX_REPLY_BYTES = 2 ** 30;
const KEEP_ALIVE_MS = 60_000;

export async function dial(options: DialOptions, logIn: (channel: Channel) => Promise<void>): Promise<Transport> {
  const { host, port, tls, ca, framed, loginMs, silenceMs = 0 } = options;
  const servername = isIP(host) ? undefined : host;
  const socket: Socket = tls ? connectTls({ host, port, ca, servername }) : connect({ host, port });
  const channel = new Channel(socket, MAX_REPLY_BYTES, framed);
  const deadline = setTimeout(() => socket.destroy(new Error('it does not answer')), loginMs);
  try {
    await once(socket, tls ? 'secureConnect' : 'connect').catch(broken);
    socket.setNoDelay().setKeepAlive(true, KEEP_ALIVE_MS);
    await logIn(channel);
  } catch (error) {
    socket.destroy();
    throw error;
  } finally {
    clearTimeout(deadline);
  }
  socket.on('timeout', () => socket.destroy(new Error(`it did not answer within ${silenceMs / 1000} s`)));
  return {
    async exchange(message): Promise<Buffer> {
      socket.setTimeout(silenceMs);
      await channel.write(message);
      return channel.read().finally(() => socket.setTimeout(0));
    },
    close: () => socket.destroy(),
  };
}

export function readTrusted(path: string): string {
  const text = localFileSystem.readAll(path).toString('latin1');
  if (text.includes('-----BEGIN CERTIFICATE-----')) return text;
  throw new HiveletError('usage', `${path} holds no certificate in PEM`, {
    hint: 'keytool -exportcert -rfc makes one',
  });
}

export async function logInWithPassword(
  channel: Channel,
  user: string,
  password: string,
  refusal: LoginRefusal,
): Promise<void> {
  channel.writeSasl(SASL.start, 'PLAIN');
  await saslRound(channel, SASL.complete, Buffer.from(`\0${user}\0${password}`), refusal);
}

/** The client's side of RFC 4752. */
export async function logInWithTicket(channel: Channel, principal: string, refusal: LoginRefusal): Promise<void> {
  const context = new SecurityContext(principal);
  try {
    let challenge: Buffer = Buffer.alloc(0);
    channel.writeSasl(SASL.start, 'GSSAPI');
    while (!context.established)
      challenge = (await saslRound(channel, SASL.ok, context.step(challenge), refusal)).payload;
    if (!(context.unwrap(challenge)[0] & NO_SECURITY_LAYER)) {
      throw new HiveletError(
        'unsupported',
        'the server demands a saslQop of auth-int or auth-conf, and only auth is supported',
      );
    }
    await saslRound(channel, SASL.complete, context.wrap(Buffer.of(NO_SECURITY_LAYER, 0, 0, 0)), refusal);
  } finally {
    context.close();
  }
}

async function saslRound(channel: Channel, status: number, response: Buffer, refusal: LoginRefusal): Promise<SaslStep> {
  channel.writeSasl(status, response);
  const step = await channel.readSasl();
  if (step.status === SASL.bad || step.status === SASL.error) throw refusal(step.payload.toString());
  return step;
}
