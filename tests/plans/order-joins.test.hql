source tables.hql;

-- Tables are joined by their keys, so the cross join as written is avoided.
explain select count(*), sum(price) from shops h, items i, sales s where s.shop = h.id and s.item = i.id;
--> Staged plan
--> Changed by push-filters, order-joins, prune-columns
--> FS_9  to the client  ~1 row
--> SEL_8  count, sum  ~1 row
--> GBY_7  mergepartial: count(*), sum(price)  ~1 row
--> RS_6  all rows together  ~1 row
--> GBY_5  hash: count(*), sum(price)  ~1 row
--> MAPJOIN_4  inner on item = id, holding i  ~200 rows
--> ├─ MAPJOIN_2  inner on id = shop, holding s  ~200 rows
--> │  ├─ TS_0  default.shops as h (1 file, 21 B)  ~3 rows
--> │  │        columns id
--> │  └─ TS_1  default.sales as s (1 file, 1.9 KiB)  ~200 rows
--> │           columns shop, item
--> └─ TS_3  default.items as i (1 file, 119 B)  ~20 rows
-->          columns id, price
select count(*), sum(price) from shops h, items i, sales s where s.shop = h.id and s.item = i.id;
--> 134 | 12730

-- An outer join keeps its place.
explain select count(*), count(price) from shops h left join sales s on s.shop = h.id left join items i on s.item = i.id;
--> Staged plan
--> Changed by prune-columns
--> FS_9  to the client  ~1 row
--> SEL_8  count, count  ~1 row
--> GBY_7  mergepartial: count(*), count(price)  ~1 row
--> RS_6  all rows together  ~1 row
--> GBY_5  hash: count(*), count(price)  ~1 row
--> MAPJOIN_4  left on item = id, holding i  ~200 rows
--> ├─ MAPJOIN_2  left on id = shop, holding s  ~200 rows
--> │  ├─ TS_0  default.shops as h (1 file, 21 B)  ~3 rows
--> │  │        columns id
--> │  └─ TS_1  default.sales as s (1 file, 1.9 KiB)  ~200 rows
--> │           columns shop, item
--> └─ TS_3  default.items as i (1 file, 119 B)  ~20 rows
-->          columns id, price
select count(*), count(price) from shops h left join sales s on s.shop = h.id left join items i on s.item = i.id;
--> 135 | 134
