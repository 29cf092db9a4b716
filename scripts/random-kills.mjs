// Kills a writer at random times, and checks after each kill that no table is torn: node scripts/random-kills.mjs [KILLS]
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';

const kills = Number(process.argv[2] ?? 200);
const cwd = mkdtempSync(join(tmpdir(), 'hivelet-kills-'));
const command = fileURLToPath(new URL('../bin/hivelet', import.meta.url));
const flags = (sql) => ['--format', 'hive', '-e', sql];
const run = (sql) => execFileSync(command, flags(sql), { cwd, encoding: 'utf8' }).trim();

run(`create table parts (round int) partitioned by (k int);
  create external table outside (round int) location 'outside';
  create table log (round int);
  insert into parts partition (k) select 0, k from (select explode(array(1, 2, 3, 4, 5, 6, 7, 8)) as k) s;
  insert into outside select round from parts`);

// Each round replaces every row of two tables and adds one to a third, in one statement.
const round = `from (select round + 1 as round, k from parts) s
  insert overwrite table parts partition (k) select round, k
  insert overwrite table outside select round
  insert into log select max(round);`;
const check = `select count(*), min(round), max(round) from parts;
  select count(*), min(round), max(round) from outside;
  select count(*) from log`;

let interrupted = 0;
let rounds = '0';
for (let kill = 1; kill <= kills; kill++) {
  const writer = spawn(command, flags(`${round} select 'warmed up'; ${round.repeat(100)}`), {
    cwd,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const ended = once(writer, 'exit');
  await once(writer.stdout, 'data');
  await setTimeout(Math.random() * 200);
  writer.kill('SIGKILL');
  await ended;
  if (readdirSync(join(cwd, 'warehouse/.hivelet')).includes('journal.json')) interrupted++;
  const found = run(check).split('\n');
  rounds = found[2];
  if (found.slice(0, 2).some((line) => line !== `8\t${rounds}\t${rounds}`)) {
    throw new Error(`kill ${kill} tore a table in ${cwd}: ${JSON.stringify(found)}`);
  }
}
console.log(`${kills} kills, ${interrupted} of them inside a commit, over ${rounds} rounds: no table was torn`);
rmSync(cwd, { recursive: true });
