-- The rows here are Spark's, from the same statements.
create table c (id int, s string, d double, ts timestamp, b boolean) using csv options (path 'spark-csv', header true);
select id, concat('[', s, ']'), d, ts, b from c;
--> 1 | [a,b] | 1.5 | 2024-01-02 03:04:05 | true
--> 2 | [say "hi"] | NULL | 2024-01-02 03:04:05 | true
--> 3 | NULL | NULL | 2024-01-02 00:00:00 | NULL
--> 4 | ["a""b"] | 2.0 | NULL | NULL
--> 5 | [a"b\c] | NULL | NULL | NULL
--> NULL | [ x ] | 1.0 | 2024-01-02 02:04:05 | false
--> NULL | [a\b\c] | NaN | NULL | NULL
--> 8 | [open,1] | NULL | NULL | NULL
--> 9 | [a] | 1.0 | NULL | NULL
create table w (id int, s string, ts timestamp) using csv options (header 'true');
insert into w values (1, 'a,b', timestamp '2024-01-02 03:04:05.123'), (2, 'q"\\x', null), (3, '', null), (4, null, null), (6, 'a\\b', null);
select id, concat('[', s, ']'), ts from w;
--> 1 | [a,b] | 2024-01-02 03:04:05.123
--> 2 | [q"\x] | NULL
--> 3 | NULL | NULL
--> 4 | NULL | NULL
--> 6 | [a\b] | NULL

-- Partition columns move to the end, and an insert need not name them.
create table p (k string, a int, b int) using parquet partitioned by (k);
insert into p values (1, 2, 'x');
select * from p;
--> 1 | 2 | x
create table q using orc partitioned by (k) as select 'x' k, 1 a;
select * from q;
--> 1 | x
create table o (a int) tblproperties ('x'='y') stored as parquet comment 'hello' partitioned by (k int);
insert into o values (1, 2);
select * from o;
--> 1 | 2

-- A temporary view hides a table, and belongs to no database.
create temporary view p as select 7 as seven;
select * from p;
--> 7
create or replace temp view v (x) as select seven + 1 from p;
select * from v;
--> 8
create database other;
use other;
select * from v;
--> 8
use default;
cache table v;
cache lazy table o;
uncache table v;
uncache table if exists nope;
refresh table o;
clear cache;
cache table cc as select 5 five;
select * from cc;
--> 5
drop view p;
select * from p;
--> 1 | 2 | x
describe query select 1 a, 'x' b, array(1.5) c;
--> a | int |
--> b | string |
--> c | array<decimal(2,1)> |
describe select 1 a;
--> a | int |
