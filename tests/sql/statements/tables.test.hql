create table t (Id int comment 'the key', tags map<string,struct<a:int,b:array<date>>>) comment 'things'
partitioned by (day string) tblproperties ('transient_lastDdlTime'='1', 'team'='ops');
describe t;
--> id | int | the key
--> tags | map<string,struct<a:int,b:array<date>>> |
--> day | string |
-->  |  |
--> # Partition Information |  |
--> # col_name | data_type | comment
-->  |  |
--> day | string |
describe t tags.$value$;
--> a | int | from deserializer
--> b | array<date> | from deserializer
show columns in t;
--> id
--> tags
--> day
show tblproperties t;
--> comment | things
--> team | ops
--> transient_lastDdlTime | 1

create table t (n int);
--> error: already exists
create table if not exists t as select nope;
create table u (a int, A string);
--> error: two columns named a
create table u (a int) partitioned by (a string);
--> error: two columns named a
create table u (a int) partitioned by (k array<int>);
--> error: primitive type
create table u (a int) clustered by (b) into 2 buckets;
--> error: no column named b
create table u (a int) row format serde 'com.acme.Serde';
--> error: com.acme.Serde is not supported
create table u (a int) stored as parket;
--> error: no file format named parket
create table u (a int) row format delimited lines terminated by ';';
--> error: only the newline
create table u as select null as n;
--> error: cannot hold
create table u as select 1 as a, 2 as a;
--> error: two columns named a

-- LIKE copies the columns and not the rows.
create table made as select 1, 'x' as Name;
create table copy like made;
describe copy;
--> _c0 | int |
--> name | string |
select count(*) from copy;
--> 0

-- A temporary table hides a permanent one until it is dropped.
create temporary table made as select 2 as n;
select * from made;
--> 2
drop table made;
select * from made;
--> 1 | x
truncate table made;
select * from made;

-- Dropping an external table leaves its files, and dropping a managed one does not.
create external table outside (n int) location '${test.tmp}/outside';
insert into outside values (1);
truncate table outside;
--> error: is external
drop table outside;
create table inside as select 2 as n;
create table taken location '${test.tmp}/outside' as select 1;
--> error: already holds files
create table adopted (n int) location '${test.tmp}/outside';
select * from adopted;
--> 1
drop table adopted;
dfs -ls ${test.tmp}/outside;
--> error: no such file or folder

-- In ORC no character is special, and columns go by name.
create table packed (s string) stored as orc;
insert into packed values ('a\nb');
alter table packed add columns (n int);
select length(s), n from packed;
--> 3 | NULL
alter table packed change s renamed string;
select renamed from packed;
--> NULL

create table checked (id int not null, state string default 'new');
insert into checked (id) values (1);
insert into checked values (null, 'old');
--> error: NULL
select * from checked;
--> 1 | new

drop table nope;
set hive.exec.drop.ignorenonexistent=false;
drop table nope;
--> error: no table named nope

-- Strings that touch are one string, wherever one is taken.
create table touching (n int comment 'it''s') tblproperties ('a'"b" = 'c''\t''d');
describe touching;
--> n | int | its
show tblproperties touching ('a''b');
--> c\td |
