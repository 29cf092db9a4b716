import { lookup } from 'node:dns/promises';
import { readFileSync } from 'node:fs';
import { BlockList } from 'node:net';
import { resolve } from 'node:path';
import { contains, realPath } from '../catalog';
import { explainSystemError, HiveletError } from '../errors';
import { loadGssapi } from '../wire/gssapi';
import { loadSpnego } from '../wire/spnego';
import { log } from './failures';
import { Gate } from './gate';
import { Handler } from './handler';
import { Impersonation } from './impersonation';
import { listen } from './listener';
import { PasswordFile } from './passwords';
import type { ServiceOptions } from './service';

export interface ServerOptions {
  readonly bind: string;
  readonly port: number;
  /** These four are paths. */
  readonly passwords?: string;
  readonly keytab?: string;
  readonly tlsCert?: string;
  readonly tlsKey?: string;
  readonly doAs: boolean;
  readonly maxUsers: number;
  readonly maxConnections: number;
  readonly maxMessageBytes: number;
  readonly service: ServiceOptions;
}

/** Starts a server that lasts as long as the process, and gives its JDBC URL. */
export async function startServer(options: ServerOptions): Promise<string> {
  const { port, keytab, doAs, maxConnections, maxMessageBytes } = options;
  const { address, family, isLoopback } = await findAddress(options.bind);
  checkSafety(options, isLoopback);
  const tls = readCertificate(options);
  const passwords = options.passwords === undefined ? undefined : new PasswordFile(options.passwords);
  passwords?.read();
  if (keytab !== undefined) useKeytab(keytab);
  if (!isLoopback && !tls) log('without --tls-cert, statements, rows and passwords cross the network in the clear');

  const service = doAs ? new Impersonation(options.service, options.maxUsers) : await Handler.open(options.service);
  const gate = new Gate(service, passwords, keytab !== undefined);
  const reception = { gate, service, maxMessageBytes, idleMs: options.service.idleSessionMs };
  const boundPort = await listen({ address, port, tls, maxConnections }, reception);
  return `jdbc:hive2://${family === 6 ? `[${address}]` : address}:${boundPort}/${tls ? ';ssl=true' : ''}`;
}

async function findAddress(name: string): Promise<{ address: string; family: number; isLoopback: boolean }> {
  const { address, family } = await lookup(name).catch(() => ({ address: undefined, family: 0 }));
  if (!address) throw new HiveletError('usage', `'${name}' is not an address to listen on`);
  const loopback = new BlockList();
  loopback.addSubnet('127.0.0.0', 8);
  loopback.addAddress('::1', 'ipv6');
  return { address, family, isLoopback: loopback.check(address, family === 6 ? 'ipv6' : 'ipv4') };
}

function checkSafety({ bind, passwords, keytab, tlsKey, doAs, service }: ServerOptions, isLoopback: boolean): void {
  if (passwords === undefined && keytab === undefined) {
    const hint = 'give --passwords or --keytab';
    if (!isLoopback) throw new HiveletError('usage', `listening on ${bind} needs authentication`, { hint });
    if (doAs) throw new HiveletError('usage', 'doAs needs authentication, or anyone could be anyone', { hint });
  }
  const { warehouse } = service.host;
  if (doAs && warehouse === undefined)
    throw new HiveletError('usage', 'doAs needs a warehouse that users share, not --temp');
  const reachable = [...service.restrictions.paths, warehouse ?? []].flat().map((folder) => realPath(resolve(folder)));
  for (const secret of [passwords, keytab, tlsKey]) {
    const folder = secret && reachable.find((each) => contains(each, realPath(resolve(secret))));
    if (folder) throw new HiveletError('usage', `${secret} is in ${folder}, where clients could read it`);
  }
}

function readCertificate({ tlsCert, tlsKey }: ServerOptions): { cert: Buffer; key: Buffer } | undefined {
  if (tlsCert !== undefined && tlsKey !== undefined) return { cert: readFile(tlsCert), key: readFile(tlsKey) };
  if ((tlsCert ?? tlsKey) !== undefined) throw new HiveletError('usage', 'TLS needs both --tls-cert and --tls-key');
  return undefined;
}

/** Each transport has its own package. One of them is enough to start with. */
function useKeytab(path: string): void {
  readFile(path);
  process.env.KRB5_KTNAME = `FILE:${resolve(path)}`;
  const missing = [loadGssapi, loadSpnego].flatMap((load) => {
    try {
      load();
      return [];
    } catch (error) {
      return [error as HiveletError];
    }
  });
  if (missing.length === 2) throw missing[0];
  for (const { message } of missing) log(message);
}

function readFile(path: string): Buffer {
  try {
    return readFileSync(path);
  } catch (error) {
    throw explainSystemError(error, `read ${path}`);
  }
}
