// npm run bench -- [--rows 5000000] [--runs 3] [--only REGEX] [--args='--memory 128m']
// Times whole processes on generated data. If `duckdb` is on the PATH, or $DUCKDB names it, it runs each query in turn
// with hivelet, and the two must give the same rows.
import { spawnSync } from 'node:child_process';
import { closeSync, mkdtempSync, openSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { parse } from 'csv-parse/sync';
import { tables, writeData } from './data.mjs';

const text = (value) => ({ type: 'string', default: value });
const { values: options } = parseArgs({
  options: { rows: text('5000000'), runs: text('3'), only: text(''), args: text('') },
});
const hivelet = fileURLToPath(new URL('../bin/hivelet', import.meta.url));
const duckdb = process.env.DUCKDB ?? 'duckdb';
const hasDuckdb = spawnSync(duckdb, ['--version']).status === 0;

// Each has one right order, so that the outputs can be compared row by row.
const queries = {
  filter: "select sum(units * price) from sales where day >= date '2023-01-01' and units < 5",
  like: "select count(*) from sales where note like '%fragile%café%'",
  group: 'select channel, units, count(*), avg(price) from sales group by channel, units order by channel, units',
  'many groups': 'select customer, sum(units) as n from sales group by customer order by n desc, customer limit 10',
  join: "select country, sum(price) from sales join customers c on customer = c.id where since < date '2021-01-01' group by country order by country",
  'anti join':
    "select count(*) from customers c where not exists (select * from sales where customer = c.id and channel = 'app')",
  'csv filter': "select * from 'sales.csv' where price > 980",
  'csv distinct': "select count(distinct customer), count(distinct note) from 'sales.csv'",
  'csv sort': "select id, price from 'sales.csv' order by price desc, id",
  'csv window':
    "select sum(id) from (select id, row_number() over (partition by customer order by day, id) as n from 'sales.csv') t where n = 1",
};

const folder = mkdtempSync(`${tmpdir()}/hivelet-bench-`);
process.on('exit', () => rmSync(folder, { recursive: true }));
writeData(folder, Number(options.rows));

const declare = (statement) =>
  Object.entries(tables)
    .map(([name, columns]) => statement(name, Object.entries(columns)))
    .join('\n');
const hiveSchema = declare(
  (name, columns) => `create external table ${name} (${columns.map((column) => column.join(' '))})
    row format delimited fields terminated by '|' location '${name}';`,
);
const duckdbSchema = declare(
  (name, columns) => `create view ${name} as from read_csv('${name}/*', delim='|', header=false, auto_detect=false,
    columns={${columns.map(([column, type]) => `${column}: '${type}'`)}});`,
);

function run(output, command, args) {
  const file = openSync(`${folder}/${output}`, 'w');
  const start = performance.now();
  const { status } = spawnSync(command, args, { cwd: folder, stdio: ['ignore', file, 'inherit'] });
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
const print = (name, ...figures) => console.log(name.padEnd(14), ...figures.map((figure) => figure.padStart(10)));
const ratios = [];
print('query', 'hivelet s', ...(hasDuckdb ? ['DuckDB s', 'ratio'] : []));
for (const [name, sql] of Object.entries(queries).filter(([name]) => new RegExp(options.only).test(name))) {
  const rounds = Array.from({ length: Number(options.runs) }, () => [
    run('ours', hivelet, ['--temp', ...options.args.split(' ').filter(Boolean), '-e', `${hiveSchema} ${sql}`]),
    ...(hasDuckdb ? [run('theirs', duckdb, ['-csv', '-c', `${duckdbSchema} ${sql}`])] : []),
  ]);
  const seconds = rounds[0].map((_, program) => median(rounds.map((round) => round[program])));
  if (hasDuckdb) {
    checkSameRows(name);
    ratios.push(seconds[0] / seconds[1]);
  }
  print(name, ...[...seconds, ...ratios.slice(-1)].map((figure) => figure.toFixed(2)));
}
if (hasDuckdb)
  print('geomean', '', '', (ratios.reduce((product, ratio) => product * ratio) ** (1 / ratios.length)).toFixed(2));
