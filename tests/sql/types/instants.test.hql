-- These hold in any local zone.
create table visits (id int, at timestamp with local time zone);
insert into visits values (1, '2024-03-01 09:30:00 Europe/Paris'), (2, '2024-03-01T08:30:00Z'), (3, '2024-03-01 00:00:00.5 -09:00'), (4, 'soon');

select id, unix_timestamp(at), at = timestamplocaltz '2024-03-01 14:00:00+05:30', at > '2024-03-01 09:00:00 UTC' from visits;
--> 1 | 1709281800 | true | false
--> 2 | 1709281800 | true | false
--> 3 | 1709283600 | false | true
--> 4 | NULL | NULL | NULL
select count(distinct at), max(at) - min(at), typeof(min(at) + interval 1 day) from visits;
--> 2 | 0 00:30:00.500000000 | timestamp with local time zone
select a.id, b.id from visits a join visits b on a.at = b.at and a.id < b.id;
--> 1 | 2
select id from visits order by at desc, id;
--> 3
--> 1
--> 2
--> 4
select id, count(*) over (order by at range between 1800 preceding and current row) from visits where id between 2 and 3;
--> 2 | 1
--> 3 | 2
select hour(at), cast(at as timestamp), to_date(at + interval 1 month), at = timestamp '2024-01-31 12:00:00'
from (select cast('2024-01-31 12:00:00' as timestamplocaltz) at) t;
--> 12 | 2024-01-31 12:00:00 | 2024-02-29 | true

select timestamplocaltz '2024-03-01 09:30:00 Europe/Atlantis';
--> error: is not a timestamp
create table packed stored as orc as select * from visits;
--> error: at has a time zone, which only a data column of a text table can hold
create table parted (id int) partitioned by (at timestamplocaltz);
--> error: at has a time zone
select 1 time, 2 zone, 3 timestamplocaltz;
--> 1 | 2 | 3
