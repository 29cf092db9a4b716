-- A spreadsheet's export, with no DDL.
select item, price, since from 'stock.csv' order by price;
--> nut; small | 0.25 | 2024-02-01
--> bolt | 1200.50 | 2024-01-31
select year(checked) from 'stock.csv';
--> error: --date-format

-- Each format keeps what it is given.
create table given stored as parquet as
select 1 as n, 'a,"b"\\' as s, cast(1.5 as decimal(5,2)) as m, timestamp '1500-03-04 05:06:07.123456789' as t,
  map('k', array(1, 2)) as nested
union all select 2, null, null, null, null;
create table as_orc stored as orc as select * from given;
create table as_json row format serde 'org.apache.hive.hcatalog.data.JsonSerDe' as select * from as_orc;
create table as_text row format delimited fields terminated by ',' escaped by '\\' null defined as '?'
as select * from as_json;
select * from as_text;
--> 1 | a,"b"\ | 1.50 | 1500-03-04 05:06:07.123456789 | {"k":[1,2]}
--> 2 | NULL | NULL | NULL | NULL
select n from given where m >= 1.5 and t < timestamp '1600-01-01 00:00:00';
--> 1

create table as_csv (n string, s string) row format serde 'org.apache.hadoop.hive.serde2.OpenCSVSerde';
insert into as_csv select n, concat(s, 'c') from given;
-- As in Hive, a backslash is written as it is, and lost when it is read.
select n, s, length(s) from as_csv;
--> 1 | a,"b"c | 6
--> 2 |  | 0

-- Files keep their meaning when a table's columns change.
alter table as_orc change n n bigint;
alter table as_orc add columns (later string);
select n, later from as_orc;
--> 1 | NULL
--> 2 | NULL

-- A value that would come back as two cells.
create table plain (s string, n int) row format delimited fields terminated by ',';
insert into plain values ('x,7', 1);
--> error: STORED AS PARQUET
set hivelet.text.check.delimiters=false;
insert into plain values ('x,7', 1);
select * from plain;
--> x | 7

-- A file that is written to a folder can be read as it is.
insert overwrite directory '${test.tmp}/out' stored as parquet select n, m from given;
select * from '${test.tmp}/out' where n = 1;
--> 1 | 1.50
