create table t (a int, b string) row format delimited fields terminated by ',';
insert into t values (1, '2');
alter table t add columns (c int);
alter table t change a id bigint comment 'wider';
select id, b, c from t;
--> 1 | 2 | NULL
alter table t change b b int;
--> error: would be int where the files hold string
alter table t add columns (b int);
--> error: two columns named b
set hive.metastore.disallow.incompatible.col.type.changes=false;

-- Only the names move: the file is as it was.
alter table t change c c int first;
select c, id, b from t;
--> 1 | 2 | NULL
alter table t replace columns (line string);
alter table t set serdeproperties ('field.delim'='|');
select * from t;
--> 1,2

alter table t set tblproperties ('EXTERNAL'='TRUE', 'team'='ops');
alter table t unset tblproperties ('team');
alter table t unset tblproperties ('team');
--> error: has no property
truncate table t;
--> error: is external

-- A partition keeps the columns and the format that it was made with, unless CASCADE says otherwise.
create table p (a int) partitioned by (k int);
insert into p partition (k=1) values (1);
alter table p add columns (b int);
insert overwrite table p partition (k) values (1, 2, 1), (3, 4, 2);
select * from p;
--> 1 | NULL | 1
--> 3 | 4 | 2
alter table p replace columns (a int, b int) cascade;
alter table p set fileformat parquet;
insert into p partition (k=3) values (5, 6);
select * from p;
--> 1 | 2 | 1
--> 3 | 4 | 2
--> 5 | 6 | 3
insert into p partition (k=1) values (7, 8);
--> error: not in the format

alter table p partition column (k string);
select concat(k, '!') from p where a = 5;
--> 3!
alter table p rename to t;
--> error: already exists
alter table p add constraint one primary key (a) disable novalidate;
alter table p add constraint two primary key (b) disable novalidate;
--> error: only one primary key
alter table p drop constraint one;
alter table p drop constraint one;
--> error: no constraint named one
analyze table p partition (k) compute statistics;
analyze table p partition (k='9') compute statistics;
--> error: has no partition

-- A struct that has gained a field keeps its other fields in the partitions from before.
set hive.metastore.disallow.incompatible.col.type.changes=false;
create table grown (s array<struct<a:int>>) partitioned by (k int);
insert into grown partition (k=1) select array(named_struct('a', 1));
alter table grown replace columns (s array<struct<a:bigint,b:string>>);
select s from grown;
--> [{"a":1,"b":null}]
