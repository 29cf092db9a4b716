source ../shop.hql;

select id, rank() over w, dense_rank() over w from orders where amount > 5 window w as (order by amount desc);
--> 13 | 1 | 1
--> 10 | 2 | 2
--> 12 | 2 | 2
--> 11 | 4 | 3

-- Windows run over the groups that HAVING keeps.
select customer, sum(sum(amount)) over (order by customer), rank() over (order by count(*))
from orders group by customer having customer is not null;
--> 1 | 25.50 | 2
--> 2 | 45.50 | 1
--> 3 | 145.49 | 2

-- In a grouped query a window can use the aliases before it.
select max(amount) as amount, rank() over (order by amount) from orders where customer > 1 group by customer;
--> 20.00 | 1
--> 99.99 | 2

-- A lag inside a window function shares its window.
select id, sum(amount - lag(amount)) over (order by id) from orders where id < 13;
--> 10 | NULL
--> 11 | -14.50
--> 12 | 0.00
select name from customers order by row_number() over (order by id desc) limit 1;
--> Dora

-- A filter outside the window's query does not change what the window sees.
select n from (select id, count(*) over () as n from customers) t where id = 1;
--> 4
