source tables.hql;

-- A projection that only renames joins the one above it.
explain select b + 1 from (select id as b from shops) t;
--> Staged plan
--> Changed by prune-columns, merge-projects
--> FS_2  to the client  ~3 rows
--> SEL_1  id + 1  ~3 rows
--> TS_0  default.shops (1 file, 21 B)  ~3 rows
-->       columns id
select b + 1 from (select id as b from shops) t;
--> 1
--> 2
--> 10

-- Two stay apart where one would compute a value twice.
explain select b * b from (select id + 1 as b from shops) t;
--> Staged plan
--> Changed by prune-columns
--> FS_3  to the client  ~3 rows
--> SEL_2  b * b  ~3 rows
--> SEL_1  id + 1 as b  ~3 rows
--> TS_0  default.shops (1 file, 21 B)  ~3 rows
-->       columns id
select b * b from (select id + 1 as b from shops) t;
--> 1
--> 4
--> 100
