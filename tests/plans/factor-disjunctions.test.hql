source tables.hql;

-- What every branch of an OR shares becomes a join key.
explain select count(*) from sales s, shops h where (s.shop = h.id and city = 'Oslo') or (s.shop = h.id and total = 6);
--> Staged plan
--> Changed by factor-disjunctions, push-filters, prune-columns
--> FS_7  to the client  ~1 row
--> SEL_6  count  ~1 row
--> GBY_5  mergepartial: count(*)  ~1 row
--> RS_4  all rows together  ~1 row
--> GBY_3  hash: count(*)  ~1 row
--> MAPJOIN_2  inner on shop = id and (city = 'Oslo' or total = 6), holding h  ~86 rows
--> ├─ TS_0  default.sales as s (1 file, 1.9 KiB)  ~200 rows
--> │        columns shop, total
--> └─ TS_1  default.shops as h (1 file, 21 B)  ~3 rows
-->          columns id, city
select count(*) from sales s, shops h where (s.shop = h.id and city = 'Oslo') or (s.shop = h.id and total = 6);
--> 76

-- Branches that share nothing stay as they are.
explain select city from shops where (id = 0 and city = 'Oslo') or (id = 1 and city = 'Pune');
--> Fetch task
--> Changed by no rule
--> FS_3  to the client  ~1 row
--> SEL_2  city  ~1 row
--> FIL_1  (id = 0 and city = 'Oslo') or (id = 1 and city = 'Pune')  ~1 row
--> TS_0  default.shops (1 file, 21 B)  ~3 rows
-->       columns id, city
select city from shops where (id = 0 and city = 'Oslo') or (id = 1 and city = 'Pune');
--> Oslo
