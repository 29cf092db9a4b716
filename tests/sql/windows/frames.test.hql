create table readings (site string, hour int, level int);
insert into readings values ('a', 1, 10), ('a', 2, 20), ('a', 2, 30), ('a', 5, 40), ('b', 1, 7), ('b', null, 8);

-- Without an order the frame is the whole partition; with one, it ends at the last row that ties.
select level, sum(level) over (partition by site), sum(level) over (partition by site order by hour) from readings;
--> 10 | 100 | 10
--> 20 | 100 | 60
--> 30 | 100 | 60
--> 40 | 100 | 100
--> 7 | 15 | 15
--> 8 | 15 | 8
select level, sum(level) over (order by level rows between 1 preceding and 1 following),
  count(*) over (order by level rows between 2 following and unbounded following)
from readings where site = 'a';
--> 10 | 30 | 2
--> 20 | 60 | 1
--> 30 | 90 | 0
--> 40 | 70 | 0
select level, sum(level) over (order by hour range 1 preceding), sum(level) over (order by hour desc range 3 preceding)
from readings where site = 'a';
--> 10 | 10 | 60
--> 20 | 60 | 90
--> 30 | 60 | 90
--> 40 | 40 | 40

-- As in Hive, the near edge of a RANGE that lies wholly to one side is left out, and times count in whole seconds.
select level, sum(level) over (order by level range between 10 following and 20 following),
  sum(level) over (order by level range between 20 preceding and 10 preceding)
from readings where site = 'a';
--> 10 | 30 | NULL
--> 20 | 40 | NULL
--> 30 | NULL | 10
--> 40 | NULL | 20
select rank() over w, count(*) over w
from (select explode(array('00.1', '00.9', '01')) as seconds) t
window w as (order by cast(concat('2024-01-01 00:00:', seconds) as timestamp));
--> 1 | 2
--> 2 | 2
--> 3 | 3

-- It also drops the fraction of a distance between decimals.
select n, count(*) over (order by n range 1 preceding) from (select explode(array(1.1, 1.2, 3.1)) as n) t;
--> 1.1 | 1
--> 1.2 | 2
--> 3.1 | 2

-- A window takes from its named base whatever it does not say itself.
select level, max(level) over sorted, min(level) over (sorted rows 1 preceding) from readings where site = 'a'
window each_site as (partition by site), sorted as (each_site order by level);
--> 10 | 10 | 10
--> 20 | 20 | 10
--> 30 | 30 | 20
--> 40 | 40 | 30
select distinct site, count(distinct hour) over (partition by site) from readings;
--> a | 3
--> b | 1
