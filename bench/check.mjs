// Measures `hivelet check` on a generated repository of 2,000 files and 20,000 statements, and on one a tenth its size.
// Run `npm run build`, then `node bench/check.mjs` on a quiet machine. With a folder, it only writes the large one there.
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';

const FILES = 2000;
const SOURCES = 20;
const RUNS = 3;
const TARGETS = { toNode: 300, betweenSizes: 12 };

// Node parses these certificates as it starts, and hivelet spares itself that. With them the ratio would look better.
delete process.env.NODE_EXTRA_CA_CERTS;

const COLUMNS = `id bigint, buyer string, city string, status string, items int, total decimal(12,2),
  address struct<street:string,zip:string>, tags array<string>`;

/** Ten statements. Job `n` reads the tables of two earlier jobs, or else of the sources. */
function job(n) {
  const input = (other) => (other < SOURCES ? `raw.source_${other}` : `mart.orders_${other}`);
  const [left, right] = [input(Math.floor(n / 2)), input(((n * 7919) % 1009) % n)];
  return `-- The daily job number ${n}.
use mart;
set hive.exec.dynamic.partition.mode=nonstrict;
create table if not exists orders_${n} (${COLUMNS}) partitioned by (dt string) stored as orc;
drop table if exists latest_${n};
create table latest_${n} as
select id, buyer, city, status, items, total, address, tags
from (
  select *, row_number() over (partition by id order by total desc) as place from ${left} where dt = '\${day}'
) ranked
where place = 1;
insert overwrite table orders_${n} partition (dt = '{{ ds }}')
select a.id, lower(trim(a.buyer)), coalesce(b.city, a.city), case when a.total > 100 then 'large' else a.status end,
  a.items + nvl(b.items, 0), cast(a.total * 1.19 as decimal(12,2)), a.address, a.tags
from latest_${n} a
left join ${right} b on a.id = b.id and b.dt = date_sub('\${day}', 1)
where a.items > \${least};
create or replace view cities_${n} as
select dt, city, address.zip, count(distinct buyer) as buyers, sum(total) as revenue from orders_${n} group by dt, city, address.zip;
with busy as (select city from cities_${n} where dt = '\${day}' and buyers > 10)
select tag, count(*) as n from latest_${n} o lateral view explode(tags) t as tag
where o.city in (select city from busy) group by tag order by n desc limit 10;
alter table orders_${n} drop if exists partition (dt < '2020-01-01');
select ${n % 100 === 0 ? 'mistyped' : 'status'}, avg(total) from orders_${n} where dt >= '2024-01-01' group by status;
`;
}

function source(n) {
  const partitions = Array.from(
    { length: 9 },
    (_, day) => `alter table raw.source_${n} add partition (dt = '${day}');`,
  );
  return `create external table raw.source_${n} (${COLUMNS}) partitioned by (dt string) location 'hdfs://prod/raw/${n}';
${partitions.join('\n')}\n`;
}

/** The names of the files run against the order in which they need each other. Every tenth job is a shell script. */
function writeRepository(folder, files) {
  for (let n = 0; n < files; n++) {
    const sql = n < SOURCES ? source(n) : job(n);
    const inShell = n % 10 === 5;
    const path = join(folder, `team_${n % 40}`, `job_${files - n}.${inShell ? 'sh' : 'hql'}`);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, inShell ? `day=$1\nsql="${sql}"\nhive -e "$sql"\n` : sql);
  }
}

function medianSeconds(runs, command, args, verify = () => {}) {
  const times = Array.from({ length: runs }, () => {
    const start = performance.now();
    const result = spawnSync(command, args, { encoding: 'utf8' });
    const seconds = (performance.now() - start) / 1000;
    verify(result);
    return seconds;
  });
  return times.sort((a, b) => a - b)[Math.floor(runs / 2)];
}

function checkSeconds(folder, files) {
  writeRepository(folder, files);
  const summary = `${files / 100 - 1} errors? and 0 warnings in ${files.toLocaleString('en')} files\n$`;
  const seconds = medianSeconds(RUNS, resolve('bin/hivelet'), ['check', folder], ({ stderr }) => {
    if (!new RegExp(summary).test(stderr)) throw new Error(`check found something else:\n${stderr.slice(-2000)}`);
  });
  console.log(`check of ${files} files and ${files * 10} statements: ${seconds.toFixed(2)} s`);
  return seconds;
}

function measure(folder) {
  const node = medianSeconds(21, process.execPath, ['-e', '0']);
  console.log(`node -e 0: ${node.toFixed(3)} s`);
  const small = checkSeconds(join(folder, 'small'), FILES / 10);
  const large = checkSeconds(join(folder, 'large'), FILES);
  console.log(`large / node -e 0: ${(large / node).toFixed(0)} (target: under ${TARGETS.toNode})`);
  console.log(`large / small: ${(large / small).toFixed(1)} (target: at most ${TARGETS.betweenSizes})`);
}

if (process.argv[2]) writeRepository(process.argv[2], FILES);
else {
  const folder = mkdtempSync(join(tmpdir(), 'hivelet-bench-'));
  try {
    measure(folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
