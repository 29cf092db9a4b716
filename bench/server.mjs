// Measures the server: how long `select 1` takes while another client does its worst, and the memory of all its
// processes with 16 results open. Run `npm run build`, then `node bench/server.mjs` on a quiet Linux machine.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import hive from 'hive-driver';

const ROWS = 1_000_000;
const OPEN_RESULTS = 16;
const SAMPLES = 40;
/** By this time the server has replaced the engines that grew. */
const SETTLE_MS = 3000;

const folder = mkdtempSync(join(tmpdir(), 'hivelet-bench-'));
const flags = ['--port', '0', '--memory', '128m', '--allow-path', '.', '--spill-dir', folder];
const server = spawn(resolve('bin/hivelet'), ['serve', ...flags], {
  cwd: folder,
  stdio: ['ignore', 'inherit', 'pipe'],
});
try {
  const [banner] = await once(server.stderr, 'data');
  const port = Number(/:(\d+)\//.exec(banner)[1]);
  writeRows();
  await measureMemory(port);
  await measureLatency(port);
} finally {
  server.kill();
  await once(server, 'exit');
  rmSync(folder, { recursive: true });
}

function writeRows() {
  const path = join(folder, 'rows.csv');
  const row = (id) => `${id},${(id * 7919) % ROWS},customer ${id} of the shop in the old town\n`;
  appendFileSync(path, 'id,score,name\n');
  for (let first = 0; first < ROWS; first += 10_000) {
    appendFileSync(path, Array.from({ length: 10_000 }, (_, index) => row(first + index)).join(''));
  }
}

async function connect(port) {
  const driver = new hive.HiveClient(hive.thrift.TCLIService, hive.thrift.TCLIService_types);
  const login = new hive.auth.PlainTcpAuthentication({ username: 'bench', password: 'x' });
  await driver.connect({ host: '127.0.0.1', port }, new hive.connections.TcpConnection(), login);
  const call = async (name, request) => {
    const response = await driver.getClient()[name](request);
    if (response.status.statusCode !== 0) throw new Error(response.status.errorMessage);
    return response;
  };
  const { sessionHandle } = await call('OpenSession', { client_protocol: 9 });
  return async function start(statement) {
    const { operationHandle } = await call('ExecuteStatement', { sessionHandle, statement, runAsync: true });
    return {
      fetch: () => call('FetchResults', { operationHandle, orientation: 0, maxRows: 100 }),
      close: () => call('CloseOperation', { operationHandle }),
    };
  };
}

async function measureLatency(port) {
  const [quick, slow] = [await connect(port), await connect(port)];
  const branches = Array.from({ length: 2000 }, (_, id) => `select id from 'rows.csv' where score = ${id}`);
  const lock = join(folder, 'warehouse/.hivelet/lock/1-1-x@another.machine');
  mkdirSync(lock, { recursive: true });
  const others = {
    nothing: 'select 1',
    'a plan of 2,000 branches': `explain ${branches.join(' union all ')}`,
    'a pattern that backtracks': `select '${'a'.repeat(60)}!' rlike '^(a+)+\\\\1$'`,
    "a wait for the warehouse's lock": 'create table t (x int)',
  };
  for (const [name, statement] of Object.entries(others)) {
    await sleep(SETTLE_MS);
    const other = slow(statement);
    const times = [];
    while (times.length < SAMPLES) {
      const started = performance.now();
      const result = await quick('select 1');
      await result.fetch();
      await result.close();
      times.push(performance.now() - started);
      await sleep(25);
    }
    await (await other).close();
    const [median, worst] = [times.sort((a, b) => a - b)[SAMPLES / 2], times.at(-1)].map(Math.round);
    console.log(`select 1 beside ${name}: median ${median} ms, worst ${worst} ms`);
  }
}

async function measureMemory(port) {
  await sleep(SETTLE_MS);
  report('idle', memoryNow());
  const clients = await Promise.all(Array.from({ length: OPEN_RESULTS }, () => connect(port)));
  for (const [name, statement] of [
    ['scans', "select * from 'rows.csv'"],
    ['sorts', "select * from 'rows.csv' order by score"],
  ]) {
    const samples = [];
    const sampler = setInterval(() => samples.push(memoryNow()), 100);
    const results = await Promise.all(clients.map((start) => start(statement)));
    await Promise.all(results.map((result) => result.fetch()));
    await sleep(SETTLE_MS);
    clearInterval(sampler);
    const [peak] = samples.sort((a, b) => b.resident - a.resident);
    report(`${OPEN_RESULTS} ${name}, peak`, peak);
    report(`${OPEN_RESULTS} ${name}, open`, memoryNow());
    await Promise.all(results.map((result) => result.close()));
    await sleep(SETTLE_MS);
    report(`${OPEN_RESULTS} ${name}, closed`, memoryNow());
  }
}

/** In kB. The resident size counts Node's own code once for each process, and the proportional size once in all. */
function memoryNow() {
  const children = readFileSync(`/proc/${server.pid}/task/${server.pid}/children`, 'latin1').match(/\d+/g);
  const summaries = [server.pid, ...children].map((pid) => {
    try {
      return readFileSync(`/proc/${pid}/smaps_rollup`, 'latin1');
    } catch {
      // The process has just ended.
      return '';
    }
  });
  const total = (pattern) => summaries.reduce((sum, text) => sum + Number(pattern.exec(text)?.[1] ?? 0), 0);
  return { processes: summaries.length, resident: total(/^Rss: +(\d+)/m), proportional: total(/^Pss: +(\d+)/m) };
}

function report(when, { processes, resident, proportional }) {
  const [rss, pss] = [resident, proportional].map((kilobytes) => Math.round(kilobytes / 1024));
  console.log(`${when}: ${processes} processes, ${rss} MiB resident, ${pss} MiB proportional`);
}
