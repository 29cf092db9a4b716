source tables.hql;

-- Totals of one table take one scan, in which each call adds its own rows.
explain select (select count(*) from sales where total < 2), (select sum(total) from sales where total < 2), (select max(id + 1) from sales where shop = 1);
--> Staged plan
--> Changed by merge-aggregates, prune-columns, merge-projects
--> FS_13  to the client  ~1 row
--> SEL_12  _c0, _c0, _c0  ~1 row
--> MAPJOIN_11  cross, holding subquery  ~1 row
--> ├─ MAPJOIN_9  cross, holding subquery  ~1 row
--> │  ├─ MAPJOIN_7  cross, holding subquery  ~1 row
--> │  │  ├─ TS_0  1 constant row  ~1 row
--> │  │  └─ SEL_6  count  ~1 row
--> │  │     GBY_5  mergepartial: count(*) where total < 2, sum(total) where total < 2, max(case when shop = 1 then id + 1 else null end) where shop = 1  ~1 row
--> │  │     RS_4  all rows together  ~1 row
--> │  │     GBY_3  hash: count(*) where total < 2, sum(total) where total < 2, max(case when shop = 1 then id + 1 else null end) where shop = 1  ~1 row
--> │  │     FIL_2  total < 2 or shop = 1  ~110 rows
--> │  │     TS_1  default.sales (1 file, 1.9 KiB)  ~200 rows
--> │  │           columns id, shop, total
--> │  └─ SEL_8  sum  ~1 row
--> │     GBY_5 (shared, shown above)
--> └─ SEL_10  max  ~1 row
-->    GBY_5 (shared, shown above)
select (select count(*) from sales where total < 2), (select sum(total) from sales where total < 2), (select max(id + 1) from sales where shop = 1);
--> 58 | 29 | 200

-- So do totals of one join. Each table keeps only the rows that some total wants.
explain select * from
  (select count(*) as oslo from sales s, shops h where s.shop = h.id and city = 'Oslo') a,
  (select count(*) as pune, sum(total) from sales s, shops h where s.shop = h.id and city = 'Pune') b;
--> Staged plan
--> Changed by merge-aggregates, push-filters, prune-columns, merge-projects
--> FS_11  to the client  ~1 row
--> SEL_10  oslo, pune, _c1  ~1 row
--> MAPJOIN_9  cross, holding subquery  ~1 row
--> ├─ SEL_7  count  ~1 row
--> │  GBY_6  mergepartial: count(*) where city = 'Oslo', count(*) where city = 'Pune', sum(total) where city = 'Pune'  ~1 row
--> │  RS_5  all rows together  ~1 row
--> │  GBY_4  hash: count(*) where city = 'Oslo', count(*) where city = 'Pune', sum(total) where city = 'Pune'  ~1 row
--> │  MAPJOIN_3  inner on shop = id, holding h  ~110 rows
--> │  ├─ TS_0  default.sales as s (1 file, 1.9 KiB)  ~200 rows
--> │  │        columns shop, total
--> │  └─ FIL_2  city = 'Oslo' or city = 'Pune'  ~2 rows
--> │     TS_1  default.shops as h (1 file, 21 B)  ~3 rows
--> │           columns id, city
--> └─ SEL_8  count, sum  ~1 row
-->    GBY_6 (shared, shown above)
select * from
  (select count(*) as oslo from sales s, shops h where s.shop = h.id and city = 'Oslo') a,
  (select count(*) as pune, sum(total) from sales s, shops h where s.shop = h.id and city = 'Pune') b;
--> 67 | 0 | NULL

-- Groups are merged if their keys and their rows are the same.
explain select a.shop, n, most from (select shop, count(*) as n from sales group by shop) a
  join (select shop, max(id) as most from sales group by shop) b on a.shop = b.shop;
--> Staged plan
--> Changed by merge-aggregates, push-filters, prune-columns, merge-projects
--> FS_8  to the client  ~3 rows
--> SEL_7  shop, n, most  ~3 rows
--> MAPJOIN_6  inner on shop = subquery.shop, holding subquery  ~3 rows
--> ├─ SEL_4  shop, count  ~3 rows
--> │  GBY_3  mergepartial: count(*), max(id) by shop  ~3 rows
--> │  RS_2  by shop  ~3 rows
--> │  GBY_1  hash: count(*), max(id) by shop  ~3 rows
--> │  TS_0  default.sales (1 file, 1.9 KiB)  ~200 rows
--> │        columns id, shop
--> └─ SEL_5  shop, max  ~3 rows
-->    GBY_3 (shared, shown above)
select a.shop, n, most from (select shop, count(*) as n from sales group by shop) a
  join (select shop, max(id) as most from sales group by shop) b on a.shop = b.shop order by a.shop;
--> 0 | 67 | 198
--> 1 | 67 | 199
--> 2 | 66 | 197

-- Groups of different rows stay apart, since a group may exist in only one of them.
select * from (select shop, count(*) from sales where id < 2 group by shop union all select shop, count(*) from sales where id < 1 group by shop) t order by shop;
--> 0 | 1
--> 0 | 1
--> 1 | 1

-- An argument is never computed for the rows of another total.
select (select count(assert_true(shop = 0)) from sales where shop = 0), (select count(*) from sales where shop = 1);
--> 0 | 67

-- A sample is not the table.
select (select count(*) from sales tablesample (10 rows)), (select count(*) from sales), (select count(*) from sales tablesample (bucket 1 out of 2 on id));
--> 10 | 200 | 100

-- A condition that both totals have stays behind the one that guards it in each.
select (select count(*) from sales where shop = 0 and format_number(id, 1 - shop) <> ''),
  (select count(*) from sales where shop = 1 and format_number(id, 1 - shop) <> '');
--> 67 | 67
