create table r (id int, x int);
insert into r values (1, null), (2, 10), (3, null), (4, 10), (5, 30);

select id, ntile(3) over (order by id), ntile(9) over (order by id), percent_rank() over (order by x),
  cume_dist() over (order by x), dense_rank() over (order by x) from r order by id;
--> 1 | 1 | 1 | 0.0 | 0.4 | 1
--> 2 | 1 | 2 | 0.5 | 0.8 | 2
--> 3 | 2 | 3 | 0.0 | 0.4 | 1
--> 4 | 2 | 4 | 0.5 | 0.8 | 2
--> 5 | 3 | 5 | 1.0 | 1.0 | 3
select id, lag(x, 2, id) over (order by id), lead(x, 0) over (order by id), lead(x, 1, '7') over (order by id) from r order by id;
--> 1 | 1 | NULL | 10
--> 2 | 2 | 10 | NULL
--> 3 | NULL | NULL | 10
--> 4 | 10 | 10 | 30
--> 5 | NULL | 30 | 7
select id, first_value(x, true) over (order by id), last_value(x, true) over (order by id),
  first_value(id) over (order by id rows between 1 following and 2 following),
  last_value(id) over (order by id rows between 2 preceding and 1 preceding) from r order by id;
--> 1 | NULL | NULL | 2 | NULL
--> 2 | 10 | 10 | 3 | 1
--> 3 | 10 | 10 | 4 | 2
--> 4 | 10 | 10 | 5 | 3
--> 5 | 10 | 30 | NULL | 4

select id, last_value(x, true) over (order by id rows current row) from r where id < 4 order by id;
--> 1 | NULL
--> 2 | 10
--> 3 | NULL

select ntile(0) over (order by id) from r;
--> error: takes 1 or more as argument 1, not 0
select lag(x, -1) over (order by id) from r;
--> error: 0 or more
select lag(x, id) over (order by id) from r;
--> error: takes a constant as argument 2
