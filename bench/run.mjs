// npm run bench -- [--rows 5000000] [--runs 3] [--only REGEX] [--args='--memory 128m']
// Times whole processes on generated data. If `duckdb` is on the PATH, or $DUCKDB names it, it runs each query in turn
// with hivelet, and the two must give the same rows. DuckDB reads no ORC, so there it has the same rows as Parquet.
import { spawnSync } from 'node:child_process';
import { closeSync, mkdtempSync, openSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { parse } from 'csv-parse/sync';
import { tables, writeData } from './data.mjs';
import { csvQueries, tableQueries } from './workloads.mjs';

const text = (value) => ({ type: 'string', default: value });
const { values: options } = parseArgs({
  options: { rows: text('5000000'), runs: text('3'), only: text(''), args: text('') },
});
const hivelet = fileURLToPath(new URL('../bin/hivelet', import.meta.url));
const duckdb = process.env.DUCKDB ?? 'duckdb';
const hasDuckdb = spawnSync(duckdb, ['--version']).status === 0;

const folder = mkdtempSync(`${tmpdir()}/hivelet-bench-`);
process.on('exit', () => rmSync(folder, { recursive: true }));
writeData(folder, Number(options.rows));

const COLUMNAR = ['parquet', 'orc'];

function hiveTable(name, format, alias = name) {
  const columns = Object.entries(tables[name]).map((column) => column.join(' '));
  const storage = format === 'text' ? "row format delimited fields terminated by '|'" : `stored as ${format}`;
  return `create external table ${alias} (${columns}) ${storage} location '${format}/${name}';`;
}

function duckdbView(name, format) {
  const columns = Object.entries(tables[name]).map(([column, type]) => `${column}: '${type}'`);
  const csv = `read_csv('text/${name}/*', delim='|', quote='', header=false, auto_detect=false, columns={${columns}})`;
  return `create view ${name} as from ${format === 'text' ? csv : `read_parquet('parquet/${name}/*')`};`;
}

/** The query, after the declarations of the tables that it names. */
function script(sql, declare, format) {
  const named = Object.keys(tables).filter((name) => format !== 'csv' && new RegExp(`\\b${name}\\b`).test(sql));
  return `${named.map((name) => declare(name, format)).join('\n')} ${sql}`;
}

function run(output, command, args) {
  const file = openSync(`${folder}/${output}`, 'w');
  const start = performance.now();
  const { status } = spawnSync(command, args, {
    cwd: folder,
    env: { ...process.env, TZ: 'UTC' },
    stdio: ['ignore', file, 'inherit'],
  });
  closeSync(file);
  if (status !== 0) throw new Error(`${command} failed`);
  return (performance.now() - start) / 1000;
}

function checkSameRows(name) {
  const [ours, theirs] = ['ours', 'theirs'].map((output) =>
    parse(readFileSync(`${folder}/${output}`), { from: 2 }).flat(),
  );
  const agree = (a, b) => a === b || Math.abs(a - b) <= 1e-9 * Math.abs(b);
  if (ours.length !== theirs.length || !ours.every((cell, index) => agree(cell, theirs[index]))) {
    throw new Error(`hivelet and DuckDB disagree on "${name}"`);
  }
}

const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];
const geomean = (numbers) => numbers.reduce((product, number) => product * number) ** (1 / numbers.length);
const print = (name, ...figures) => console.log(name.padEnd(22), ...figures.map((figure) => figure.padStart(10)));

/** Gives the ratio of the two programs' times, if there are two. */
function measure(name, format, query) {
  const [hiveql, sql = hiveql] = [query].flat();
  const flags = ['--temp', ...options.args.split(' ').filter(Boolean)];
  const rounds = Array.from({ length: Number(options.runs) }, () => [
    run('ours', hivelet, [...flags, '-e', script(hiveql, hiveTable, format)]),
    ...(hasDuckdb ? [run('theirs', duckdb, ['-csv', '-c', script(sql, duckdbView, format)])] : []),
  ]);
  const seconds = rounds[0].map((_, program) => median(rounds.map((round) => round[program])));
  if (hasDuckdb) checkSameRows(name);
  const ratios = hasDuckdb ? [seconds[0] / seconds[1]] : [];
  print(name, ...[...seconds, ...ratios].map((figure) => figure.toFixed(2)));
  return ratios;
}

for (const format of COLUMNAR) {
  for (const name of Object.keys(tables)) {
    const copy = `${hiveTable(name, 'text', 'source')} ${hiveTable(name, format)} insert into ${name} select * from source`;
    run('ours', hivelet, ['--temp', '-S', '-e', copy]);
  }
}

print('query', 'hivelet s', ...(hasDuckdb ? ['DuckDB s', 'ratio'] : []));
for (const format of ['csv', 'text', ...COLUMNAR]) {
  const ratios = Object.entries(format === 'csv' ? csvQueries : tableQueries)
    .filter(([name]) => new RegExp(options.only).test(`${format} ${name}`))
    .flatMap(([name, query]) => measure(`${format} ${name}`, format, query));
  if (ratios.length > 0) print(`${format} geomean`, '', '', geomean(ratios).toFixed(2));
}
