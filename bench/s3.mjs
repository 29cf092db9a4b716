// node bench/s3.mjs [--rows 5000000] [--runs 3] [--only REGEX] [--delay 20] [--format parquet]
// Times whole processes on the same files, on this disk and in MinIO behind a proxy that delays each request by so many
// milliseconds. The two must give the same rows. `minio` must be on the PATH, or $MINIO must name it.
import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { fileURLToPath } from 'node:url';
import { parseArgs, promisify } from 'node:util';
import { awsEnvironment, startMinio } from '../scripts/s3/minio.mjs';
import { startProxy } from '../scripts/s3/proxy.mjs';
import { tables, writeData } from './data.mjs';
import { tableQueries } from './workloads.mjs';

const text = (value) => ({ type: 'string', default: value });
const { values: options } = parseArgs({
  options: { rows: text('5000000'), runs: text('3'), only: text(''), delay: text('20'), format: text('parquet') },
});
const hivelet = fileURLToPath(new URL('../bin/hivelet', import.meta.url));
const folder = mkdtempSync(`${tmpdir()}/hivelet-bench-`);
process.on('exit', () => rmSync(folder, { recursive: true }));
process.on('SIGINT', () => process.exit(130));

const minio = await startMinio();
const proxy = await startProxy(minio.port, () => ({ delay: Number(options.delay) }));

function declaration(name, root, alias = name, storage = `stored as ${options.format}`) {
  const columns = Object.entries(tables[name]).map((column) => column.join(' '));
  return `create external table ${alias} (${columns}) ${storage} location '${root}/${name}';`;
}

async function run(script) {
  const env = { ...process.env, TZ: 'UTC', ...awsEnvironment(proxy.endpoint) };
  proxy.reset();
  const start = performance.now();
  const { stdout } = await promisify(execFile)(hivelet, ['--temp', '-S', '-e', script], {
    cwd: folder,
    env,
    maxBuffer: 2 ** 30,
  });
  return { seconds: (performance.now() - start) / 1000, cells: stdout.split(/[,\n]/) };
}

const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];
const print = (name, ...figures) => console.log(name.padEnd(16), ...figures.map((figure) => figure.padStart(10)));
const agree = (a, b) => a === b || Math.abs(a - b) <= 1e-9 * Math.abs(b);

/** Gives the ratio of the time on S3 to the local time. */
async function measure(name, sql) {
  const named = Object.keys(tables).filter((table) => new RegExp(`\\b${table}\\b`).test(sql));
  const runAt = (root) => run(named.map((table) => declaration(table, root)).join('') + sql);
  const times = [[], []];
  for (let round = 0; round < Number(options.runs); round++) {
    const [local, remote] = [await runAt('tables'), await runAt('s3://bench/tables')];
    const isSame =
      local.cells.length === remote.cells.length && local.cells.every((cell, i) => agree(cell, remote.cells[i]));
    if (!isSame) throw new Error(`"${name}" gives other rows on S3`);
    times[0].push(local.seconds);
    times[1].push(remote.seconds);
  }
  const [local, remote] = times.map(median);
  const figures = [local, remote, remote / local, proxy.bytes / 2 ** 20].map((figure) => figure.toFixed(2));
  print(name, ...figures, String(proxy.requests.length));
  return remote / local;
}

writeData(folder, Number(options.rows));
for (const name of Object.keys(tables)) {
  const source = declaration(name, 'text', 'source', "row format delimited fields terminated by '|'");
  await run(`${source} ${declaration(name, 'tables')} insert into ${name} select * from source`);
}
await minio.upload(`${folder}/tables`, 'bench/tables');

print('query', 'local s', 'S3 s', 'ratio', 'MiB', 'requests');
const ratios = [];
for (const [name, query] of Object.entries(tableQueries)) {
  if (new RegExp(options.only).test(name)) ratios.push(await measure(name, [query].flat()[0]));
}
print('geomean', '', '', (ratios.reduce((product, ratio) => product * ratio, 1) ** (1 / ratios.length)).toFixed(2));
proxy.stop();
minio.stop();
