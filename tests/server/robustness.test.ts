import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { createConnection } from 'node:net';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { connect, DO_AS, ENDLESS, numbers, osUser, site } from './harness';

const SPILLING = ['--hiveconf', 'hivelet.spill.force=true'];
const STAGED = `select i from ${numbers(20_000)} order by i desc`;
const eventually = (read) => expect.poll(read, { timeout: 30_000 });
const hex = (text) => Buffer.from(text.replaceAll(' ', ''), 'hex');
const PLAIN_LOGIN = hex('01 00000005 504c41494e 02 00000004 00610062');
const OPEN_SESSION = Buffer.concat([
  hex('80010001 0000000b'),
  Buffer.from('OpenSession'),
  hex('00000001 0c0001 080001 00000009 00 00'),
]);

/** Resolves once the server has hung up. */
async function send({ port }, bytes, thenEnd) {
  const socket = createConnection(port, '127.0.0.1').on('error', () => undefined);
  socket.resume()[thenEnd ? 'end' : 'write'](bytes);
  await new Promise((closed) => socket.once('close', closed));
}

test('50 clients at once all get their own rows', async () => {
  const here = site();
  const server = await here.serve();
  const ids = Array.from({ length: 50 }, (_, id) => id);
  const results = ids.map(async (id) => {
    const client = await connect(server, { over: ['plain', 'noSasl', 'http'][id % 3], username: `u${id}` });
    await client.query(`create temporary table t as select i + ${id} as x from ${numbers(1500)}`);
    const rows = await client.query('select x, current_user() from t order by x desc');
    await client.call('CloseSession');
    return rows;
  });
  const expected = ids.map((id) => Array.from({ length: 1500 }, (_, i) => [1499 - i + id, `u${id}`]));
  expect(JSON.stringify(await Promise.all(results))).toBe(JSON.stringify(expected));
  expect([...here.scratch(), ...readdirSync(here.path('warehouse/.hivelet/staging'))]).toEqual([]);
});

test('malformed and oversized frames end only their own connection', async () => {
  const server = await site().serve(['--max-frame', '4k']);
  const bystander = await connect(server);
  const hopeless = [
    hex('01 7fffffff'),
    hex('80010001 7fffffff'),
    hex(`80010001 00000000 00000000 ${'0c0001'.repeat(100)}`),
    hex('80010001 00000000 00000000 0f0001 02 7fffffff 00'),
    Buffer.concat([PLAIN_LOGIN, hex('ffffffff')]),
    Buffer.concat([PLAIN_LOGIN, hex('00000003 010203')]),
    'POST / HTTP/1.1\r\nHost: x\r\nContent-Length: 5000\r\n\r\n',
    'POST / HTTP/1.1\r\nHost: x\r\nContent-Length: 3\r\n\r\nabc',
    'nonsense\r\n\r\n',
  ];
  for (const bytes of hopeless) await send(server, bytes, false);
  const damage = fc.tuple(fc.nat(OPEN_SESSION.length - 1), fc.nat(255), fc.nat(3));
  for (const [at, byte, cut] of fc.sample(damage, { seed: 1, numRuns: 150 })) {
    await send(
      server,
      Buffer.from(OPEN_SESSION)
        .fill(byte, at, at + 1)
        .subarray(0, OPEN_SESSION.length - cut),
      true,
    );
  }
  expect(await bystander.query('select 1')).toEqual([[1]]);
  expect(server.log()).not.toContain('internal error');
});

test.each([
  ['closing the statement', (client, operation) => client.call('CloseOperation', operation)],
  ['cancelling it', (client, operation) => client.call('CancelOperation', operation)],
  ['closing the session', (client) => client.call('CloseSession')],
  ['dropping the connection', (client) => client.drop()],
  ['stopping the server', (_client, _operation, server) => server.child.kill() && once(server.child, 'exit')],
])('%s removes the scratch files', async (_, end) => {
  const here = site();
  const server = await here.serve(SPILLING);
  const client = await connect(server);
  const operation = await client.start(STAGED);
  expect(await client.page(operation, 1)).toEqual([[19_999]]);
  expect(here.scratch()).not.toEqual([]);
  await end(client, operation, server);
  await eventually(here.scratch).toEqual([]);
});

test.each(['--idle-statement', '--idle-session'])(
  'after %s a result is an error, and its files are gone',
  async (flag) => {
    const here = site();
    const client = await connect(await here.serve([...SPILLING, flag, '2']), { over: 'http' });
    const operation = await client.start(STAGED, { runAsync: false });
    await eventually(here.scratch).toEqual([]);
    await expect(client.page(operation)).rejects.toThrow(/no such statement|socket hang up|ECONNRESET/);
  },
);

test('statements, sessions and connections are capped', async () => {
  const server = await site().serve(['--max-statements', '2', '--max-connections', '2']);
  const client = await connect(server);
  const open = [await client.start('select 1'), await client.start('select 2')];
  await expect(client.start('select 3')).rejects.toThrow(/^54000/);
  expect(await client.read(open[0])).toEqual([[1]]);
  expect(await client.query('select 3')).toEqual([[3]]);
  await connect(server);
  expect((await client.call('OpenSession', { client_protocol: 9 })).status.sqlState).toBe('54000');
  await send(server, PLAIN_LOGIN, false);
  await eventually(server.log).toContain('2 connections are open');
});

test.each([
  ['its client leaves', (client) => client.drop()],
  ['the server is killed', (_client, server) => server.child.kill('SIGKILL')],
])("an impersonated user's engine stops its statement and removes the files when %s", async (_, end) => {
  const here = site();
  here.addUser(osUser, 'x');
  const server = await here.serve([...SPILLING, ...DO_AS, '--passwords', 'users']);
  const client = await connect(server, { username: osUser });
  await client.start(ENDLESS);
  await eventually(here.scratch).not.toEqual([]);
  end(client, server);
  await eventually(here.scratch).toEqual([]);
});
