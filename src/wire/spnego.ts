import { HiveletError } from '../errors';
import type { Principals } from './gssapi';
import { optionalPackage } from './optional';

interface Stepper {
  /** Tokens are in base 64. */
  step(token: string): Promise<string | null>;
  readonly contextComplete: boolean;
}

interface KerberosPackage {
  readonly GSS_MECH_OID_SPNEGO: number;
  initializeClient(service: string, options: { mechOID: number }): Promise<Stepper>;
  initializeServer(service: string): Promise<Stepper & { readonly username: string; readonly targetName: string }>;
}

export const loadSpnego = (): KerberosPackage => optionalPackage('kerberos', 'Kerberos over HTTP');

/** The token for an `Authorization: Negotiate` header, from the user's ticket. It is good for one request. */
export async function negotiateToken(service: string, host: string): Promise<string> {
  const kerberos = loadSpnego();
  const options = { mechOID: kerberos.GSS_MECH_OID_SPNEGO };
  const client = await kerberos.initializeClient(`${service}@${host}`, options).catch(refuse);
  return (await client.step('').catch(refuse)) ?? '';
}

/** Takes a token for any service in the keytab. */
export async function acceptToken(token: string): Promise<Principals> {
  const server = await loadSpnego().initializeServer('').catch(refuse);
  await server.step(token).catch(refuse);
  if (!server.contextComplete || !server.username) refuse(new Error('the token is not a ticket'));
  return { client: server.username, service: server.targetName };
}

function refuse({ message }: Error): never {
  throw new HiveletError('permission', `Kerberos failed: ${message}`, { hint: 'kinit gets a ticket' });
}
