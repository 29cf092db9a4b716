source tables.hql;

-- A projection that only renames joins the one above it.
explain select b + 1 from (select id as b from shops) t;
--> Staged plan
--> Changed by prune-columns, merge-projects
--> FS_2  to the client
--> SEL_1  id + 1
--> TS_0  default.shops (1 file, 21 B)
-->       columns id
select b + 1 from (select id as b from shops) t;
--> 1
--> 2
--> 10

-- Two stay apart where one would compute a value twice.
explain select b * b from (select id + 1 as b from shops) t;
--> Staged plan
--> Changed by prune-columns
--> FS_3  to the client
--> SEL_2  b * b
--> SEL_1  id + 1 as b
--> TS_0  default.shops (1 file, 21 B)
-->       columns id
select b * b from (select id + 1 as b from shops) t;
--> 1
--> 4
--> 100
