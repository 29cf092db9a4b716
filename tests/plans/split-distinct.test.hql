source tables.hql;

-- The first aggregate removes repeats, and the second counts what is left.
explain select shop, count(distinct item) from sales group by shop;
--> Staged plan
--> Changed by split-distinct, prune-columns
--> FS_8  to the client  ~3 rows
--> SEL_7  shop, count  ~3 rows
--> GBY_6  mergepartial: count(item) by shop  ~3 rows
--> RS_5  by shop  ~3 rows
--> GBY_4  hash: count(item) by shop  ~3 rows
--> GBY_3  mergepartial: distinct by shop, item  ~60 rows
--> RS_2  by shop, item  ~60 rows
--> GBY_1  hash: distinct by shop, item  ~60 rows
--> TS_0  default.sales (1 file, 1.9 KiB)  ~200 rows
-->       columns shop, item
select shop, count(distinct item) from sales group by shop;
--> 0 | 20
--> 1 | 20
--> 2 | 20

-- Different arguments each get a copy of the row.
explain select count(distinct shop), sum(distinct total), count(*) from sales;
--> Staged plan
--> Changed by split-distinct, prune-columns, merge-projects
--> FS_10  to the client  ~1 row
--> SEL_9  count, sum, coalesce(count, 0) as count  ~1 row
--> GBY_8  mergepartial: count(shop) where _tag = 0, sum(_sum) where _tag = 1, single_value(count) where _tag = 2  ~1 row
--> RS_7  all rows together  ~1 row
--> GBY_6  hash: count(shop) where _tag = 0, sum(_sum) where _tag = 1, single_value(count) where _tag = 2  ~1 row
--> GBY_5  mergepartial: count(*) where _tag = 2 by _tag, shop, _sum  ~63 rows
--> RS_4  by _tag, shop, _sum  ~63 rows
--> GBY_3  hash: count(*) where _tag = 2 by _tag, shop, _sum  ~63 rows
--> UDTF_2  3 rows for each: (0, shop, null), (1, null, total), (2, null, null)  ~600 rows
--> SEL_1  shop, total  ~200 rows
--> TS_0  default.sales (1 file, 1.9 KiB)  ~200 rows
-->       columns shop, total
select count(distinct shop), sum(distinct total), count(*) from sales;
--> 3 | 21 | 200

-- A count or an exact sum needs no copy: the second aggregate merges the states of the first.
explain select count(distinct shop), count(*), max(cast(item as bigint)) filter (where shop > 1) from sales;
--> Staged plan
--> Changed by split-distinct, prune-columns
--> FS_8  to the client  ~1 row
--> SEL_7  count, count, max  ~1 row
--> GBY_6  mergepartial: count(shop), merged count(_count), merged max(_max)  ~1 row
--> RS_5  all rows together  ~1 row
--> GBY_4  hash: count(shop), merged count(_count), merged max(_max)  ~1 row
--> GBY_3  mergepartial: partial count(*), partial max(cast(item as bigint)) where shop > 1 by shop  ~3 rows
--> RS_2  by shop  ~3 rows
--> GBY_1  hash: partial count(*), partial max(cast(item as bigint)) where shop > 1 by shop  ~3 rows
--> TS_0  default.sales (1 file, 1.9 KiB)  ~200 rows
-->       columns shop, item
select count(distinct shop), count(*), max(cast(item as bigint)) filter (where shop > 1) from sales;
--> 3 | 200 | 19
select count(distinct shop), count(*), sum(item) from sales where shop > 9;
--> 0 | 0 | NULL
