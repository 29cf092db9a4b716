import { once } from 'node:events';
import { createServer } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { attemptsFor } from '../../src/storage/s3/service/failures';
import { sendRequest } from '../../src/storage/s3/service/transport';

test.each([
  ['garbled', '220 mail ready\r\n'],
  ['cut short', 'HTTP/1.1 200 OK\r\nContent-Length: 3\r\n\r\nab'],
])('a request whose answer is %s is made again', async (_, answer) => {
  const server = createServer((socket) => socket.once('data', () => socket.end(answer)));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close());
  const origin = new URL(`http://127.0.0.1:${server.address().port}`);
  const request = { method: 'GET', origin, path: '/', headers: {}, timeoutMs: 60_000 };
  const failure = await sendRequest(request, () => () => undefined).catch((error) => error);
  expect(attemptsFor(failure, 9)).toBe(9);
});
