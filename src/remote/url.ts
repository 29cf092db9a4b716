import { HiveletError } from '../errors';

/** What a `jdbc:hive2://host:port/db;name=value?setting=value#variable=value` URL says. */
export interface Endpoint {
  readonly host: string;
  readonly port: number;
  readonly database?: string;
  readonly user?: string;
  readonly noSasl: boolean;
  /** The server's Kerberos principal. */
  readonly principal?: string;
  /** Present for the HTTP transport. */
  readonly httpPath?: string;
  readonly tls: boolean;
  /** A PEM file of the certificates to trust in place of the usual ones. */
  readonly trusted?: string;
  readonly fetchSize: number;
  readonly settings: Pairs;
  readonly variables: Pairs;
}

type Pairs = readonly (readonly [string, string])[];

const URL_FORM =
  /^jdbc:hive2:\/\/(?:\[([\da-f:.]+)\]|([\w.-]+))(?::(\d+))?(?:\/([^;?#]*))?(;[^?#]*)?(?:\?([^#]*))?(?:#(.*))?$/is;

/** The values that each parameter may have. */
const PARAMETERS = new Map([
  ['auth', /^(noSasl|none|plain|ldap|kerberos)$/i],
  ['user', /./],
  ['principal', /^[^/@]+\/[^/@]+(@.+)?$/],
  ['saslQop', /^auth$/],
  ['transportMode', /^(binary|http)$/i],
  ['httpPath', /^[!-~]*$/],
  ['ssl', /^(true|false)$/i],
  ['sslTrustStore', /./],
  ['fetchSize', /^[1-9]\d{0,8}$/],
]);

export function parseUrl(url: string): Endpoint {
  // No message quotes the URL, which might hold a password.
  const match = URL_FORM.exec(url) ?? refuse('is not a JDBC URL for Hive', 'write jdbc:hive2://host:port/database');
  const [, ipv6, host = ipv6, port = '10000', database, session, settings, variables] = match;
  if (Number(port) < 1 || Number(port) > 65_535) refuse('has no port from 1 to 65535');
  const parameters = new Map(pairsOf(session));
  for (const [name, value] of parameters) checkParameter(name, value);
  const says = (name: string, value: string): boolean => parameters.get(name)?.toLowerCase() === value;
  if (says('auth', 'kerberos') && !parameters.has('principal'))
    refuse('needs principal=service/host@REALM for Kerberos');
  if (parameters.has('sslTrustStore') && !says('ssl', 'true')) refuse('has sslTrustStore without ssl=true');
  const httpPath = (parameters.get('httpPath') ?? 'cliservice').replace(/^\/?/, '/');
  return {
    host,
    port: Number(port),
    database: database || undefined,
    user: parameters.get('user'),
    noSasl: says('auth', 'nosasl'),
    principal: parameters.get('principal')?.replace('/_HOST', `/${host.toLowerCase()}`),
    httpPath: says('transportMode', 'http') ? httpPath : undefined,
    tls: says('ssl', 'true'),
    trusted: parameters.get('sslTrustStore'),
    fetchSize: Number(parameters.get('fetchSize') ?? 10_000),
    settings: pairsOf(settings),
    variables: pairsOf(variables),
  };
}

function checkParameter(name: string, value: string): void {
  if (name === 'password') {
    refuse('holds a password, which other users of this machine can see', 'use --password-file or HIVELET_PASSWORD');
  }
  const allowed = PARAMETERS.get(name);
  if (!allowed) refuse(`has ${name}, which is not supported`, `it may have ${[...PARAMETERS.keys()].join(', ')}`);
  if (!allowed.test(value)) refuse(`has ${name}=${value}, which is not supported`);
}

function pairsOf(text = ''): Pairs {
  return text
    .split(';')
    .filter(Boolean)
    .map((pair) => {
      const [, name, value] = /^([^=]+)=(.*)$/s.exec(pair) ?? refuse('has a parameter that is not name=value');
      return [name, value];
    });
}

function refuse(fault: string, hint?: string): never {
  throw new HiveletError('usage', `the URL of --connect ${fault}`, { hint });
}
