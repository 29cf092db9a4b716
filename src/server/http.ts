import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { WireError } from '../wire/failure';
import type { Reception } from './binary';
import { clientFailureOf } from './failures';
import { refusalText } from './gate';

/** An HTTP server that does not listen: it is handed sockets. Each POST, to any path, is one call. */
export function httpTransport(reception: Reception): Server {
  const server = createServer({ maxHeaderSize: 2 ** 17 }, (request, response) => {
    respond(request, response, reception).catch((error) => {
      if (error instanceof WireError) return reject(response, 400, error.message);
      if (!request.errored) clientFailureOf(error);
      request.socket.destroy();
    });
  });
  // Java's client reuses a connection without looking whether it is still open. The listener times idle ones out.
  server.keepAliveTimeout = 0;
  return server;
}

async function respond(request: IncomingMessage, response: ServerResponse, reception: Reception): Promise<void> {
  const { gate, service, maxMessageBytes, welcome } = reception;
  const { authorization, origin, 'content-length': length } = request.headers;
  if (request.method !== 'POST') return reject(response, 405, 'this is a HiveServer2 port, which takes only POST');
  // Any web page may post to a port on loopback, but its browser then says where the page is from.
  if (origin !== undefined) return reject(response, 403, 'web pages may not call this server');
  if (length === undefined) return reject(response, 411, 'a call must state its length');
  if (Number(length) > maxMessageBytes)
    return reject(response, 413, `a call may have ${maxMessageBytes} bytes at most`);
  let user: string | undefined;
  try {
    user = await gate.httpUser(authorization);
  } catch (error) {
    response.setHeader('WWW-Authenticate', gate.challenges);
    return reject(response, 401, refusalText(error, request.socket.remoteAddress));
  }
  const message = await buffer(request);
  welcome(request.socket);
  const reply = await service.call(message, { user });
  response.writeHead(200, { 'Content-Type': 'application/x-thrift', 'Content-Length': reply.length }).end(reply);
}

function reject(response: ServerResponse, status: number, reason: string): void {
  response.writeHead(status, { 'Content-Type': 'text/plain; charset=utf-8', Connection: 'close' }).end(`${reason}\n`);
}
