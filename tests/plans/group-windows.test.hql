source tables.hql;

create table views as
select i, if(i % 4 = 0, null, i % 3) as shop, if(i % 5 = 0, null, i % 7) as seconds
from (select posexplode(split(space(119999), ' ')) as (i, blank)) t;

-- Each row is joined to its partition's totals. The rows with a NULL key are a partition too.
explain select i, sum(i) over (partition by shop), count(distinct seconds) over (partition by shop) from views;
--> Staged plan
--> Changed by group-windows, split-distinct, prune-columns
--> FS_12  to the client  ~120,000 rows
--> SEL_11  i, sum, count  ~120,000 rows
--> MAPJOIN_10  inner on shop <=> subquery.shop, holding subquery  ~120,000 rows
--> ├─ SEL_2  i, shop  ~120,000 rows
--> │  SEL_1  i, shop, seconds  ~120,000 rows
--> │  TS_0  default.views (1 file, 1.2 MiB)  ~120,000 rows
--> │        columns i, shop, seconds
--> └─ GBY_9  mergepartial: count(seconds), merged sum(_sum) by shop  ~3 rows
-->    RS_8  by shop  ~3 rows
-->    GBY_7  hash: count(seconds), merged sum(_sum) by shop  ~3 rows
-->    GBY_6  mergepartial: partial sum(i) by shop, seconds  ~21 rows
-->    RS_5  by shop, seconds  ~21 rows
-->    GBY_4  hash: partial sum(i) by shop, seconds  ~21 rows
-->    SEL_3  i, shop, seconds  ~120,000 rows
-->    SEL_1 (shared, shown above)
select * from (
  select i, sum(i) over (partition by shop), count(distinct seconds) over (partition by shop) from views
) t where i < 4 order by i;
--> 0 | 1799940000 | 7
--> 1 | 1800000000 | 7
--> 2 | 1800000000 | 7
--> 3 | 1800000000 | 7

-- The key may be computed, or absent.
explain select count(*) over (partition by shop + 1), max(seconds) over () from views;
--> Staged plan
--> Changed by group-windows, prune-columns
--> FS_16  to the client  ~120,000 rows
--> SEL_15  count, max  ~120,000 rows
--> MAPJOIN_14  cross, holding subquery  ~120,000 rows
--> ├─ SEL_9  count  ~120,000 rows
--> │  SEL_8  seconds, count  ~120,000 rows
--> │  MAPJOIN_7  inner on _key <=> subquery._key, holding subquery  ~120,000 rows
--> │  ├─ SEL_2  seconds, _key  ~120,000 rows
--> │  │  SEL_1  seconds, shop + 1 as _key  ~120,000 rows
--> │  │  TS_0  default.views (1 file, 1.2 MiB)  ~120,000 rows
--> │  │        columns shop, seconds
--> │  └─ GBY_6  mergepartial: count(*) by _key  ~3 rows
--> │     RS_5  by _key  ~3 rows
--> │     GBY_4  hash: count(*) by _key  ~3 rows
--> │     SEL_3  _key  ~120,000 rows
--> │     SEL_1 (shared, shown above)
--> └─ GBY_13  mergepartial: max(seconds)  ~1 row
-->    RS_12  all rows together  ~1 row
-->    GBY_11  hash: max(seconds)  ~1 row
-->    SEL_10  seconds  ~120,000 rows
-->    SEL_8 (shared, shown above)
select * from (select i, count(*) over (partition by shop > 0), max(seconds) over () from views) t where i < 4 order by i;
--> 0 | 30000 | 6
--> 1 | 60000 | 6
--> 2 | 60000 | 6
--> 3 | 30000 | 6

-- A running total needs the rows in order, and small partitions are better sorted.
explain select sum(seconds) over (partition by shop order by i) from views;
--> Staged plan
--> Changed by no rule
--> FS_4  to the client  ~120,000 rows
--> SEL_3  sum  ~120,000 rows
--> PTF_2  sum(seconds)  ~120,000 rows
--> RS_1  by shop, order by i  ~120,000 rows
--> TS_0  default.views (1 file, 1.2 MiB)  ~120,000 rows
-->       columns i, shop, seconds
explain select sum(seconds) over (partition by i) from views;
--> Staged plan
--> Changed by prune-columns
--> FS_4  to the client  ~120,000 rows
--> SEL_3  sum  ~120,000 rows
--> PTF_2  sum(seconds)  ~120,000 rows
--> RS_1  by i  ~120,000 rows
--> TS_0  default.views (1 file, 1.2 MiB)  ~120,000 rows
-->       columns i, seconds
