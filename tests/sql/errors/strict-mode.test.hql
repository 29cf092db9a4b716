create table visits (id bigint) partitioned by (day string);
insert into visits partition (day = 'mon') values (1);

set hive.mapred.mode=strict;
select * from visits;
--> error: without a condition on its partitions
select id from (select id, upper(day) as day from visits) t where day = 'MON';
--> 1
select id from visits where day = 'mon' order by id;
--> error: ORDER BY without LIMIT
select * from (select 1) a, (select 2) b;
--> error: a join without a condition
select id from visits where day = 'mon' and id = day;
--> error: refuses to compare bigint with string

set hive.mapred.mode=nonstrict;
select * from visits a, visits b order by a.id;
--> 1 | mon | 1 | mon
