import * as http from 'node:http';
import * as https from 'node:https';
import { buffer } from 'node:stream/consumers';
import { HiveletError } from '../errors';
import { dial, logInWithPassword, logInWithTicket, readTrusted, type Transport } from '../wire/dial';
import { broken, WireError } from '../wire/failure';
import { negotiateToken } from '../wire/spnego';
import type { Endpoint } from './url';

// The transports of `hive-driver` are not used: over HTTPS they accept any certificate.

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

const LOGIN_MS = 60_000;

export async function openTransport(endpoint: Endpoint, credentials: Credentials): Promise<Transport> {
  const ca = endpoint.trusted === undefined ? undefined : readTrusted(endpoint.trusted);
  return (endpoint.httpPath === undefined ? openBinary : openHttp)(endpoint, credentials, ca);
}

function openBinary(endpoint: Endpoint, { user, password }: Credentials, ca?: string): Promise<Transport> {
  const { host, port, tls, noSasl, principal } = endpoint;
  const refusal = (reason: string): Error => new LoginRefused(reason);
  return dial({ host, port, tls, ca, loginMs: LOGIN_MS }, async (channel) => {
    if (principal !== undefined) await logInWithTicket(channel, principal, refusal);
    else if (!noSasl) await logInWithPassword(channel, user, password, refusal);
  });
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
