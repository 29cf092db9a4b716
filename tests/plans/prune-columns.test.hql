source tables.hql;

-- A column that nothing uses is not read.
explain select max(id) from (select * from sales) t;
--> Staged plan
--> Changed by prune-columns
--> FS_6  to the client
--> SEL_5  max
--> GBY_4  mergepartial: max(id)
--> RS_3  all rows together
--> GBY_2  hash: max(id)
--> SEL_1  id
--> TS_0  default.sales (1 file, 1.9 KiB)
-->       columns id
select max(id) from (select * from sales) t;
--> 199

-- Nor is an unused aggregate computed.
explain select shop from (select shop, sum(total) as spent from sales group by shop) t;
--> Staged plan
--> Changed by prune-columns, merge-projects
--> FS_5  to the client
--> SEL_4  shop
--> GBY_3  mergepartial: distinct by shop
--> RS_2  by shop
--> GBY_1  hash: distinct by shop
--> TS_0  default.sales (1 file, 1.9 KiB)
-->       columns shop
select shop from (select shop, sum(total) as spent from sales group by shop) t;
--> 0
--> 1
--> 2
