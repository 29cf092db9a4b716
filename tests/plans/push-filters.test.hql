source tables.hql;

-- A filter on a join key goes into both sides.
explain select count(*) from sales s join shops h on s.shop = h.id where h.id < 1;
--> Staged plan
--> Changed by push-filters, prune-columns
--> FS_9  to the client  ~1 row
--> SEL_8  count  ~1 row
--> GBY_7  mergepartial: count(*)  ~1 row
--> RS_6  all rows together  ~1 row
--> GBY_5  hash: count(*)  ~1 row
--> MAPJOIN_4  inner on shop = id, holding h  ~22 rows
--> ├─ FIL_1  shop < 1  ~67 rows
--> │  TS_0  default.sales as s (1 file, 1.9 KiB)  ~200 rows
--> │        columns shop
--> └─ FIL_3  id < 1  ~1 row
-->    TS_2  default.shops as h (1 file, 21 B)  ~3 rows
-->          columns id
select count(*) from sales s join shops h on s.shop = h.id where h.id < 1;
--> 67

-- A filter that no NULL passes makes an outer join an inner one.
explain select count(*) from shops h left join sales s on s.shop = h.id where total > 5;
--> Staged plan
--> Changed by push-filters, prune-columns
--> FS_9  to the client  ~1 row
--> SEL_8  count  ~1 row
--> GBY_7  mergepartial: count(*)  ~1 row
--> RS_6  all rows together  ~1 row
--> GBY_5  hash: count(*)  ~1 row
--> MAPJOIN_4  inner on id = shop, holding s  ~29 rows
--> ├─ TS_0  default.shops as h (1 file, 21 B)  ~3 rows
--> │        columns id
--> └─ SEL_3  shop  ~29 rows
-->    FIL_2  total > 5  ~29 rows
-->    TS_1  default.sales as s (1 file, 1.9 KiB)  ~200 rows
-->          columns shop, total
select count(*) from shops h left join sales s on s.shop = h.id where total > 5;
--> 19

-- One that a NULL passes stays above the join.
explain select city from shops h left join sales s on s.shop = h.id where total is null;
--> Staged plan
--> Changed by prune-columns
--> FS_5  to the client  ~20 rows
--> SEL_4  city  ~20 rows
--> FIL_3  total is null  ~20 rows
--> MAPJOIN_2  left on id = shop, holding s  ~200 rows
--> ├─ TS_0  default.shops as h (1 file, 21 B)  ~3 rows
--> │        columns id, city
--> └─ TS_1  default.sales as s (1 file, 1.9 KiB)  ~200 rows
-->          columns shop, total
select city from shops h left join sales s on s.shop = h.id where total is null;
--> Pune

-- A term on the keys goes below a GROUP BY, and one on an aggregate does not.
explain select shop, count(*) from sales group by shop having shop > 0 and count(*) > 66;
--> Staged plan
--> Changed by push-filters, prune-columns
--> FS_7  to the client  ~1 row
--> SEL_6  shop, count  ~1 row
--> FIL_5  count > 66  ~1 row
--> GBY_4  mergepartial: count(*) by shop  ~2 rows
--> RS_3  by shop  ~2 rows
--> GBY_2  hash: count(*) by shop  ~2 rows
--> FIL_1  shop > 0  ~130 rows
--> TS_0  default.sales (1 file, 1.9 KiB)  ~200 rows
-->       columns shop
select shop, count(*) from sales group by shop having shop > 0 and count(*) > 66;
--> 1 | 67

-- No filter passes a LIMIT.
explain select id from (select id from shops order by id limit 2) t where id > 0;
--> Staged plan
--> Changed by prune-columns
--> FS_6  to the client  ~2 rows
--> SEL_5  id  ~2 rows
--> FIL_4  id > 0  ~2 rows
--> LIM_3  2  ~2 rows
--> RS_2  order by id, top 2  ~3 rows
--> SEL_1  id  ~3 rows
--> TS_0  default.shops (1 file, 21 B)  ~3 rows
-->       columns id
select id from (select id from shops order by id limit 2) t where id > 0;
--> 1

-- An OR that also tests an aggregate stays above it, but what it implies for the keys goes below.
explain select shop from sales group by shop having (shop = 1 and count(*) > 9) or shop = 2;
--> Staged plan
--> Changed by push-filters, prune-columns
--> FS_7  to the client  ~1 row
--> SEL_6  shop  ~1 row
--> FIL_5  (shop = 1 and count > 9) or shop = 2  ~1 row
--> GBY_4  mergepartial: count(*) by shop  ~2 rows
--> RS_3  by shop  ~2 rows
--> GBY_2  hash: count(*) by shop  ~2 rows
--> FIL_1  shop = 1 or shop = 2  ~110 rows
--> TS_0  default.sales (1 file, 1.9 KiB)  ~200 rows
-->       columns shop
select shop from sales group by shop having (shop = 1 and count(*) > 9) or shop = 2;
--> 1
--> 2

-- A later join on a padded column drops the padded rows, so the outer join need not make them.
explain select count(*) from shops h left join sales s on s.shop = h.id join items i on s.item = i.id;
--> Staged plan
--> Changed by push-filters, prune-columns
--> FS_10  to the client  ~1 row
--> SEL_9  count  ~1 row
--> GBY_8  mergepartial: count(*)  ~1 row
--> RS_7  all rows together  ~1 row
--> GBY_6  hash: count(*)  ~1 row
--> MAPJOIN_5  inner on item = id, holding i  ~200 rows
--> ├─ MAPJOIN_3  inner on id = shop, holding s  ~200 rows
--> │  ├─ TS_0  default.shops as h (1 file, 21 B)  ~3 rows
--> │  │        columns id
--> │  └─ FIL_2  item is not null  ~200 rows
--> │     TS_1  default.sales as s (1 file, 1.9 KiB)  ~200 rows
--> │           columns shop, item
--> └─ TS_4  default.items as i (1 file, 119 B)  ~20 rows
-->          columns id
select count(*) from shops h left join sales s on s.shop = h.id join items i on s.item = i.id;
--> 134
