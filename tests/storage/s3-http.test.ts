import { once } from 'node:events';
import { createServer } from 'node:net';
import { Hash } from '@smithy/core/serde';
import { SignatureV4 } from '@smithy/signature-v4';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { AnswerReader } from '../../src/storage/s3/service/answer';
import { canonicalQuery, escapeUri, signedHeaders } from '../../src/storage/s3/service/signature';
import { sendRequest } from '../../src/storage/s3/service/transport';

test("any request has the signature that AWS's own signer gives it", async () => {
  const text = fc.string({ unit: 'grapheme' });
  const token = fc.option(fc.base64String({ minLength: 4 }), { nil: undefined });
  const property = fc.asyncProperty(text, text, fc.string(), token, async (key, prefix, etag, sessionToken) => {
    const credentials = { accessKeyId: 'AKIA', secretAccessKey: `hush${key}`, sessionToken };
    const [region, signingDate] = ['eu-west-1', new Date('2024-03-05T01:02:03.456Z')];
    const headers = { range: 'bytes=0-9', 'if-match': etag, host: 'lake.test' };
    const request = { method: 'GET', path: `/${escapeUri(key)}`, query: { prefix, 'list-type': '2' }, headers };
    const sha256 = Hash.bind(null, 'sha256');
    const signer = new SignatureV4({ service: 's3', region, credentials, sha256, uriEscapePath: false });
    expect(
      signedHeaders({ ...request, query: canonicalQuery(request.query) }, credentials, region, signingDate),
    ).toEqual((await signer.sign(request as never, { signingDate })).headers);
  });
  await fc.assert(property);
});

test('an answer gives its body and is complete at its last byte, however its bytes are divided', () => {
  const chunks = fc.array(
    fc.string({ unit: fc.constantFrom('a', '0', '\r', '\n', '\xff'), minLength: 1, maxLength: 99 }),
  );
  const steps = fc.array(fc.integer({ min: 1, max: 3000 }), { minLength: 1 });
  const property = fc.property(chunks, fc.boolean(), fc.nat(3000), steps, (parts, isChunked, padding, lengths) => {
    const body = parts.join('');
    const framed = isChunked
      ? `Transfer-Encoding: chunked\r\n\r\n${parts.map((part) => `${part.length.toString(16)};x\r\n${part}\r\n`).join('')}0\r\nSum: 1\r\n\r\n`
      : `Content-Length: ${body.length}\r\n\r\n${body}`;
    const head = `HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 206 Partial\r\nETag: "a:b"\r\nX: ${'x'.repeat(padding)}\r\n`;
    const bytes = Buffer.from(head + framed, 'latin1');
    let received = '';
    const reader = new AnswerReader('GET', ({ status, headers }) => {
      received += `${status} ${headers.get('etag')} `;
      return (part) => {
        received += part.toString('latin1');
      };
    });
    for (let [at, step] = [0, 0]; at < bytes.length; at += lengths[step++ % lengths.length]) {
      expect(reader.isComplete).toBe(false);
      reader.push(bytes.subarray(at, at + lengths[step % lengths.length]));
    }
    expect([received, reader.isComplete, reader.keepsAlive]).toEqual([`206 "a:b" ${body}`, true, true]);
  });
  fc.assert(property);
});

/** A server that gives one answer to every request, and then hangs up if it is told to. */
async function serverOf(answer, hangsUp = false) {
  const sockets = [];
  const server = createServer((socket) => {
    sockets.push(socket);
    socket.on('data', () => socket[hangsUp ? 'end' : 'write'](answer)).on('error', () => undefined);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  const origin = new URL(`http://127.0.0.1:${server.address().port}`);
  async function ask(method = 'GET', headers = {}) {
    let body = '';
    await sendRequest({ method, origin, path: '/', headers, timeoutMs: 60_000 }, () => (part) => {
      body += part;
    });
    return body;
  }
  return { ask, sockets };
}

test.each([
  ['HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nab', false, 1],
  ['HTTP/1.1 200 OK\r\nContent-Length: 2\r\nConnection: close\r\n\r\nab', false, 2],
  ['HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nabHTTP/1.1 200 OK\r\n', false, 2],
  ['HTTP/1.0 200 OK\r\n\r\nab', true, 2],
])('after %j a connection is used again only if that is safe', async (answer, hangsUp, connections) => {
  const { ask, sockets } = await serverOf(answer, hangsUp);
  expect([await ask(), await ask(), sockets.length]).toEqual(['ab', 'ab', connections]);
});

test('the answer to a HEAD has no body, whatever length it gives', async () => {
  const { ask } = await serverOf('HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\n');
  expect(await ask('HEAD')).toBe('');
});

test.each([
  ['HTTP/1.1 200 OK\r\nContent-Le', 'cut short'],
  ['HTTP/1.1 200 OK\r\nContent-Length: 3\r\n\r\nab', 'cut short'],
  ['HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n2\r\nab\r\n', 'cut short'],
  ['HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n1\r\nab\r\n', 'not HTTP'],
  ['HTTP/1.1 200 OK\r\nContent-Length: -1\r\n\r\n', 'not HTTP'],
  ['220 mail ready\r\n', 'not HTTP'],
])('%j is an error', async (answer, message) => {
  await expect((await serverOf(answer, true)).ask()).rejects.toThrow(message);
});

test('a token with a line end in it is neither sent nor shown', async () => {
  const { ask, sockets } = await serverOf('');
  await expect(ask('GET', { token: 'hush\nhush' })).rejects.toThrow(
    /^the token for S3 holds a character that HTTP forbids$/,
  );
  expect(sockets).toEqual([]);
});
