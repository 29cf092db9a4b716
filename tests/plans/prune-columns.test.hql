source tables.hql;

-- A column that nothing uses is not read.
explain select max(id) from (select * from sales) t;
--> Staged plan
--> Changed by prune-columns
--> FS_6  to the client  ~1 row
--> SEL_5  max  ~1 row
--> GBY_4  mergepartial: max(id)  ~1 row
--> RS_3  all rows together  ~1 row
--> GBY_2  hash: max(id)  ~1 row
--> SEL_1  id  ~200 rows
--> TS_0  default.sales (1 file, 1.9 KiB)  ~200 rows
-->       columns id
select max(id) from (select * from sales) t;
--> 199

-- Nor is an unused aggregate computed.
explain select shop from (select shop, sum(total) as spent from sales group by shop) t;
--> Staged plan
--> Changed by prune-columns, merge-projects
--> FS_5  to the client  ~3 rows
--> SEL_4  shop  ~3 rows
--> GBY_3  mergepartial: distinct by shop  ~3 rows
--> RS_2  by shop  ~3 rows
--> GBY_1  hash: distinct by shop  ~3 rows
--> TS_0  default.sales (1 file, 1.9 KiB)  ~200 rows
-->       columns shop
select shop from (select shop, sum(total) as spent from sales group by shop) t;
--> 0
--> 1
--> 2
