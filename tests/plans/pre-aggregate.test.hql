source tables.hql;

create table views as
select i % 20 as item, i % 3 as shop, if(i % 5 = 0, null, i % 7) as seconds
from (select posexplode(split(space(119999), ' ')) as (i, blank)) t;

create table labels as select id, concat('name ', id % 2) as name, concat('maker ', id % 2) as maker from items;

-- Rows are grouped once, and only the groups are copied for each grouping set.
explain select shop, count(seconds), avg(seconds) from views group by shop with rollup;
--> Staged plan
--> Changed by pre-aggregate, prune-columns
--> FS_9  to the client
--> SEL_8  shop, count, avg
--> GBY_7  mergepartial: merged count(_count), merged avg(_avg) by shop, grouping__id
--> RS_6  by shop, grouping__id
--> GBY_5  hash: merged count(_count), merged avg(_avg) by shop, grouping__id
--> UDTF_4  2 rows for each: (shop, 0, _count, _avg), (null, 1, _count, _avg)
--> GBY_3  mergepartial: partial count(seconds), partial avg(seconds) by shop
--> RS_2  by shop
--> GBY_1  hash: partial count(seconds), partial avg(seconds) by shop
--> TS_0  default.views (1 file, 785.2 KiB)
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
--> FS_10  to the client
--> SEL_9  name, maker, count, sum
--> GBY_8  mergepartial: merged count(_count), merged sum(_sum) by name, maker
--> RS_7  by name, maker
--> GBY_6  hash: merged count(_count), merged sum(_sum) by name, maker
--> MAPJOIN_5  inner on item = id, holding l
--> ├─ GBY_3  mergepartial: partial count(*), partial sum(seconds) by item
--> │  RS_2  by item
--> │  GBY_1  hash: partial count(*), partial sum(seconds) by item
--> │  TS_0  default.views as v (1 file, 785.2 KiB)
--> │        columns item, seconds
--> └─ TS_4  default.labels as l (1 file, 350 B)
-->          columns id, name, maker
select name, maker, count(*), sum(seconds) from views v join labels l on v.item = l.id group by name, maker;
--> name 0 | maker 0 | 60000 | 144000
--> name 1 | maker 1 | 60000 | 144000
