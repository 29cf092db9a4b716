source tables.hql;

-- A test of a small table is made before that table is joined.
explain select count(*) from sales s, items i where s.item = i.id and i.id in (select n from visits);
--> Staged plan
--> Changed by push-filters, push-semi-joins, prune-columns
--> FS_10  to the client  ~1 row
--> SEL_9  count  ~1 row
--> GBY_8  mergepartial: count(*)  ~1 row
--> RS_7  all rows together  ~1 row
--> GBY_6  hash: count(*)  ~1 row
--> MAPJOIN_5  inner on item = id, holding i+visits  ~10 rows
--> ├─ TS_0  default.sales as s (1 file, 1.9 KiB)  ~200 rows
--> │        columns item
--> └─ MAPJOIN_4  semi on id = n, holding visits  ~1 row
-->    ├─ TS_1  default.items as i (1 file, 119 B)  ~20 rows
-->    │        columns id
-->    └─ SEL_3  n  ~3 rows
-->       TS_2  default.visits (3 partitions, 3 files, 6 B)  ~3 rows
-->             columns n
select count(*) from sales s, items i where s.item = i.id and i.id in (select n from visits);
--> 30

-- A test of the largest table goes above all the joins.
explain select count(*) from sales s join items i on s.item = i.id left semi join visits v on s.total = v.n join shops h on s.shop = h.id;
--> Staged plan
--> Changed by push-semi-joins, prune-columns
--> FS_11  to the client  ~1 row
--> SEL_10  count  ~1 row
--> GBY_9  mergepartial: count(*)  ~1 row
--> RS_8  all rows together  ~1 row
--> GBY_7  hash: count(*)  ~1 row
--> MAPJOIN_6  semi on total = n, holding v  ~29 rows
--> ├─ MAPJOIN_4  inner on shop = id, holding h  ~200 rows
--> │  ├─ MAPJOIN_2  inner on item = id, holding i  ~200 rows
--> │  │  ├─ TS_0  default.sales as s (1 file, 1.9 KiB)  ~200 rows
--> │  │  │        columns shop, item, total
--> │  │  └─ TS_1  default.items as i (1 file, 119 B)  ~20 rows
--> │  │           columns id
--> │  └─ TS_3  default.shops as h (1 file, 21 B)  ~3 rows
--> │           columns id
--> └─ TS_5  default.visits as v (3 partitions, 3 files, 6 B)  ~3 rows
-->          columns n
select count(*) from sales s join items i on s.item = i.id left semi join visits v on s.total = v.n join shops h on s.shop = h.id;
--> 58
