create table t as select 1 as n;
create view v (twice comment 'n times two') as select n * 2 from t;
describe v;
--> twice | int | n times two
create view v as select 1;
--> error: already exists
create view w (a, b) as select n from t;
--> error: names 2 columns, but its query gives 1
create or replace view t as select 1;
--> error: is a table

-- A view's names are those of the database that it was made in.
create database other;
use other;
select * from default.v;
--> 2
use default;

create view w as select twice + 1 as odd from v;
alter view v as select odd as twice from w;
--> error: would read itself
alter view v as select n * 10 as twice from t;
alter view w rename to x;
select * from x;
--> 11
show views;
--> v
--> x
drop table v;
--> error: is a view
drop view t;
--> error: is a table
create temporary table passing (n int);
create view lasting as select * from passing;
--> error: temporary table

create temporary macro half(x double) x / 2;
select half(n) from t;
--> 0.5
drop temporary macro half;
select half(1);
--> error: half

create function other.mine as 'com.acme.Mine';
create temporary function brief as 'com.acme.Brief';
show functions like '*.mine|brie*';
--> brief
--> other.mine
drop database other;
--> error: is not empty
drop function other.mine;
describe function other.mine;
--> Function 'other.mine' does not exist.
drop temporary function upper;
--> error: cannot be dropped
