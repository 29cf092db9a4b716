-- Settings that change what a statement means.

select unix_timestamp(cast(90000 as timestamp));
--> 90
set hive.int.timestamp.conversion.in.seconds=true;
select unix_timestamp(cast(90000 as timestamp)), unix_timestamp(cast(true as timestamp));
--> 90000 | 1

set hive.autogen.columnalias.prefix.label=item;
select item1 from (select 'a', 'b') t;
--> b

set hive.table.parameters.default=team=sales,filter=a=b;
create table tagged (id int) tblproperties ('team' = 'audit');
show tblproperties tagged ('filter');
--> a=b |
show tblproperties tagged ('team');
--> audit |

-- A text table could not hold the line break.
set hive.default.fileformat.managed=parquet;
create table notes as select 'one\ntwo' as note;
select length(note) from notes;
--> 7

-- A word is read in any letter case.
set hive.support.quoted.identifiers=None;
select `(b)?+.+` from (select 1 as a, 2 as b, 3 as c) t;
--> 1 | 3
set hive.support.quoted.identifiers=COLUMN;

set hive.compat=latest;
select 1 / 3, typeof(7 / 2), typeof('7' / 2);
--> 0.333333 | decimal(7,6) | double
set hive.compat=0.12;

create table timed (n int) partitioned by (at string);
alter table timed add partition (at = '9:30');
set hive.decode.partition.name=TRUE;
show partitions timed;
--> at=9:30

-- What would give other rows in Hive is refused by name.
set hive.transform.escape.input=False;
set hive.transform.escape.input=true;
--> error: hive.transform.escape.input=true is not supported
set hive.local.time.zone=Asia/Tokyo;
--> error: TZ
create table piped (s string) stored as textfile tblproperties ('textinputformat.record.delimiter' = '|');
--> error: textinputformat.record.delimiter
create table barred (s string) stored as textfile tblproperties ('line.delim' = '|');
insert into barred values ('x');
--> error: line.delim
create table filled stored as textfile as select 'a|b' as s;
set textinputformat.record.delimiter=|;
select count(*) from filled;
--> error: textinputformat.record.delimiter
