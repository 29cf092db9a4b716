// The server speaks HiveServer2's protocol. A call passes `listener`, a transport (`binary` or `http`) and the `gate`,
// and `service` answers it. This process keeps the sessions and moves bytes. It parses, plans and runs nothing itself:
// that is done in the engine processes of `pool`, whose side of the work is in the folder `engine`.
import { lookup } from 'node:dns/promises';
import { BlockList } from 'node:net';
import { availableParallelism, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { ownedName } from '../catalog';
import { HiveletError } from '../errors';
import { defaultMemory, type HostOptions } from '../session/host';
import { localFileSystem } from '../storage';
import { contains, realPath } from '../storage/paths';
import { loadGssapi } from '../wire/gssapi';
import { loadSpnego } from '../wire/spnego';
import type { EngineSettings } from './engine/messages';
import { log } from './failures';
import { Gate } from './gate';
import { listen } from './listener';
import { PasswordFile } from './passwords';
import { EnginePool } from './pool';
import { Service, type ServiceOptions } from './service';

export interface ServerOptions extends Omit<ServiceOptions, 'spillDirectory'>, Omit<EngineSettings, 'sendsRecords'> {
  readonly host: HostOptions;
  readonly bind: string;
  readonly port: number;
  /** These four are paths. */
  readonly passwords?: string;
  readonly keytab?: string;
  readonly tlsCert?: string;
  readonly tlsKey?: string;
  readonly maxConnections: number;
  readonly maxMessageBytes: number;
  /** How many statements can run at once. */
  readonly engines: number;
}

export interface RunningServer {
  /** For JDBC. */
  readonly url: string;
  /** Call it before the process exits, to stop all statements and leave no files. */
  close(): Promise<void>;
}

/** A thread takes memory outside the budget, so an engine with a small share gets few, however many cores there are. */
const BYTES_PER_THREAD = 32 * 2 ** 20;

/** Starts a server that listens for as long as the process lasts. */
export async function startServer(options: ServerOptions): Promise<RunningServer> {
  const { port, keytab, doAs, maxConnections, maxMessageBytes } = options;
  const { address, family, isLoopback } = await findAddress(options.bind);
  checkSafety(options, isLoopback);
  const tls = readCertificate(options);
  const passwords = options.passwords === undefined ? undefined : new PasswordFile(options.passwords);
  passwords?.read();
  if (keytab !== undefined) useKeytab(keytab);
  if (!isLoopback && !tls) log('without --tls-cert, statements, rows and passwords cross the network in the clear');

  const pool = newPool(options);
  const service = new Service(pool, { ...options, spillDirectory: resolve(options.host.spillDirectory ?? tmpdir()) });
  const gate = new Gate(service, passwords, keytab !== undefined);
  const reception = { gate, service, maxMessageBytes, idleMs: options.idleSessionMs };
  try {
    // A mistake in the operator's settings should stop the server, not each client. Under doAs there is nobody to try as.
    if (!doAs) await pool.call('openSession', { user: '', configuration: {}, temporaryFolderName: ownedName() }, {});
    const boundPort = await listen({ address, port, tls, maxConnections }, reception);
    const url = `jdbc:hive2://${family === 6 ? `[${address}]` : address}:${boundPort}/${tls ? ';ssl=true' : ''}`;
    return { url, close: () => service.close() };
  } catch (error) {
    await service.close();
    throw error;
  }
}

function newPool({ engines, host, session, restrictions }: ServerOptions): EnginePool {
  // Processes cannot lend each other memory, so each gets an equal share of the server's budget.
  const memory = Math.floor((host.memory ?? defaultMemory()) / engines);
  const threads = host.threads ?? Math.min(availableParallelism(), Math.ceil(memory / BYTES_PER_THREAD));
  const warehouse = host.warehouse ?? throwAwayWarehouse();
  const { hooks = [], ...plain } = { ...host, memory, threads, warehouse };
  return new EnginePool(engines, { host: plain, sendsRecords: hooks.length > 0, session, restrictions }, hooks);
}

/** Engines share their catalog through its files, so even a throw-away warehouse keeps that on disk. */
function throwAwayWarehouse(): string {
  const folder = localFileSystem.makeTemporaryFolder(join(tmpdir(), `hivelet-${process.pid}-`));
  process.on('exit', () => localFileSystem.remove(folder));
  return folder;
}

async function findAddress(name: string): Promise<{ address: string; family: number; isLoopback: boolean }> {
  const { address, family } = await lookup(name).catch(() => ({ address: undefined, family: 0 }));
  if (!address) throw new HiveletError('usage', `'${name}' is not an address to listen on`);
  const loopback = new BlockList();
  loopback.addSubnet('127.0.0.0', 8);
  loopback.addAddress('::1', 'ipv6');
  return { address, family, isLoopback: loopback.check(address, family === 6 ? 'ipv6' : 'ipv4') };
}

function checkSafety(options: ServerOptions, isLoopback: boolean): void {
  const { bind, passwords, keytab, tlsKey, doAs, host, restrictions } = options;
  if (passwords === undefined && keytab === undefined) {
    const hint = 'give --passwords or --keytab';
    if (!isLoopback) throw new HiveletError('usage', `listening on ${bind} needs authentication`, { hint });
    if (doAs) throw new HiveletError('usage', 'doAs needs authentication, or anyone could be anyone', { hint });
  }
  const { warehouse } = host;
  if (doAs && warehouse === undefined)
    throw new HiveletError('usage', 'doAs needs a warehouse that users share, not --temp');
  const reachable = [...restrictions.paths, warehouse ?? []].flat().map((folder) => realPath(resolve(folder)));
  for (const secret of [passwords, keytab, tlsKey]) {
    const folder = secret && reachable.find((each) => contains(each, realPath(resolve(secret))));
    if (folder) throw new HiveletError('usage', `${secret} is in ${folder}, where clients could read it`);
  }
}

function readCertificate({ tlsCert, tlsKey }: ServerOptions): { cert: Buffer; key: Buffer } | undefined {
  if (tlsCert !== undefined && tlsKey !== undefined)
    return { cert: localFileSystem.readAll(tlsCert), key: localFileSystem.readAll(tlsKey) };
  if ((tlsCert ?? tlsKey) !== undefined) throw new HiveletError('usage', 'TLS needs both --tls-cert and --tls-key');
  return undefined;
}

/** Each transport has its own package. One of them is enough to start with. */
function useKeytab(path: string): void {
  localFileSystem.readAll(path);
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
