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
  insert into outside select round from parts;
  create table accounts (id int, balance int) partitioned by (k int) clustered by (id) into 2 buckets;
  insert into accounts partition (k) select k, 0, k % 3 from parts;
  create table tokens (id int, turn int) partitioned by (k int) stored as parquet;
  insert into tokens partition (k) select k, 0, k % 3 from parts`);

// The INSERT replaces every row of two tables and adds one to a third. The UPDATE moves money between partitions, and
// copies the rows beside it. The MERGE deletes the oldest token, adds one, and gives the others the next turn.
const round = `from (select round + 1 as round, k from parts) s
  insert overwrite table parts partition (k) select round, k
  insert overwrite table outside select round
  insert into log select max(round);
  update accounts set balance = balance + if(id <= 3, 1, -1) where id <= 6;
  merge into tokens t
  using (select id + step as id, turn + 1 as turn, step = 0 and id = turn + 1 as is_oldest from tokens
    lateral view explode(array(0, 8)) e as step where step = 0 or id = turn + 1) s on t.id = s.id
  when matched and s.is_oldest then delete
  when matched then update set turn = s.turn
  when not matched then insert values (s.id, s.turn, s.id % 3);`;
const check = `select count(*), min(round), max(round) from parts;
  select count(*), min(round), max(round) from outside;
  select count(*) from log;
  select count(*), count(distinct id), sum(balance), count(distinct if(id <= 6, abs(balance), null)) from accounts;
  select count(*), count(distinct id), min(id - turn), max(id - turn), count(distinct turn) from tokens`;

let interrupted = 0;
let rounds = '0';
for (let kill = 1; kill <= kills; kill++) {
  const writer = spawn(command, flags(`${round} select 'warmed up'; ${round.repeat(100)}`), {
    cwd,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const ended = once(writer, 'exit');
  await once(writer.stdout, 'data');
  await setTimeout(Math.random() * 400);
  writer.kill('SIGKILL');
  await ended;
  if (readdirSync(join(cwd, 'warehouse/.hivelet')).includes('journal.json')) interrupted++;
  const found = run(check).split('\n');
  rounds = found[2];
  const whole = [`8\t${rounds}\t${rounds}`, `8\t${rounds}\t${rounds}`, rounds, '8\t8\t0\t1', '8\t8\t1\t8\t1'];
  if (found.join() !== whole.join()) {
    throw new Error(`kill ${kill} tore a table in ${cwd}: ${JSON.stringify(found)}`);
  }
}
console.log(`${kills} kills, ${interrupted} of them inside a commit, over ${rounds} rounds: no table was torn`);
rmSync(cwd, { recursive: true });
