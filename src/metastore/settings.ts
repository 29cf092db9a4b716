// How to reach a metastore, from the settings that Hive's own client reads.
import { HiveletError } from '../errors';

export interface MetastoreAddress {
  readonly host: string;
  readonly port: number;
  /** `thrift://host:port`. */
  readonly uri: string;
}

export interface MetastoreOptions {
  readonly addresses: readonly MetastoreAddress[];
  /** How many times the whole list of addresses is tried. */
  readonly connectRounds: number;
  /** How many times a call is made again after its connection has failed. */
  readonly callRetries: number;
  readonly retryDelayMs: number;
  readonly connectMs: number;
  readonly silenceMs: number;
  readonly framed: boolean;
  readonly tls: boolean;
  /** A PEM file of the certificates to trust in place of the usual ones. */
  readonly trusted?: string;
  /** The server's Kerberos principal, in which `_HOST` stands for each address's host. */
  readonly principal?: string;
  /** The name to give the server, if there is no Kerberos. */
  readonly user?: string;
  /** The most partitions that one call fetches. */
  readonly batchSize: number;
}

const DEFAULT_PORT = 9083;
const ADDRESS = /^thrift:\/\/(?:\[([\da-f:.]+)\]|([\w.-]+))(?::(\d+))?\/?$/i;

/** Hive waits as long for a connection as for a reply, which would hold a run for ten minutes on a host that is off. */
const DEFAULT_CONNECT_MS = 10_000;
/** Node's timers go off at once beyond this. */
const MAX_TIMER_MS = 2 ** 31 - 1;
/** The calls take a limit of 16 bits, and one partition more than a batch is asked for. */
const MAX_BATCH_SIZE = 32_766;

const UNITS: readonly (readonly [name: RegExp, milliseconds: number])[] = [
  [/^(|s|sec.*)$/, 1000],
  [/^(ms|msec.*)$/, 1],
  [/^(m|min.*)$/, 60_000],
  [/^(h|hour.*)$/, 3_600_000],
  [/^(d|day.*)$/, 86_400_000],
];

/** Settings that choose something which this client lacks, with the values that it can follow. */
const LIMITED: readonly (readonly [name: string, followed: RegExp, lack: string])[] = [
  ['thrift.compact.protocol.enabled', /^false$/i, "Thrift's compact protocol"],
  ['client.transport.mode', /^binary$/i, 'Thrift over HTTP'],
  ['client.auth.mode', /^(nosasl|kerberos)$/i, 'a login other than Kerberos'],
  ['service.discovery.mode', /^$/, 'finding the servers through ZooKeeper'],
  ['catalog.default', /^hive$/i, "a catalog other than 'hive'"],
];

/** Since Hive 3 each setting has a second name, without `hive.`, which wins. A few differ further. */
const SECOND_NAMES = new Map([
  ['uris', 'thrift.uris'],
  ['connect.retries', 'thrift.connect.retries'],
  ['failure.retries', 'thrift.failure.retries'],
]);

class MetastoreSettings {
  constructor(private readonly settings: ReadonlyMap<string, string>) {}

  /** The name under which a setting was given, or else its usual one. */
  key(name: string): string {
    const second = `metastore.${SECOND_NAMES.get(name) ?? name}`;
    return this.settings.get(second)?.trim() ? second : `hive.metastore.${name}`;
  }

  text(name: string): string | undefined {
    return this.settings.get(this.key(name))?.trim() || undefined;
  }

  flag(name: string, otherwise = false): boolean {
    const text = this.text(name)?.toLowerCase() ?? String(otherwise);
    return text === 'true' || (text === 'false' ? false : this.refuse(name, 'true or false'));
  }

  count(name: string, otherwise: number): number {
    const text = this.text(name) ?? String(otherwise);
    return /^\d+$/.test(text) ? Number(text) : this.refuse(name, 'a whole number');
  }

  milliseconds(name: string, otherwise: number): number {
    const text = this.text(name);
    if (text === undefined) return otherwise;
    const [, amount, unit] = /^(\d+)\s*([a-z]*)$/.exec(text.toLowerCase()) ?? [];
    const size = amount && UNITS.find(([spelling]) => spelling.test(unit))?.[1];
    return size ? Math.min(Number(amount) * size, MAX_TIMER_MS) : this.refuse(name, 'a time such as 30s');
  }

  refuse(name: string, expected: string): never {
    throw new HiveletError('usage', `${this.key(name)} must be ${expected}`);
  }
}

export function metastoreOptions(given: ReadonlyMap<string, string>, user?: string): MetastoreOptions {
  const settings = new MetastoreSettings(given);
  for (const [name, followed, lack] of LIMITED) {
    const value = settings.text(name);
    if (value === undefined || followed.test(value)) continue;
    throw new HiveletError('unsupported', `${settings.key(name)} asks for ${lack}, which is not supported`);
  }
  const silenceMs = settings.milliseconds('client.socket.timeout', 600_000);
  const connectMs = Math.min(DEFAULT_CONNECT_MS, silenceMs || MAX_TIMER_MS);
  const principal = settings.flag('sasl.enabled') ? principalOf(settings) : undefined;
  const tls = settings.flag('use.SSL');
  return {
    addresses: addressesOf(settings),
    connectRounds: Math.max(1, settings.count('connect.retries', 3)),
    callRetries: settings.count('failure.retries', 1),
    retryDelayMs: settings.milliseconds('client.connect.retry.delay', 1000),
    connectMs: settings.milliseconds('client.connection.timeout', connectMs) || MAX_TIMER_MS,
    silenceMs,
    framed: settings.flag('thrift.framed.transport.enabled'),
    tls,
    trusted: tls ? settings.text('truststore.path') : undefined,
    principal,
    user: principal === undefined && settings.flag('execute.setugi', true) ? user : undefined,
    batchSize: Math.max(1, Math.min(settings.count('batch.retrieve.max', 300), MAX_BATCH_SIZE)),
  };
}

function addressesOf(settings: MetastoreSettings): MetastoreAddress[] {
  const refuse = (): never => settings.refuse('uris', 'thrift://host:port, or several of those with commas between');
  const texts =
    settings
      .text('uris')
      ?.split(/[\s,]+/)
      .filter(Boolean) ?? [];
  if (texts.length === 0) refuse();
  return texts.map((text) => {
    const [, ipv6, host = ipv6, digits = DEFAULT_PORT] = ADDRESS.exec(text) ?? refuse();
    const port = Number(digits);
    if (port < 1 || port > 65_535) refuse();
    return { host, port, uri: `thrift://${ipv6 ? `[${host}]` : host}:${port}` };
  });
}

function principalOf(settings: MetastoreSettings): string {
  const name = settings.text('client.kerberos.principal') ? 'client.kerberos.principal' : 'kerberos.principal';
  const principal = settings.text(name) ?? '';
  if (/^[^/@]+\/[^/@]+(@.+)?$/.test(principal)) return principal;
  return settings.refuse(name, `the server's principal, such as hive/_HOST@REALM, since SASL is enabled`);
}
