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
