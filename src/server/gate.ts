import { HiveletError } from '../errors';
import { type Channel, SASL } from '../wire/channel';
import { WireError } from '../wire/failure';
import { NO_SECURITY_LAYER, type Principals, SecurityContext } from '../wire/gssapi';
import { acceptToken } from '../wire/spnego';
import { clientFailureOf, log } from './failures';
import type { PasswordFile } from './passwords';
import type { Service } from './service';

/** Decides who a client is. With neither passwords nor Kerberos, it takes the client's word. */
export class Gate {
  constructor(
    private readonly service: Service,
    private readonly passwords: PasswordFile | undefined,
    private readonly kerberos: boolean,
  ) {}

  get isOpen(): boolean {
    return !this.passwords && !this.kerberos;
  }

  /** For a `WWW-Authenticate` header. */
  get challenges(): string[] {
    return [...(this.kerberos ? ['Negotiate'] : []), ...(this.passwords ? ['Basic realm="hivelet"'] : [])];
  }

  /** Speaks SASL up to the point where the client is to be told the outcome. */
  async saslUser(channel: Channel): Promise<string> {
    const mechanism = (await channel.readSasl()).payload.toString();
    const response = await nextResponse(channel);
    if (mechanism === 'GSSAPI' && this.kerberos) return this.admit(userOf(await acceptGssapi(channel, response)));
    if (mechanism !== 'PLAIN') throw this.wrongMethod();
    const [actingAs, user, password = ''] = response.toString().split('\0');
    if (actingAs !== '' && actingAs !== user) throw refusal('a user cannot act as another');
    return this.passwordUser(user, password);
  }

  async httpUser(authorization = ''): Promise<string | undefined> {
    // Hive's JDBC driver writes `Negotiate : token`.
    const [scheme, token] = authorization.split(/[ :]+/);
    if (/^negotiate$/i.test(scheme) && token && this.kerberos) return this.admit(userOf(await acceptToken(token)));
    if (/^basic$/i.test(scheme) && token) {
      const [user, ...password] = Buffer.from(token, 'base64').toString().split(':');
      return this.passwordUser(user, password.join(':'));
    }
    if (this.isOpen) return undefined;
    throw this.wrongMethod();
  }

  wrongMethod(): HiveletError {
    const methods = [this.passwords && 'a password', this.kerberos && 'a Kerberos ticket'].filter(Boolean);
    return refusal(this.isOpen ? 'this server does not use Kerberos' : `this server needs ${methods.join(' or ')}`);
  }

  private async passwordUser(user: string, password: string): Promise<string> {
    if (this.isOpen) return user || 'anonymous';
    if (!this.passwords) throw this.wrongMethod();
    if (await this.passwords.verify(user, password)) return this.admit(user);
    throw refusal('the user or the password is wrong');
  }

  private async admit(user: string): Promise<string> {
    await this.service.admit(user);
    return user;
  }
}

/** Logs a failed login, and gives what the client may know of it. */
export function refusalText(error: unknown, address: string | undefined): string {
  const errorMessage = error instanceof HiveletError ? error.message : clientFailureOf(error).errorMessage;
  log(`refused ${address}: ${errorMessage}`);
  return error instanceof HiveletError && error.kind !== 'io' && error.kind !== 'data'
    ? errorMessage
    : 'the server cannot check logins, and its log says why';
}

const refusal = (reason: string): HiveletError => new HiveletError('permission', reason);

async function nextResponse(channel: Channel): Promise<Buffer> {
  const { status, payload } = await channel.readSasl();
  if (status !== SASL.ok && status !== SASL.complete) throw new WireError('the client gave up its login');
  return payload;
}

/** The server's side of RFC 4752. */
async function acceptGssapi(channel: Channel, first: Buffer): Promise<Principals> {
  const context = new SecurityContext();
  const challenge = (token: Buffer): Promise<Buffer> => {
    channel.writeSasl(SASL.ok, token);
    return nextResponse(channel);
  };
  try {
    for (let response = first; !context.established; ) {
      const token = context.step(response);
      if (token.length > 0 || !context.established) response = await challenge(token);
    }
    const choice = context.unwrap(await challenge(context.wrap(Buffer.of(NO_SECURITY_LAYER, 0, 0, 0))));
    if (choice[0] !== NO_SECURITY_LAYER) throw refusal('only the quality of protection auth is supported');
    const principals = context.principals();
    const actingAs = choice.subarray(4).toString();
    if (!['', principals.client, userOf(principals)].includes(actingAs)) throw refusal('a user cannot act as another');
    return principals;
  } finally {
    context.close();
  }
}

/** Only the server's own realm is left off, so that the alice of a trusted realm is not taken for ours. */
function userOf({ client, service }: Principals): string {
  const realm = service.slice(service.lastIndexOf('@'));
  return client.endsWith(realm) ? client.slice(0, -realm.length) : client;
}
