create table t (n int) partitioned by (day string, hr int) location 'hdfs:///t';
alter table t add partition (day='a', hr=2) partition (hr=10, day='a') partition (day=07, hr=1);
alter table t add partition (day='b', hr=1) partition (day='a', hr=2);
--> error: already has the partition day=a/hr=2
alter table t add if not exists partition (day='a', hr=2);
alter table t add partition (day='c');
--> error: no value is given for the partition column hr
show partitions t;
--> day=7/hr=1
--> day=a/hr=10
--> day=a/hr=2

-- Conditions compare by the column's type, and a folder goes with its last partition.
alter table t drop partition (hr > 9), partition (day='7');
dfs -ls -R -C hdfs:///t;
--> hdfs:///t/day=a
--> hdfs:///t/day=a/hr=2

insert into t partition (day='a', hr=2) values (1);
alter table t partition (day='a', hr=2) rename to partition (day='b', hr=3);
create table u like t;
alter table u exchange partition (day='b') with table t;
select 't', * from t union all select 'u', * from u;
--> u | 1 | b | 3
alter table u exchange partition (day='b') with table t;
--> error: has no partition (day=b)

insert overwrite directory 'hdfs:///elsewhere' select 5;
alter table u add partition (day='c', hr=1) location 'hdfs:///elsewhere';
insert into u partition (day='c', hr=1) values (6);
alter table u rename to v;
select * from v;
--> 1 | b | 3
--> 5 | c | 1
--> 6 | c | 1
truncate table v partition (day='c');
select count(*) from v;
--> 1
show partitions v partition (hr=1);
--> day=c/hr=1

create external table found (n int) partitioned by (k string) location 'hdfs:///found';
insert overwrite directory 'hdfs:///found/K=a%3Ab' select 1;
alter table found add partition (k='gone');
dfs -rmr hdfs:///found/k=gone;
--> Deleted hdfs:///found/k=gone
msck repair table found;
--> Partitions not in metastore:\tfound:k=a%3Ab
--> Partitions missing from filesystem:\tfound:k=gone
--> Repair: Added partition to metastore found:k=a%3Ab
select * from found;
--> 1 | a:b
dfs -mkdir hdfs:///found/stray;
msck table found;
--> error: is not named k=VALUE

create table flags (n int) partitioned by (ok boolean);
insert into flags partition (ok) values (1, false), (2, true);
select n from flags where not ok;
--> 1

-- Among a function's arguments a star leaves out the partition columns, and among a script's it does not.
select hash(*) from flags where ok;
--> 2
select transform(*) using 'tr \t _' as line from flags where ok;
--> 2_true

-- Upkeep changes nothing, but what it names must be there.
create table kept (id int) partitioned by (day int);
alter table kept touch partition (day=1);
--> error: has no partition (day=1)
analyze table kept compute statistics for columns di;
--> error: no column named di
describe pretty kept;
--> error: DESCRIBE PRETTY is not supported
