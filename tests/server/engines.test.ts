import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { type Client, connect, numbers, type Server, site, types } from './harness';

const { TOperationState: State } = types;
const eventually = (read) => expect.poll(read, { timeout: 30_000 });

// `mark` tells a test which process has reached a statement's slow part, and gives its second argument.
const PLUGIN = `
  import { renameSync, writeFileSync } from 'node:fs';
  const mark = (name, value) => {
    writeFileSync(name + '.new', String(process.pid));
    renameSync(name + '.new', name);
    return value;
  };
  export const functions = {
    pid: { parameters: [], returns: 'int', call: () => process.pid },
    mark: { parameters: ['string', 'string'], returns: 'string', call: mark },
    loud: { className: 'com.example.Shout', parameters: ['string'], returns: 'string', call: (text) => text + '!' },
    hoard: { parameters: [], returns: 'int', call: () => (globalThis.hoard = Buffer.alloc(2 ** 26, 1)) && process.pid },
  };`;

/** With constant arguments it is worked out while the statement is planned. */
const backtracking = (name, text = `'${'a'.repeat(60)}!'`) => `mark('${name}', ${text}) rlike '^(a+)+\\\\1$'`;

function isRunning(pid) {
  try {
    return !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'latin1'));
  } catch {
    return false;
  }
}

const childrenOf = ({ child: { pid } }) =>
  readFileSync(`/proc/${pid}/task/${pid}/children`, 'latin1').match(/\d+/g).map(Number);

function serve(here, flags = []) {
  here.write('plugin.mjs', PLUGIN);
  return here.serve(['--plugin', 'plugin.mjs', ...flags]);
}

async function marked(here, name) {
  await eventually(() => existsSync(here.path(name))).toBe(true);
  return Number(readFileSync(here.path(name), 'utf8'));
}

describe('a session with state', () => {
  const here = site(afterAll);
  let server: Server;
  let client: Client;
  let other: Client;
  beforeAll(async () => {
    server = await serve(here, ['--hiveconf', 'hivelet.spill.force=true', '--allow', 'programs']);
    [client, other] = [await connect(server), await connect(server)];
    for (const sql of [
      'create database d',
      'use d',
      'set hivevar:v=1',
      'set c=2',
      "create temporary macro twice(x decimal(30,0)) x * 2 + length('')",
      "create temporary function shout as 'com.example.Shout'",
      "create temporary table t as select 3 as x, 'a' as s",
    ]) {
      await client.query(sql);
    }
  });
  afterAll(() => expect(server.log()).not.toContain('internal error'));

  async function expectStateKept() {
    const sql = 'select current_database(), ${v}, ${hiveconf:c}, twice(x), shout(s) from t';
    expect(await client.query(sql)).toEqual([['d', 1, 2, '6', 'a!']]);
  }

  test.each([
    ['planned', `select ${backtracking('planned')}`],
    ['run', `select ${backtracking('run', "concat(repeat(s, 60), '!')")} from t`],
  ])('a pattern that backtracks while it is %s blocks nobody, and is cancelled', async (name, sql) => {
    const operation = await client.start(sql);
    const pid = await marked(here, name);
    expect(await other.query('select 1')).toEqual([[1]]);
    const queued = await client.start('drop table t');
    await client.call('CancelOperation', queued);
    expect((await client.call('GetOperationStatus', operation)).operationState).toBe(State.RUNNING_STATE);
    await client.call('CancelOperation', operation);
    expect((await client.finish(operation)).operationState).toBe(State.CANCELED_STATE);
    expect(isRunning(pid)).toBe(false);
    await expectStateKept();
  });

  test('a timeout stops such a pattern too', async () => {
    await expect(client.query(`select ${backtracking('timed')}`, { queryTimeout: 1 })).rejects.toThrow(
      'timeout of 1 s',
    );
    await expectStateKept();
  });

  test("a wait for the warehouse's lock blocks nobody, and is cancelled", async () => {
    const owner = here.path('warehouse/.hivelet/lock/1-1-x@another.machine');
    mkdirSync(owner, { recursive: true });
    const operation = await client.start(`create table locked as select mark('locked', 'x') as x`);
    await marked(here, 'locked');
    expect(await other.query('select 1')).toEqual([[1]]);
    expect((await client.call('GetOperationStatus', operation)).operationState).toBe(State.RUNNING_STATE);
    await client.call('CancelOperation', operation);
    rmSync(owner, { recursive: true });
    expect((await client.finish(operation)).operationState).toBe(State.CANCELED_STATE);
    expect(await client.query('show tables')).toEqual([['t']]);
  });

  test('an engine that is killed fails its one statement, and leaves no scratch files', async () => {
    const sorted = `select pid(), i from ${numbers(20_000)} order by i`;
    const [doomed, spared] = [await client.start(sorted), await other.start(sorted)];
    const [[pid]] = await client.page(doomed, 1);
    const ownFiles = () => here.scratch().filter((name) => name.includes(`-${pid}-`));
    expect(ownFiles()).not.toEqual([]);
    process.kill(pid, 'SIGKILL');
    await expect(client.read(doomed)).rejects.toThrow(/^58030: the engine process .* ended unexpectedly \(SIGKILL\)/);
    expect(await other.read(spared)).toHaveLength(20_000);
    await eventually(ownFiles).toEqual([]);
    await expectStateKept();
  });

  test('the programs that an engine started end with it', async () => {
    here.write('data/hang.sh', 'echo $PPID $$ > new; mv new hanging; exec sleep 600');
    const operation = await client.start('!sh data/hang.sh');
    await marked(here, 'hanging');
    const [engine, program] = readFileSync(here.path('hanging'), 'utf8').split(' ').map(Number);
    process.kill(engine, 'SIGKILL');
    expect((await client.finish(operation)).operationState).toBe(State.ERROR_STATE);
    await eventually(() => isRunning(program)).toBe(false);
  });

  test('an engine that has grown is replaced once it is idle', async () => {
    const [[pid]] = await client.query('select hoard()');
    await eventually(() => isRunning(pid)).toBe(false);
    await expectStateKept();
  });
});

