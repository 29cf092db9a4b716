-- The build runs this, and saves the bytecode of whatever it reaches. It should reach what most statements need.
select 1;
create table score (id bigint, course string, score double, day date) row format delimited fields terminated by ',';
insert into score values (1, 'logic', 7.5, date '2024-03-05'), (2, 'art', 9, '2024-03-06');
create table best (id bigint, score double);
from score insert overwrite table best select id, max(score) group by id;

select * from 'fixtures/school/student.csv' where id > 1 and name like '%a%';
select a.name, count(*) as n, sum(b.score * (1 - 0.1)), avg(case when b.course in ('art', 'logic') then 1 else 0 end)
from 'fixtures/school/student.csv' a, score b left join best c on b.id = c.id
where a.id = b.id and b.day between date '2024-01-01' and date '2025-01-01' and exists (select * from best where id = a.id)
group by a.name order by n desc limit 10;

create table marks (id bigint, name string, mark decimal(7,2), day date, tags array<string>) partitioned by (term string) stored as parquet;
insert into marks partition (term = 'a') select id, course, score, day, array(course) from score;
create table archive stored as orc as select * from marks;
select m.name, sum(m.mark), count(distinct a.id), rank() over (order by max(a.day))
from marks m join archive a on m.id = a.id where m.mark > 1 and a.name = 'art' and a.mark > 1 and size(m.tags) > 0
group by m.name with rollup union all select name, mark, id, 0 from archive;

-- A star of joins, over an external table whose files have dictionaries and NULLs.
insert overwrite directory '${scratch}/day=a' stored as parquet
select cast(if(n % 7 = 0, null, n % 5) as bigint) as id, concat('k', n % 3) as kind, cast(n as decimal(7,2)) as price
from (select posexplode(split(space(999), ' ')) as (n, blank)) t;
create external table sales (id bigint, kind string, price decimal(7,2), tags map<string,string>, at struct<x:int>)
partitioned by (day string) stored as parquet location '${scratch}';
alter table sales add partition (day = 'a');
select s.kind, m.name, avg(s.price), sum(s.price) as total from sales s, marks m, best b, score c
where s.id = m.id and s.id = b.id and s.id = c.id and (m.name = 'art' or m.mark > 8) and s.kind = 'k1' and s.day = 'a'
group by s.kind, m.name order by total desc, m.name limit 1;
