import { once } from 'node:events';
import { type AddressInfo, createServer, type Server, type Socket } from 'node:net';
import { createServer as createTlsServer } from 'node:tls';
import { explainSystemError, HiveletError } from '../errors';
import { SASL } from '../wire/channel';
import { type Reception, serveBinary } from './binary';
import { log } from './failures';
import { httpTransport } from './http';

export interface ListenOptions {
  readonly address: string;
  readonly port: number;
  /** In PEM. */
  readonly tls?: { readonly cert: Buffer; readonly key: Buffer };
  readonly maxConnections: number;
}

const LOGIN_MS = 30_000;
const KEEP_ALIVE_MS = 60_000;
/** The first byte of a call in Thrift's binary protocol. */
const THRIFT_VERSION = 0x80;

/** Serves every transport on one port: a connection's first byte says which it speaks. Gives the port. */
export async function listen(options: ListenOptions, parts: Omit<Reception, 'welcome'>): Promise<number> {
  const deadlines = new WeakMap<Socket, NodeJS.Timeout>();
  const reception = { ...parts, welcome: (socket: Socket): void => clearTimeout(deadlines.get(socket)) };
  const http = httpTransport(reception).setTimeout(parts.idleMs);

  function accept(socket: Socket): void {
    const drop = (): void => void socket.destroy();
    deadlines.set(socket, setTimeout(drop, LOGIN_MS));
    socket.setNoDelay().setKeepAlive(true, KEEP_ALIVE_MS).on('error', drop);
    socket.once('close', () => reception.welcome(socket));
    socket.once('data', (first: Buffer) => {
      socket.pause().unshift(first);
      if (first[0] === SASL.start || first[0] === THRIFT_VERSION) {
        void serveBinary(socket, first[0] === SASL.start, reception);
      } else {
        http.emit('connection', socket);
      }
      socket.resume();
    });
  }

  const server = options.tls ? secureServer(options.tls, accept) : createServer(accept);
  server.maxConnections = options.maxConnections;
  server.on('drop', (peer) => log(`refused ${peer?.remoteAddress}: ${options.maxConnections} connections are open`));
  try {
    await once(server.listen(options.port, options.address), 'listening');
  } catch (error) {
    throw explainSystemError(error, `listen on port ${options.port}`, 'choose another with --port');
  }
  server.on('error', (error) => log(error.message));
  return (server.address() as AddressInfo).port;
}

function secureServer(tls: NonNullable<ListenOptions['tls']>, accept: (socket: Socket) => void): Server {
  try {
    const server = createTlsServer({ ...tls, handshakeTimeout: LOGIN_MS }, accept);
    return server.on('tlsClientError', (_, socket) => socket.destroy());
  } catch (error) {
    throw new HiveletError('usage', `the certificate and key cannot be used: ${(error as Error).message}`);
  }
}
