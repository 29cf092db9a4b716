// A proxy on loopback that counts requests and bytes, and can be slow or faulty. It works on TCP, which costs least: a
// request has no body and waits for the last one's answer, so each chunk from the client is one request.
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { setTimeout } from 'node:timers/promises';

/**
 * `fault` is asked about each request, and may give `{ delay }` in milliseconds, `{ drop: true }`, `{ stall: true }`,
 * `{ status, code }` to answer with that error, or `{ cutAfter }` to end the connection after so many bytes of the answer.
 */
export async function startProxy(port, fault = () => undefined) {
  const sockets = new Set();
  // The proxy shares its processors with what it measures, and fresh memory is slow to touch.
  const spareBuffers = [];
  const server = createServer({ noDelay: true }, (client) => {
    let allowance = Number.POSITIVE_INFINITY;
    let isWaiting = false;
    // One buffer serves all the reads of a connection, so each must have been passed on before the next.
    const passOn = (length, buffer) => {
      const part = buffer.subarray(0, Math.min(length, allowance));
      proxy.bytes += part.length;
      allowance -= part.length;
      if (part.length < length) {
        client.end(part);
        upstream.destroy();
        return false;
      }
      client.write(part, () => isWaiting && client.writableLength === 0 && upstream.resume());
      isWaiting = client.writableLength > 0;
      return !isWaiting;
    };
    const onread = { buffer: spareBuffers.pop() ?? Buffer.allocUnsafeSlow(2 ** 20), callback: passOn };
    const upstream = connect({ port, host: '127.0.0.1', noDelay: true, onread });
    sockets.add(client);
    client.on('data', async (chunk) => {
      const [method, path] = chunk.toString('latin1').split(' ', 2);
      const range = /^range: bytes=(\d+)-(\d+)/im.exec(chunk.toString('latin1'))?.slice(1).map(Number);
      const request = { method, path, range };
      proxy.requests.push(request);
      const { delay, drop, stall, status, code, cutAfter } = (await proxy.fault(request)) ?? {};
      if (delay) await setTimeout(delay);
      allowance = cutAfter ?? Number.POSITIVE_INFINITY;
      if (drop) client.resetAndDestroy();
      else if (status) client.write(errorAnswer(method, status, code));
      else if (!stall) upstream.write(chunk);
    });
    client.on('close', () => {
      sockets.delete(client);
      upstream.destroy();
      spareBuffers.push(onread.buffer);
    });
    upstream.on('close', () => client.end());
    for (const socket of [client, upstream]) socket.on('error', () => undefined);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const proxy = {
    endpoint: `http://127.0.0.1:${server.address().port}`,
    fault,
    requests: [],
    bytes: 0,
    reset(next = fault) {
      Object.assign(proxy, { fault: next, requests: [], bytes: 0 });
    },
    stop() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
  return proxy;
}

function errorAnswer(method, status, code) {
  const body = `<Error><Code>${code}</Code></Error>`;
  return `HTTP/1.1 ${status} Error\r\nContent-Length: ${body.length}\r\n\r\n${method === 'HEAD' ? '' : body}`;
}
