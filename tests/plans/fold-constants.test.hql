source tables.hql;

-- What is constant is computed once, and a term that is always true goes.
explain select id, 6 * 7 from shops where id > 2 + 3 and upper('a') = 'A';
--> Fetch task
--> Changed by fold-constants, prune-columns
--> FS_3  to the client  ~1 row
--> SEL_2  id, 42  ~1 row
--> FIL_1  id > 5  ~1 row
--> TS_0  default.shops (1 file, 21 B)  ~3 rows
-->       columns id
select id, 6 * 7 from shops where id > 2 + 3 and upper('a') = 'A';
--> 9 | 42

-- A CASE keeps only the branches that can be taken.
explain select case when 1 > 2 then 'never' when id = 0 then city else 'other' end from shops;
--> Fetch task
--> Changed by fold-constants
--> FS_2  to the client  ~3 rows
--> SEL_1  case when id = 0 then city else 'other' end  ~3 rows
--> TS_0  default.shops (1 file, 21 B)  ~3 rows
-->       columns id, city
select case when 1 > 2 then 'never' when id = 0 then city else 'other' end from shops;
--> Oslo
--> other
--> other

-- A volatile call stays.
explain select id from shops where rand() < 2;
--> Fetch task
--> Changed by prune-columns
--> FS_3  to the client  ~1 row
--> SEL_2  id  ~1 row
--> FIL_1  rand() < 2.0  ~1 row
--> TS_0  default.shops (1 file, 21 B)  ~3 rows
-->       columns id
select id from shops where rand() < 2;
--> 0
--> 1
--> 9
