-- Columns are matched by name, or by position if the table or a setting says so.
create table renamed (a int, s struct<x:int,y:string>) stored as parquet;
insert into renamed select 1, named_struct('x', 2, 'y', 'z');
alter table renamed change a b int;
select b, s.y from renamed;
--> NULL | z
alter table renamed set tblproperties ('parquet.column.index.access' = 'true');
select b from renamed;
--> 1
set parquet.column.index.access=false;
select b from renamed;
--> NULL

set parquet.compression=lzo;
insert into renamed select * from renamed;
--> error: compression LZO
set parquet.compression=gzip;

-- Rows that go to many files at once all arrive, each in its own.
create table numbers as select posexplode(split(space(599), ' ')) as (n, blank);
create table many (n int, twice array<int>) partitioned by (p int) stored as parquet;
insert into many partition (p) select n, array(n, n), n % 40 from numbers;
select count(distinct n), count(*), sum(if(p = n % 40 and twice[1] = n, 1, 0)) from many;
--> 600 | 600 | 600
