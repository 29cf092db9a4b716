-- A CHECK fails a row only if it is false, and the statement then writes nothing.
create table t (a int check (a > 0), b int default 5, constraint ordered check (a <= b), constraint off check (a = 9) disable);
insert into t values (1, 2), (null, 3);
insert into t values (2, 2), (0, 1);
--> error: a row breaks the constraint t_check_1 of default.t: CHECK (a > 0)
insert into t (a) values (6);
--> error: ordered
update t set b = 0;
--> error: ordered
insert into t select n, 9 from (select explode(array(-1, 4)) as n) s join (select 4 as m) u on n = m;
select * from t;
--> 1 | 2
--> NULL | 3
--> 4 | 9

-- Rows from before a constraint are not held to it, even when they are copied.
alter table t add constraint small check (b < 9);
update t set b = 8 where a = 1;
update t set a = 3 where a = 4;
--> error: small
alter table t change b c int;
--> error: needs the column b
alter table t drop constraint small;
update t set a = 3 where a = 4;
select * from t;
--> NULL | 3
--> 1 | 8
--> 3 | 9
create table bad (a int check (rand() > a));
--> error: same answer
create table bad (a int, check (z > 0));
--> error: no column named z
alter table t add columns (c int check (c > 0));
--> error: ADD CONSTRAINT
create table named (check int, options int, primary key (check) not enforced);

-- A materialized view changes only when it is rebuilt.
create table sales (city string, total int);
insert into sales values ('a', 1), ('a', 2), ('b', 5);
create materialized view totals disable rewrite comment 'by city' partitioned on (city)
  as select city, sum(total) as total from sales group by city;
create materialized view copy stored as textfile as select * from sales;
update sales set city = 'c' where city = 'b';
alter table sales add columns (extra int);
select * from totals;
--> 3 | a
--> 5 | b
create database other;
use other;
alter materialized view default.totals rebuild;
alter materialized view default.copy rebuild;
use default;
select * from totals;
--> 3 | a
--> 5 | c
select * from copy;
--> a | 1
--> a | 2
--> c | 5
show partitions totals;
--> city=a
--> city=c
show materialized views;
--> copy
--> totals
show views;
insert into copy values ('z', 1);
--> error: is a materialized view
delete from copy;
--> error: is a materialized view
truncate table copy;
--> error: is a materialized view
alter table copy rename to other;
--> error: is a materialized view
drop table copy;
--> error: is a materialized view
alter materialized view sales rebuild;
--> error: is not a materialized view
drop materialized view copy;
show materialized views like 'co*';

-- A view goes on meaning what it meant when it was made.
create view lasting as select count(*) from sales;
create temporary view sales as select * from sales where total > 1;
select count(*) from sales;
--> 2
select count(*) from default.sales;
--> 3
select * from lasting;
--> 3
show views;
--> lasting
--> sales
describe sales;
--> city | string |
--> total | int |
--> extra | int |
create or replace temporary view sales as select * from sales;
--> error: would read itself
create view v as select * from sales;
--> error: cannot read the temporary view
insert into sales values ('z', 1, 1);
--> error: is a view
drop view sales;
cache table nothing;
--> error: no table named nothing

-- A table with a path of its own keeps its files, and can take its columns from them.
create table made using parquet location '${test.tmp}/made' as select 1 as a, 'x' as b;
drop table made;
create table found using parquet options (path '${test.tmp}/made');
select b, a from found;
--> x | 1
create table j (a int, t timestamp) using json;
insert into j values (1, '2024-01-02 03:04:05');
select * from j;
--> 1 | 2024-01-02 03:04:05
create table h (a int, b string) using csv options (header = true, sep '|', nullValue 'NA');
insert into h values (1, 'x|y'), (2, null), (3, 'z');
delete from h where a = 3;
select * from h;
--> 1 | x|y
--> 2 | NULL
create table bad (a int) using delta;
--> error: USING delta is not supported
create table bad (a int) using csv options (multiLine true);
--> error: multiLine
create table bad (a int) comment 'a' comment 'b';
--> error: comment

summarize sales;
--> city | string | a | c | 2 | NULL | NULL | NULL | NULL | NULL | 3 | 0.00
--> total | int | 1 | 5 | 3 | 2.6666666666666665 | 2.0816659994661326 | 1.0 | 1.5 | 2.75 | 3 | 0.00
--> extra | int | NULL | NULL | 0 | NULL | NULL | NULL | NULL | NULL | 3 | 100.00
summarize select array(1) as `it's`, date '2024-01-02' as d where false;
--> it's | array<int> | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | 0 | NULL
--> d | date | NULL | NULL | 0 | NULL | NULL | NULL | NULL | NULL | 0 | NULL
