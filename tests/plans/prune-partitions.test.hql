source tables.hql;

-- Only the partitions that can pass are read.
explain select n from visits where day = 'mon' or (day = 'tue' and n > 5);
--> Fetch task
--> Changed by prune-partitions
--> FS_3  to the client  ~1 row
--> SEL_2  n  ~1 row
--> FIL_1  day = 'mon' or (day = 'tue' and n > 5)  ~1 row
--> TS_0  default.visits (2 partitions, 2 files, 4 B)  ~2 rows
-->       columns n, day
select n from visits where day = 'mon' or (day = 'tue' and n > 5);
--> 1

-- Any function of a partition column will do.
explain select n from visits where upper(day) like 'W%';
--> Fetch task
--> Changed by prune-partitions, prune-columns
--> FS_2  to the client  ~1 row
--> SEL_1  n  ~1 row
--> TS_0  default.visits (1 partition, 1 file, 2 B)  ~1 row
-->       columns n
select n from visits where upper(day) like 'W%';
--> 3

-- A branch on another column needs them all.
explain select n from visits where day = 'mon' or n = 3;
--> Fetch task
--> Changed by no rule
--> FS_3  to the client  ~3 rows
--> SEL_2  n  ~3 rows
--> FIL_1  day = 'mon' or n = 3  ~3 rows
--> TS_0  default.visits (3 partitions, 3 files, 6 B)  ~3 rows
-->       columns n, day
select n from visits where day = 'mon' or n = 3;
--> 1
--> 3
