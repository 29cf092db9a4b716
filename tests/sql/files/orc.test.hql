-- Columns and fields are matched by name. One that a file lacks is NULL.
create external table written (a int, s struct<x:int,y:string>) stored as orc location '${test.tmp}/named';
insert into written select 1, named_struct('x', 2, 'y', '3');
create external table reordered (s struct<y:string,z:int,x:bigint>, b int, a int) stored as orc
location '${test.tmp}/named';
select * from reordered;
--> {"y":"3","z":null,"x":2} | NULL | 1
create external table renamed (p int, q struct<m:int,y:string>) stored as orc location '${test.tmp}/named';
select * from renamed;
--> NULL | NULL
set orc.force.positional.evolution=true;
select * from renamed;
--> 1 | {"m":null,"y":"3"}
set orc.force.positional.evolution.level=2;
select * from renamed;
--> 1 | {"m":2,"y":"3"}
set orc.force.positional.evolution=false;
select a, s.y from '${test.tmp}/named';
--> 1 | 3

-- Another type than the file's is converted by ORC's rules, which are not those of CAST.
create external table stored (b boolean, i int, f float, m decimal(9,5), s string, x binary, t timestamp)
stored as orc location '${test.tmp}/typed';
insert into stored values
  (true, 300, 1.1, 300.99999, '12', 'ab', '2020-02-03 04:05:06.789'),
  (false, -7, 0.5, -0.5, '1.75', '', '1969-12-31 23:59:58.5');
create external table as_tinyint (b tinyint, i tinyint, f tinyint, m tinyint, s tinyint, t tinyint)
stored as orc location '${test.tmp}/typed';
select * from as_tinyint;
--> 1 | NULL | 1 | NULL | 12 | NULL
--> 0 | -7 | 0 | 0 | NULL | -2
create external table as_string (b string, i string, f string, m string, s varchar(3), x string, t string)
stored as orc location '${test.tmp}/typed';
select * from as_string;
--> TRUE | 300 | 1.1 | 300.99999 | 12 | 61 62 | 2020-02-03 04:05:06.789
--> FALSE | -7 | 0.5 | -0.5 | 1.7 |  | 1969-12-31 23:59:58.5
create external table as_others (i decimal(4,2), f boolean, m decimal(5,2), s double, t date)
stored as orc location '${test.tmp}/typed';
select i, f, m, s, t from as_others;
--> NULL | true | 301.00 | 12.0 | 2020-02-03
--> -7.00 | false | -0.50 | 1.75 | 1969-12-31
create external table unconvertible (x int) stored as orc location '${test.tmp}/typed';
select x from unconvertible;
--> error: the column x is binary, which cannot be read as int

-- A table may have partitions of other formats, and takes ORC files by LOAD.
create table mixed (a int, s struct<x:int,y:string>) partitioned by (k int);
insert into mixed partition (k = 1) select 5, named_struct('x', 6, 'y', '7');
alter table mixed set fileformat orc;
load data local inpath '${test.tmp}/named' into table mixed partition (k = 2);
select k, a, s.x from mixed;
--> 1 | 5 | 6
--> 2 | 1 | 2

-- What cannot be written is refused, but only when the table is written to.
create table lzo (n int) stored as orc tblproperties ('orc.compress' = 'LZO');
select * from lzo;
insert into lzo values (1);
--> error: orc.compress is LZO
set hive.exec.orc.default.stripe.size=large;
create table striped stored as orc as select 1 as n;
--> error: hive.exec.orc.default.stripe.size must be a number
