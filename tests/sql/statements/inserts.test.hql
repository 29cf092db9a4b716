create table t (n int);
insert into t values (3);
insert into t values (1), (2);
insert overwrite table t select n * 10 from t;
select * from t;
--> 10
--> 20
--> 30

create table p (n int) partitioned by (a string, b int);
insert into p partition (a='x', b='01') values (1);
insert into p partition (a='x', b) values (2, 1), (3, 2), (4, null);
insert into p partition (a, b) values (5, '', 1), (6, 'y/z', 1);
show partitions p;
--> a=__HIVE_DEFAULT_PARTITION__/b=1
--> a=x/b=1
--> a=x/b=2
--> a=x/b=__HIVE_DEFAULT_PARTITION__
--> a=y%2Fz/b=1
insert into p partition (a='x', b='one') values (1);
--> error: is int, and 'one' is not

-- A dynamic overwrite replaces only the partitions that get rows. A static one empties its partition regardless.
insert overwrite table p partition (a='x', b) select 7, 1;
insert overwrite table p partition (a='x', b=2) select n from t where false;
insert overwrite table p partition (a='y/z', b=1) if not exists select 8;
select * from p;
--> 5 | __HIVE_DEFAULT_PARTITION__ | 1
--> 7 | x | 1
--> 4 | x | NULL
--> 6 | y/z | 1

-- No branch lands unless all do.
from t
insert overwrite table p partition (a='x', b=1) select n
insert overwrite table t select if(assert_true(n < 30) is null, n, 0);
--> error: assert
select n from p where a = 'x' and b = 1;
--> 7
from t insert into p partition (a='m', b=1) select n where n = 10 insert into p partition (a='m', b=2) select n where n = 20;
select n, b from p where a = 'm';
--> 10 | 1
--> 20 | 2
from p insert into t select n insert overwrite table t select n;
--> error: two branches

insert into p partition (a, b) select 1, repeat('x', 300), 1;
--> error: too long
set hive.exec.max.dynamic.partitions=2;
insert into p partition (a, b) select n, 'many', n from t;
--> error: makes 3 partitions
set hive.exec.dynamic.partition.mode=strict;
insert into p partition (a, b) select 1, 'x', 1;
--> error: strict mode

-- Every bucket has a file, so that a sample can go by position.
create table buckets (n int) clustered by (n) into 4 buckets;
insert into buckets values (2), (6), (3);
select n from buckets tablesample (bucket 3 out of 4);
--> 2
--> 6

create table once (n int) tblproperties ('immutable'='true');
insert into once values (1);
insert into once values (2);
--> error: immutable

insert overwrite local directory '${test.tmp}/out' select 'old';
insert overwrite directory '${test.tmp}/out' row format delimited fields terminated by ',' select n, null from t order by n;
dfs -cat ${test.tmp}/out/*;
--> 10,\N
--> 20,\N
--> 30,\N
insert overwrite directory 'gs://bucket/out' select 1;
--> error: --mount
