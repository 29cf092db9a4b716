import { once } from 'node:events';
import * as http from 'node:http';
import * as https from 'node:https';
import { connect, isIP, type Socket } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { connect as connectTls } from 'node:tls';
import { HiveletError } from '../errors';
import { localFileSystem } from '../storage';
import { Channel, SASL, type SaslStep } from '../wire/channel';
import { NO_SECURITY_LAYER, SecurityContext } from '../wire/gssapi';
import { negotiateToken } from '../wire/spnego';
import { type Exchange, WireError } from '../wire/thrift';
import type { Endpoint } from './url';

// The transports of `hive-driver` are not used: over HTTPS they accept any certificate.

export interface Transport {
  /** One call at a time. */
  readonly exchange: Exchange;
  close(): void;
}

export interface Credentials {
  readonly user: string;
  readonly password: string;
}

/** The server did not accept who we are. */
export class LoginRefused extends HiveletError {
  constructor(reason: string) {
    super('permission', `the server refused the login: ${reason.trim().slice(0, 500)}`, {
      hint: 'a password comes from --password-file or HIVELET_PASSWORD; Kerberos needs principal= in the URL',
    });
  }
}

const MAX_REPLY_BYTES = 2 ** 30;
const LOGIN_MS = 60_000;
const KEEP_ALIVE_MS = 60_000;

export async function openTransport(endpoint: Endpoint, credentials: Credentials): Promise<Transport> {
  const ca = endpoint.trusted === undefined ? undefined : readTrusted(endpoint.trusted);
  return (endpoint.httpPath === undefined ? openBinary : openHttp)(endpoint, credentials, ca);
}

function readTrusted(path: string): string {
  const text = localFileSystem.readAll(path).toString('latin1');
  if (text.includes('-----BEGIN CERTIFICATE-----')) return text;
  throw new HiveletError('usage', `${path} holds no certificate in PEM`, {
    hint: 'keytool -exportcert -rfc makes one',
  });
}

async function openBinary(endpoint: Endpoint, { user, password }: Credentials, ca?: string): Promise<Transport> {
  const { host, port, tls, noSasl, principal } = endpoint;
  const servername = isIP(host) ? undefined : host;
  const socket: Socket = tls ? connectTls({ host, port, ca, servername }) : connect({ host, port });
  const channel = new Channel(socket, MAX_REPLY_BYTES);
  const deadline = setTimeout(() => socket.destroy(new Error('it does not answer')), LOGIN_MS);
  try {
    await once(socket, tls ? 'secureConnect' : 'connect').catch(broken);
    socket.setNoDelay().setKeepAlive(true, KEEP_ALIVE_MS);
    if (principal !== undefined) {
      await logInWithTicket(channel, principal);
    } else if (!noSasl) {
      channel.writeSasl(SASL.start, 'PLAIN');
      await saslRound(channel, SASL.complete, Buffer.from(`\0${user}\0${password}`));
    }
  } catch (error) {
    socket.destroy();
    throw error;
  } finally {
    clearTimeout(deadline);
  }
  return { exchange: (message) => channel.write(message).then(() => channel.read()), close: () => socket.destroy() };
}

async function saslRound(channel: Channel, status: number, response: Buffer): Promise<SaslStep> {
  channel.writeSasl(status, response);
  const step = await channel.readSasl();
  if (step.status === SASL.bad || step.status === SASL.error) throw new LoginRefused(step.payload.toString());
  return step;
}

/** The client's side of RFC 4752. */
async function logInWithTicket(channel: Channel, principal: string): Promise<void> {
  const context = new SecurityContext(principal);
  try {
    let challenge: Buffer = Buffer.alloc(0);
    channel.writeSasl(SASL.start, 'GSSAPI');
    while (!context.established) challenge = (await saslRound(channel, SASL.ok, context.step(challenge))).payload;
    if (!(context.unwrap(challenge)[0] & NO_SECURITY_LAYER)) {
      throw new HiveletError(
        'unsupported',
        'the server demands a saslQop of auth-int or auth-conf, and only auth is supported',
      );
    }
    await saslRound(channel, SASL.complete, context.wrap(Buffer.of(NO_SECURITY_LAYER, 0, 0, 0)));
  } finally {
    context.close();
  }
}

function openHttp(endpoint: Endpoint, { user, password }: Credentials, ca?: string): Transport {
  const { host, port, tls, httpPath: path, principal } = endpoint;
  const agent = tls ? new https.Agent({ keepAlive: true, ca }) : new http.Agent({ keepAlive: true });
  // HiveServer2 spares itself a login by a cookie, and a load balancer keeps a session on one server by another.
  const cookies = new Map<string, string>();

  async function authorization(): Promise<string> {
    if (principal === undefined) return `Basic ${Buffer.from(`${user}:${password}`).toString('base64')}`;
    const [service, serviceHost] = principal.split(/[/@]/);
    return `Negotiate ${await negotiateToken(service, serviceHost)}`;
  }

  async function exchange(message: Buffer): Promise<Buffer> {
    const headers = {
      'Content-Type': 'application/x-thrift',
      'X-XSRF-HEADER': 'true',
      Authorization: await authorization(),
      ...(cookies.size > 0 && { Cookie: [...cookies.values()].join('; ') }),
    };
    const response = await new Promise<http.IncomingMessage>((resolve, reject) => {
      const request = (tls ? https : http).request({ host, port, path, method: 'POST', agent, headers }, resolve);
      request.on('error', reject).end(message);
    }).catch(broken);
    const body = await buffer(response).catch(broken);
    if (response.statusCode === 401) throw new LoginRefused(body.toString());
    if (response.statusCode !== 200)
      throw new WireError(`it answered ${response.statusCode} ${response.statusMessage}`);
    for (const cookie of response.headers['set-cookie'] ?? []) cookies.set(cookie.split('=')[0], cookie.split(';')[0]);
    return body;
  }

  return { exchange, close: () => agent.destroy() };
}

function broken({ message, code }: NodeJS.ErrnoException): never {
  throw new WireError(message.trim() || code);
}
