source tables.hql;

create table views as
select i % 20 as item, i % 3 as shop, if(i % 5 = 0, null, i % 7) as seconds
from (select posexplode(split(space(119999), ' ')) as (i, blank)) t;

create table labels as select id, concat('name ', id % 2) as name, concat('maker ', id % 2) as maker from items;

-- Rows are grouped once, and only the groups are copied for each grouping set.
explain select shop, count(seconds), avg(seconds) from views group by shop with rollup;
--> Staged plan
--> Changed by pre-aggregate, prune-columns
--> FS_9  to the client  ~6 rows
--> SEL_8  shop, count, avg  ~6 rows
--> GBY_7  mergepartial: merged count(_count), merged avg(_avg) by shop, grouping__id  ~6 rows
--> RS_6  by shop, grouping__id  ~6 rows
--> GBY_5  hash: merged count(_count), merged avg(_avg) by shop, grouping__id  ~6 rows
--> UDTF_4  2 rows for each: (shop, 0, _count, _avg), (null, 1, _count, _avg)  ~6 rows
--> GBY_3  mergepartial: partial count(seconds), partial avg(seconds) by shop  ~3 rows
--> RS_2  by shop  ~3 rows
--> GBY_1  hash: partial count(seconds), partial avg(seconds) by shop  ~3 rows
--> TS_0  default.views (1 file, 785.2 KiB)  ~120,000 rows
-->       columns shop, seconds
select shop, count(seconds), avg(seconds) from views group by shop with rollup;
--> NULL | 96000 | 3.0
--> 0 | 32000 | 3.0
--> 1 | 32000 | 2.9999375
--> 2 | 32000 | 3.0000625

-- Rows are grouped by their id, and only the groups are joined to the names.
explain select name, maker, count(*), sum(seconds) from views v join labels l on v.item = l.id group by name, maker;
--> Staged plan
--> Changed by pre-aggregate, prune-columns
--> FS_10  to the client  ~4 rows
--> SEL_9  name, maker, count, sum  ~4 rows
--> GBY_8  mergepartial: merged count(_count), merged sum(_sum) by name, maker  ~4 rows
--> RS_7  by name, maker  ~4 rows
--> GBY_6  hash: merged count(_count), merged sum(_sum) by name, maker  ~4 rows
--> MAPJOIN_5  inner on item = id, holding l  ~20 rows
--> ├─ GBY_3  mergepartial: partial count(*), partial sum(seconds) by item  ~20 rows
--> │  RS_2  by item  ~20 rows
--> │  GBY_1  hash: partial count(*), partial sum(seconds) by item  ~20 rows
--> │  TS_0  default.views as v (1 file, 785.2 KiB)  ~120,000 rows
--> │        columns item, seconds
--> └─ TS_4  default.labels as l (1 file, 350 B)  ~20 rows
-->          columns id, name, maker
select name, maker, count(*), sum(seconds) from views v join labels l on v.item = l.id group by name, maker;
--> name 0 | maker 0 | 60000 | 144000
--> name 1 | maker 1 | 60000 | 144000

-- A condition on the other side of the join chooses among the groups' sums.
explain select maker, sum(case when name = 'name 1' then seconds end), count(case when name = 'name 0' then 1 end) from views v join labels l on v.item = l.id group by maker;
--> Staged plan
--> Changed by pre-aggregate, prune-columns
--> FS_10  to the client  ~2 rows
--> SEL_9  maker, sum, count  ~2 rows
--> GBY_8  mergepartial: merged sum(_sum) where name = 'name 1', merged count(_count) where name = 'name 0' by maker  ~2 rows
--> RS_7  by maker  ~2 rows
--> GBY_6  hash: merged sum(_sum) where name = 'name 1', merged count(_count) where name = 'name 0' by maker  ~2 rows
--> MAPJOIN_5  inner on item = id, holding l  ~20 rows
--> ├─ GBY_3  mergepartial: partial sum(seconds), partial count(1) by item  ~20 rows
--> │  RS_2  by item  ~20 rows
--> │  GBY_1  hash: partial sum(seconds), partial count(1) by item  ~20 rows
--> │  TS_0  default.views as v (1 file, 785.2 KiB)  ~120,000 rows
--> │        columns item, seconds
--> └─ TS_4  default.labels as l (1 file, 350 B)  ~20 rows
-->          columns id, name, maker
select maker, sum(case when name = 'name 1' then seconds end), count(case when name = 'name 0' then 1 end) from views v join labels l on v.item = l.id group by maker;
--> maker 0 | NULL | 60000
--> maker 1 | 144000 | 0

-- Both sides of an INTERSECT lose their repeated rows before they are joined.
explain select seconds from views intersect select item from views;
--> Staged plan
--> Changed by pre-aggregate, prune-columns
--> FS_11  to the client  ~7 rows
--> GBY_10  mergepartial: distinct by seconds  ~7 rows
--> RS_9  by seconds  ~7 rows
--> GBY_8  hash: distinct by seconds  ~7 rows
--> MAPJOIN_7  semi on item <=> seconds, holding views  ~7 rows
--> ├─ SEL_6  item  ~120,000 rows
--> │  TS_5  default.views (1 file, 785.2 KiB)  ~120,000 rows
--> │        columns item
--> └─ GBY_4  mergepartial: distinct by seconds  ~7 rows
-->    RS_3  by seconds  ~7 rows
-->    GBY_2  hash: distinct by seconds  ~7 rows
-->    SEL_1  seconds  ~120,000 rows
-->    TS_0  default.views (1 file, 785.2 KiB)  ~120,000 rows
-->          columns seconds
select seconds from views intersect select item from views;
--> 0
--> 1
--> 2
--> 3
--> 4
--> 5
--> 6

-- An argument that may fail is computed only for the rows that the join keeps.
select city, count(format_number(item, 1 - shop)) from views v join shops s on v.shop = s.id group by city;
--> Lima | 40000
--> Oslo | 40000

-- Values that are equal, but that a function can tell apart, are not grouped before it sees them.
create table alike as
select item, if(shop = 0, -0.0D, 0.0D) as zero, str_to_map(if(shop = 0, 'a:1,b:2', 'b:2,a:1')) as pairs from views;
select name, cast(zero as string) as sign, count(*) from alike a join labels l on a.item = l.id
group by name, cast(zero as string) order by name, sign limit 2;
--> name 0 | -0.0 | 20000
--> name 0 | 0.0 | 40000
select name, map_keys(pairs)[0] as head, count(*) from alike a join labels l on a.item = l.id
group by name, map_keys(pairs)[0] order by name, head limit 2;
--> name 0 | a | 20000
--> name 0 | b | 40000
select count(*) from sales s where exists (select 1 from alike a where a.item = s.item and length(cast(zero as string)) = s.total);
--> 57