test('open results outnumber the engines, and each still gives all its rows, or its error', async () => {
  const here = site();
  const server = await serve(here, ['--engines', '2']);
  const client = await connect(server);
  const row = (i) => [i, i % 7 ? `é${i}` : null, BigInt(i) << 40n, i % 2 === 0];
  const sql = `select i, if(i % 7 = 0, null, concat('é', i)), i * 1099511627776L, i % 2 = 0 from ${numbers(9000)}`;
  here.write('data/late.csv', `i\n${'1\n'.repeat(20_000)}2\n`);
  const failing = await client.start("select assert_true(i < 2) from 'data/late.csv'");
  const open = [];
  for (let count = 1; count <= 8; count++) {
    const operation = await client.start(sql);
    open.push([operation, await client.page(operation, count)]);
  }
  // They are the reaper, the two engines, and one more for brief calls.
  expect(childrenOf(server).length).toBeLessThanOrEqual(4);
  expect(here.scratch()).not.toEqual([]);
  const expected = Array.from({ length: 9000 }, (_, i) => row(i)).join('\n');
  for (const [operation, first] of open)
    expect([...first, ...(await client.read(operation))].join('\n')).toBe(expected);
  expect(await client.page(failing, 10)).toHaveLength(10);
  await expect(client.read(failing)).rejects.toThrow(/assert/i);
  expect(here.scratch()).toEqual([]);
});

test('a result with too much unread keeps its engine, and a statement that finds none is refused', async () => {
  const client = await connect(await serve(site(), ['--engines', '1', '--max-unread', '1k']));
  const large = await client.start(`select i from ${numbers(50_000)}`);
  await expect(client.query('select 1')).rejects.toThrow(/^54000.*--max-unread/);
  expect(await client.read(large)).toHaveLength(50_000);
  expect(await client.query('select 1')).toEqual([[1]]);
});

test('while every engine is busy, clients can log in, list tables, and cancel what waits', async () => {
  const here = site();
  const server = await serve(here, ['--engines', '1']);
  const busy = await connect(server);
  const hog = await busy.start(`select ${backtracking('hog')}`);
  await marked(here, 'hog');
  const client = await connect(server);
  const [cancelled, waiting] = [await client.start('create table t (x int)'), await client.start('select 1')];
  expect(await client.list('GetSchemas', {})).toEqual([['default', '']]);
  await client.call('CancelOperation', cancelled);
  await busy.call('CancelOperation', hog);
  expect(await client.read(waiting)).toEqual([[1]]);
  expect(await client.query('show tables')).toEqual([]);
});

test.each(['SIGTERM', 'SIGKILL'])('no process outlives a server that gets %s', async (signal) => {
  const here = site();
  const server = await serve(here);
  const client = await connect(server);
  await client.start(`select ${backtracking('stuck')}`);
  const stuck = await marked(here, 'stuck');
  const processes = childrenOf(server);
  expect(processes).toContain(stuck);
  server.child.kill(signal);
  await eventually(() => processes.filter(isRunning)).toEqual([]);
});

test('engines share a throw-away warehouse, and a stopped server leaves no files', async () => {
  const here = site();
  const server = await serve(here, ['--temp']);
  const client = await connect(server);
  await client.query('create table t as select 1 as x');
  await client.query('create temporary table u as select x from t');
  // The first result keeps its engine, so the second needs another.
  const operations = [await client.start('select pid(), x from t'), await client.start('select pid(), x from t')];
  await client.finish(operations[1]);
  const [[first], [second]] = [await client.read(operations[0]), await client.read(operations[1])];
  expect([first[1], second[1], first[0] === second[0]]).toEqual([1, 1, false]);
  server.child.kill();
  await once(server.child, 'exit');
  expect([...here.scratch(), ...readdirSync(here.path('warehouse'))]).toEqual([]);
});
