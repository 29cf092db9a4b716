source tables.hql;

-- A filter on a join key goes into both sides.
explain select count(*) from sales s join shops h on s.shop = h.id where h.id < 1;
--> Staged plan
--> Changed by push-filters, prune-columns
--> FS_9  to the client
--> SEL_8  count
--> GBY_7  mergepartial: count(*)
--> RS_6  all rows together
--> GBY_5  hash: count(*)
--> MAPJOIN_4  inner on shop = id, holding h
--> ├─ FIL_1  shop < 1
--> │  TS_0  default.sales as s (1 file, 1.9 KiB)
--> │        columns shop
--> └─ FIL_3  id < 1
-->    TS_2  default.shops as h (1 file, 21 B)
-->          columns id
select count(*) from sales s join shops h on s.shop = h.id where h.id < 1;
--> 67

-- A filter that no NULL passes makes an outer join an inner one.
explain select count(*) from shops h left join sales s on s.shop = h.id where total > 5;
--> Staged plan
--> Changed by push-filters, prune-columns
--> FS_9  to the client
--> SEL_8  count
--> GBY_7  mergepartial: count(*)
--> RS_6  all rows together
--> GBY_5  hash: count(*)
--> MAPJOIN_4  inner on id = shop, holding s
--> ├─ TS_0  default.shops as h (1 file, 21 B)
--> │        columns id
--> └─ SEL_3  shop
-->    FIL_2  total > 5
-->    TS_1  default.sales as s (1 file, 1.9 KiB)
-->          columns shop, total
select count(*) from shops h left join sales s on s.shop = h.id where total > 5;
--> 19

-- One that a NULL passes stays above the join.
explain select city from shops h left join sales s on s.shop = h.id where total is null;
--> Staged plan
--> Changed by prune-columns
--> FS_5  to the client
--> SEL_4  city
--> FIL_3  total is null
--> MAPJOIN_2  left on id = shop, holding s
--> ├─ TS_0  default.shops as h (1 file, 21 B)
--> │        columns id, city
--> └─ TS_1  default.sales as s (1 file, 1.9 KiB)
-->          columns shop, total
select city from shops h left join sales s on s.shop = h.id where total is null;
--> Pune

-- A term on the keys goes below a GROUP BY, and one on an aggregate does not.
explain select shop, count(*) from sales group by shop having shop > 0 and count(*) > 66;
--> Staged plan
--> Changed by push-filters, prune-columns
--> FS_7  to the client
--> SEL_6  shop, count
--> FIL_5  count > 66
--> GBY_4  mergepartial: count(*) by shop
--> RS_3  by shop
--> GBY_2  hash: count(*) by shop
--> FIL_1  shop > 0
--> TS_0  default.sales (1 file, 1.9 KiB)
-->       columns shop
select shop, count(*) from sales group by shop having shop > 0 and count(*) > 66;
--> 1 | 67

-- No filter passes a LIMIT.
explain select id from (select id from shops order by id limit 2) t where id > 0;
--> Staged plan
--> Changed by prune-columns
--> FS_6  to the client
--> SEL_5  id
--> FIL_4  id > 0
--> LIM_3  2
--> RS_2  order by id, top 2
--> SEL_1  id
--> TS_0  default.shops (1 file, 21 B)
-->       columns id
select id from (select id from shops order by id limit 2) t where id > 0;
--> 1

-- An OR that also tests an aggregate stays above it, but what it implies for the keys goes below.
explain select shop from sales group by shop having (shop = 1 and count(*) > 9) or shop = 2;
--> Staged plan
--> Changed by push-filters, prune-columns
--> FS_7  to the client
--> SEL_6  shop
--> FIL_5  (shop = 1 and count > 9) or shop = 2
--> GBY_4  mergepartial: count(*) by shop
--> RS_3  by shop
--> GBY_2  hash: count(*) by shop
--> FIL_1  shop = 1 or shop = 2
--> TS_0  default.sales (1 file, 1.9 KiB)
-->       columns shop
select shop from sales group by shop having (shop = 1 and count(*) > 9) or shop = 2;
--> 1
--> 2
