source tables.hql;

-- The first aggregate removes repeats, and the second counts what is left.
explain select shop, count(distinct item) from sales group by shop;
--> Staged plan
--> Changed by split-distinct, prune-columns
--> FS_8  to the client
--> SEL_7  shop, count
--> GBY_6  mergepartial: count(item) by shop
--> RS_5  by shop
--> GBY_4  hash: count(item) by shop
--> GBY_3  mergepartial: distinct by shop, item
--> RS_2  by shop, item
--> GBY_1  hash: distinct by shop, item
--> TS_0  default.sales (1 file, 1.9 KiB)
-->       columns shop, item
select shop, count(distinct item) from sales group by shop;
--> 0 | 20
--> 1 | 20
--> 2 | 20

-- Different arguments each get a copy of the row.
explain select count(distinct shop), sum(distinct total), count(*) from sales;
--> Staged plan
--> Changed by split-distinct, prune-columns, merge-projects
--> FS_10  to the client
--> SEL_9  count, sum, coalesce(count, 0) as count
--> GBY_8  mergepartial: count(shop) where _tag = 0, sum(_sum) where _tag = 1, single_value(count) where _tag = 2
--> RS_7  all rows together
--> GBY_6  hash: count(shop) where _tag = 0, sum(_sum) where _tag = 1, single_value(count) where _tag = 2
--> GBY_5  mergepartial: count(*) where _tag = 2 by _tag, shop, _sum
--> RS_4  by _tag, shop, _sum
--> GBY_3  hash: count(*) where _tag = 2 by _tag, shop, _sum
--> UDTF_2  3 rows for each: (0, shop, null), (1, null, total), (2, null, null)
--> SEL_1  shop, total
--> TS_0  default.sales (1 file, 1.9 KiB)
-->       columns shop, total
select count(distinct shop), sum(distinct total), count(*) from sales;
--> 3 | 21 | 200

-- A count or an exact sum needs no copy: the second aggregate merges the states of the first.
explain select count(distinct shop), count(*), max(cast(item as bigint)) filter (where shop > 1) from sales;
--> Staged plan
--> Changed by split-distinct, prune-columns
--> FS_8  to the client
--> SEL_7  count, count, max
--> GBY_6  mergepartial: count(shop), merged count(_count), merged max(_max)
--> RS_5  all rows together
--> GBY_4  hash: count(shop), merged count(_count), merged max(_max)
--> GBY_3  mergepartial: partial count(*), partial max(cast(item as bigint)) where shop > 1 by shop
--> RS_2  by shop
--> GBY_1  hash: partial count(*), partial max(cast(item as bigint)) where shop > 1 by shop
--> TS_0  default.sales (1 file, 1.9 KiB)
-->       columns shop, item
select count(distinct shop), count(*), max(cast(item as bigint)) filter (where shop > 1) from sales;
--> 3 | 200 | 19
select count(distinct shop), count(*), sum(item) from sales where shop > 9;
--> 0 | 0 | NULL
