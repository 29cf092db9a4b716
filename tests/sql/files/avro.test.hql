-- A table's own schema decides its columns, whatever is listed.
create table people (ignored int) stored as avro tblproperties ('avro.schema.literal'='{
  "type": "record", "name": "person", "fields": [
    {"name": "userId", "type": "int", "doc": "the id"},
    {"name": "suit", "type": ["null", {"type": "enum", "name": "suit", "symbols": ["CLUBS", "HEARTS"]}]},
    {"name": "code", "type": {"type": "fixed", "name": "code", "size": 2}},
    {"name": "nothing", "type": "null"}]}');
describe people;
--> userid | int | the id
--> suit | string |
--> code | binary |
--> nothing | void |
insert into people select 1, 'HEARTS', binary('ab'), null;
select userid, suit, string(code), nothing from people;
--> 1 | HEARTS | ab | NULL
insert into people select null, null, binary('ab'), null;
--> error: userId is NULL, which its Avro schema does not allow
insert into people select 2, 'STARS', binary('ab'), null;
--> error: suit is 'STARS', which is no symbol of the enum suit
insert into people select 2, null, binary('abc'), null;
--> error: code is 3 bytes long, but its Avro schema says 2
alter table people add columns (age int);
--> error: the table's columns come from its schema

-- A new schema reads the old files by aliases and defaults, and LIKE copies it.
alter table people set tblproperties ('avro.schema.literal'='{"type": "record", "name": "person", "fields": [
  {"name": "since", "type": {"type": "int", "logicalType": "date"}, "default": 1},
  {"name": "id", "type": "long", "aliases": ["userId"]}]}');
select * from people;
--> 1970-01-02 | 1
create table others like people;
insert into others select date '2020-01-01', null;
--> error: id is NULL
alter table people unset tblproperties ('avro.schema.literal');
alter table people add columns (suit string);
select * from people;
--> NULL | NULL | HEARTS

-- CREATE TABLE AS SELECT fills a schema's fields by position.
create table copied stored as avro tblproperties ('avro.schema.literal'='{"type": "record", "name": "r", "fields": [
  {"name": "x", "type": "long"}, {"name": "y", "type": "string"}]}') as select 1 a, 'b' b;
select x, y from copied;
--> 1 | b
create table short stored as avro tblproperties ('avro.schema.literal'='{"type": "record", "name": "r", "fields": [
  {"name": "x", "type": "long"}]}') as select 1 a, 'b' b;
--> error: the query gives 2 columns, but the schema has 1

-- A schema in a file is read each time the table is used.
insert overwrite directory '${test.tmp}/schema'
select '{"type": "record", "name": "r", "fields": [{"name": "a", "type": "int"}]}';
create table linked stored as avro tblproperties ('avro.schema.url'='${test.tmp}/schema/000000_0');
insert into linked values (1);
insert overwrite directory '${test.tmp}/schema'
select '{"type": "record", "name": "r", "fields": [{"name": "b", "type": "int", "default": 2}, {"name": "a", "type": "int"}]}';
select * from linked;
--> 2 | 1
alter table linked set tblproperties ('avro.schema.url'='${test.tmp}/absent.avsc');
select a from linked;
--> error: does not exist
drop table linked;
create table unlinked stored as avro tblproperties ('avro.schema.url'='${test.tmp}/absent.avsc');
--> error: does not exist
create table chain stored as avro tblproperties ('avro.schema.literal'='{"type": "record", "name": "link", "fields": [
  {"name": "next", "type": ["null", "link"]}]}');
--> error: the Avro schema is recursive

-- Partitions may differ in format, and a folder of Avro files is a table by itself.
create table mixed (n int, t timestamp) partitioned by (k int) location '${test.tmp}/mixed';
insert into mixed partition (k=1) values (1, '2020-01-01 00:00:00.123456');
alter table mixed set fileformat avro;
set hive.exec.compress.output=true;
set avro.output.codec=snappy;
insert into mixed partition (k=2) values (2, '1500-03-01 00:00:00.123456');
select * from mixed order by n;
--> 1 | 2020-01-01 00:00:00.123456 | 1
--> 2 | 1500-03-01 00:00:00.123 | 2
select n, t from '${test.tmp}/mixed/k=2/*.avro';
--> 2 | 1500-03-01 00:00:00.123
create table loaded (n bigint, t string) stored as avro;
load data local inpath '${test.tmp}/mixed/k=2' into table loaded;
select * from loaded;
--> 2 | 1500-03-01 00:00:00.123
create external table unsuited (n boolean) stored as avro location '${test.tmp}/mixed/k=2';
select * from unsuited;
--> error: the column n is int, which cannot be read as boolean
set avro.output.codec=xz;
insert into loaded values (1, 'x');
--> error: avro.output.codec is xz, with which hivelet cannot write Avro

-- As in Hive, a table cannot have columns that Avro cannot hold.
create table numbered (m map<int,string>) stored as avro;
--> error: Avro cannot hold map<int,string>, in m
alter table loaded add columns (`two words` int);
--> error: Avro cannot hold the name 'two words'
