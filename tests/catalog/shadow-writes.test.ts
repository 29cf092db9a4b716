import { describe, expect, test } from 'vitest';
import { discardShadows } from '../../src/catalog';
import { contentsOf, type Placement, production, REPLICA_ROOT, replica } from './production';
import { catalogIn } from './support';

const CSV = "row format delimited fields terminated by ','";
const DYNAMIC = 'set hive.exec.dynamic.partition.mode=nonstrict';

/** `@` stands for the folder that holds production's files. These scripts move or delete files, and run on every placement. */
const ON_FILES = [
  "insert overwrite table daily partition (day = 2) values (9, 'x')",
  "insert into daily partition (day = 3) values (9, 'x'); insert into shops values (3, 'east')",
  'insert overwrite table shops select id + 1, name from shops',
  'truncate table shops; truncate table daily partition (day = 3); msck repair table daily sync partitions',
  'alter table daily drop partition (day >= 2); alter table daily add partition (day = 2)',
  'alter table daily partition (day = 2) rename to partition (day = 7)',
  "drop table shops purge; create external table again (id int) location '@/shops'",
  'use default; drop database mart cascade',
  'msck repair table logs',
  "load data inpath '@/landing' into table shops; create external table landed (id int) location '@/landing'",
  "load data inpath '@/daily/day=2/*1_0' overwrite into table logs partition (day = 1)",
  "update daily set name = 'x' where id = 2; delete from shops where id = 1",
  `insert overwrite directory '@/daily/day=1' ${CSV} select 9, 'x'`,
  `create external table out (id int) location '@/out'; insert into out values (1); insert into out values (2)`,
  'dfs -rm -r @/daily/day=1; dfs -rm @/daily/day=2/*0_0',
  'dfs -cp @/landing/new.txt @/shops; dfs -cp -f @/landing/new.txt @/elsewhere/000000_0',
  'dfs -mv @/logs/day=2 @/logs/day=8; dfs -mkdir -p @/logs/day=9; dfs -touchz @/logs/day=9/_SUCCESS; msck repair table logs',
];

const ON_DEFINITIONS = [
  `${DYNAMIC}; insert overwrite table daily partition (day) select id, name, day + 2 from daily where day < 3`,
  `${DYNAMIC}; insert into daily partition (day) values (8, 'x', 1), (9, 'y', null)`,
  "insert overwrite table daily partition (day = 1) if not exists values (9, 'x'); truncate table shops",
  'from daily insert overwrite table shops select id, name insert into logs partition (day = 2) select id, name',
  "merge into shops using logs on shops.id = logs.id - 3 when matched then update set name = 'x'",
  'create table totals as select day, count(*) n from daily group by day',
  'create table default.copy like daily; insert into default.copy partition (day = 1) select id, name from shops',
  'create materialized view kept as select * from shops; truncate table shops; alter materialized view kept rebuild',
  'truncate table daily',
  "alter table daily rename to default.moved; insert into default.moved partition (day = 1) values (9, 'x')",
  'create table next as select 1 n; alter table shops rename to old; alter table next rename to shops; drop table old',
  'alter table daily add columns (extra int); alter table shops replace columns (id int)',
  'alter table daily change id key bigint cascade',
  "alter table daily partition (day = 1) set serdeproperties ('field.delim' = '|')",
  "alter table shops set location '@/landing'; alter table daily partition (day = 1) set location '@/shops'",
  "alter table daily set location '@/moved'; insert into daily partition (day = 4) values (9, 'x')",
  "alter table daily set fileformat orc; insert overwrite table daily partition (day = 1) values (9, 'x')",
  "alter table logs set tblproperties ('EXTERNAL' = 'FALSE'); truncate table logs",
  'alter table daily partition column (day string); alter table daily drop partition (day = 1)',
  "alter table logs add partition (day = 2) partition (day = 5) location '@/landing'",
  "alter table logs drop partition (day = 1); insert into logs partition (day = 1) values (9, 'x')",
  'alter table logs exchange partition (day = 3) with table daily',
  'drop table daily; create table daily (other string)',
  `drop table logs; create external table logs (id int) partitioned by (day int) ${CSV} location '@/logs';
    msck repair table logs; insert overwrite table logs partition (day = 1) values (9)`,
  'use default; drop database mart cascade; create database mart; create table mart.shops (other string)',
  'alter view first as select name from shops; create view second as select * from first',
  'alter view first rename to renamed',
  'drop view first',
];

const cases: [Placement, string[]][] = [
  ['mount', [...ON_FILES, ...ON_DEFINITIONS]],
  ['file', ON_FILES],
  ['s3', ON_FILES],
];

const outcomes = new Map<string, Record<string, unknown>>();

/** What the tables would hold if the script really ran on the cluster. */
async function outcomeOf(script: string) {
  if (!outcomes.has(script)) {
    const real = await replica();
    await real.run(script.replaceAll('@', REPLICA_ROOT));
    outcomes.set(script, await contentsOf(real));
  }
  return outcomes.get(script);
}

describe.each(cases)('with files reached by %s', (placement, scripts) => {
  const { root, session } = production(placement);

  test.each(scripts)('a shadow run sees what the cluster would, until it is discarded: %s', async (script) => {
    const [original, expected] = [await outcomeOf(''), await outcomeOf(script)];
    expect(expected).not.toEqual(original);

    const shadow = await session();
    await shadow.run(script.replaceAll('@', root));
    expect(await contentsOf(shadow)).toEqual(expected);
    expect(shadow.notices.join()).toMatch(/is not changed|production keeps it/);
    expect(shadow.notices).toEqual([...new Set(shadow.notices)]);

    discardShadows(catalogIn(shadow.cwd), (all) => all);
    expect(await contentsOf(shadow)).toEqual(original);
  });
});
