source ../shop.hql;

select name from customers where id in (select customer from orders where amount = 20);
--> Ada
--> Bo

-- One NULL in the subquery makes NOT IN unknown for every value that is not in it.
select name from customers where id not in (select customer from orders);
select name from customers where id not in (select customer from orders where customer is not null);
--> Dora

-- Text that is not a number matches no number, and is not NULL.
select count(*) from customers where name not in (select id from orders);
--> 4

-- A NULL is outside nothing but the empty set.
select id from orders where customer not in (select id from customers where id < 3);
--> 13
--> 14
select count(*) from orders where customer not in (select id from nobody);
--> 6

select id, id in (select customer from orders where id > 12), town in (select town from customers where id = 3),
  town in (select 'x' from nobody)
from customers where id > 1;
--> 2 | NULL | false | false
--> 3 | true | true | false
--> 4 | NULL | NULL | false

-- Only the NULLs among its own rows count against an outer row.
select name from customers c where 20 not in (select amount from orders where customer = c.id);
--> Dora

select name from customers c where exists (select * from orders where customer = c.id and amount < 10) or town is null;
--> Ada
--> Dora
select name from customers c where not exists (select * from customers o where o.town = c.town and o.id <> c.id);
--> Cy
--> Dora
select exists (select * from nobody), exists (select count(*) from nobody);
--> false | true

-- A subquery in HAVING can use the group's keys and aggregates.
select customer from orders o group by customer
having exists (select * from customers c where c.id = o.customer and c.id < count(o.id));
--> 1
select sum(if(customer in (select id from customers where town = 'Bern'), amount, 0)) from orders;
--> 45.50
select name, o.id from customers c left join orders o on c.id = customer and amount in (select max(amount) from orders);
--> Ada | NULL
--> Bo | NULL
--> Cy | 13
--> Dora | NULL
