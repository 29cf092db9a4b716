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
