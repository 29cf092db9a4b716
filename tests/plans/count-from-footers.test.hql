source tables.hql;
create table orders (id int) partitioned by (shop int) stored as parquet;
insert into orders partition (shop) select id, shop from sales;
insert into orders partition (shop = 0) values (1000);
alter table orders add partition (shop = 7);
create table returns stored as orc as select id from sales where id < 50;

-- The scan gives one row for each file.
explain select shop, count(*) from orders where shop <> 1 group by shop;
--> Staged plan
--> Changed by prune-partitions, count-from-footers, merge-projects
--> FS_5  to the client  ~3 rows
--> SEL_4  shop, coalesce(sum, 0) as count  ~3 rows
--> GBY_3  mergepartial: sum(_rows) by shop  ~3 rows
--> RS_2  by shop  ~3 rows
--> GBY_1  hash: sum(_rows) by shop  ~3 rows
--> TS_0  default.orders (3 partitions, 3 files, 1.2 KiB)  ~3 rows
-->       columns shop, _rows
select shop, count(*) from orders where shop <> 1 group by shop order by shop;
--> 0 | 68
--> 2 | 66
explain select count(1) from returns;
--> Staged plan
--> Changed by count-from-footers, merge-projects
--> FS_5  to the client  ~1 row
--> SEL_4  coalesce(sum, 0) as count  ~1 row
--> GBY_3  mergepartial: sum(_rows)  ~1 row
--> RS_2  all rows together  ~1 row
--> GBY_1  hash: sum(_rows)  ~1 row
--> TS_0  default.returns (1 file, 198 B)  ~1 row
-->       columns _rows
select count(1) from returns;
--> 50

-- A partition without rows adds nothing.
select count(*), max(shop), count(distinct shop) from orders;
--> 201 | 2 | 3
select count(*), max(shop) from orders where shop = 7;
--> 0 | NULL
create table nothing stored as parquet as select id from sales where id < 0;
select count(*) from nothing;
--> 0

-- A count that depends on a stored column must read it.
explain select count(id) from returns;
--> Staged plan
--> Changed by no rule
--> FS_5  to the client  ~1 row
--> SEL_4  count  ~1 row
--> GBY_3  mergepartial: count(id)  ~1 row
--> RS_2  all rows together  ~1 row
--> GBY_1  hash: count(id)  ~1 row
--> TS_0  default.returns (1 file, 198 B)  ~50 rows
-->       columns id
select count(id), count(null), sum(shop) from orders;
--> 201 | 0 | 199
