-- Makes `warehouse`. Only the program of commit b599a6a may run it: see `make.sh`.
create database shop comment 'the shop' with dbproperties ('team' = 'sales');

create table text_types (
  bo boolean, ti tinyint, si smallint, i int comment 'the key', bi bigint, f float, d double,
  small decimal(9,2), wide decimal(38,10), s string, vc varchar(5), c char(4), bin binary, dt date, ts timestamp,
  list array<int>, dict map<string,decimal(5,1)>, rec struct<a:bigint,b:array<string>>,
  deep array<struct<k:string,v:map<int,timestamp>>>
) comment 'every type' tblproperties ('colour' = 'blue');
insert into text_types select
  true, -128, 32767, 1, 9223372036854775807, 1.5, -2.25e100,
  1234567.89bd, -1234567890123456789012345678.0123456789bd, 'naïve 🐝', 'abc', 'xy', binary('bytes'),
  date '1969-12-31', timestamp '2024-03-05 06:07:08.123456789',
  array(1, null, 3), map('k', 1.5bd), named_struct('a', 9007199254740993, 'b', array('p', 'q')),
  array(named_struct('k', 'x', 'v', map(7, timestamp '1900-01-01 00:00:00.5')));
insert into text_types (i) values (2);

create table parquet_types stored as parquet as select * from text_types;
create table orc_types stored as orc as select * from text_types;
create table avro_types stored as avro as select * from text_types;
create table rcfile_types stored as rcfile as select * from text_types;
create table sequencefile_types stored as sequencefile as select * from text_types;

create table json_rows (i int, list array<int>) row format serde 'org.apache.hive.hcatalog.data.JsonSerDe';
insert into json_rows select i, list from text_types;
create table csv_rows (i string, s string) row format serde 'org.apache.hadoop.hive.serde2.OpenCSVSerde';
insert into csv_rows values ('1', 'a, "b"');

create table shop.sales (id int) partitioned by (day date, region string) row format delimited fields terminated by '|';
insert into shop.sales partition (day, region) values (1, '2024-03-01', 'a/b'), (2, '2024-03-02', null);
-- The later partitions have another format and another column.
alter table shop.sales set fileformat orc;
alter table shop.sales add columns (total decimal(9,2));
insert into shop.sales partition (day = '2024-03-03', region = 'north') values (3, 7.5);
alter table shop.sales add partition (day = '2024-03-04', region = 'empty');

create table shop.buckets (id int) clustered by (id) sorted by (id) into 3 buckets;
insert into shop.buckets values (1), (3), (4);
create table shop.orc_buckets (id int) clustered by (id) into 3 buckets stored as orc;
insert into shop.orc_buckets values (1), (3), (4);

use shop;
create view regions as select region, count(*) as n from sales group by region;
