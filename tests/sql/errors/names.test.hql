source ../shop.hql;

select nmae from customers;
--> error: no column named nmae
select c.amount from customers c;
--> error: no column named amount in c
select customers.id from customers c;
--> error: no table named customers can be used here
select x.* from customers;
--> error: no table named x can be used here
select id from customers, orders;
--> error: the column name id is ambiguous
select id from (select * from customers, orders) t;
--> error: the column name id is ambiguous
select 1 from customers, customers;
--> error: two tables are called customers
select o.amount from customers c left semi join orders o on c.id = o.customer;
--> error: no table named o can be used here
select * from customers join orders using (name);
--> error: no column named name on the right of the join
select name from customers sort by town;
--> error: no column named town
select name from customers order by 2;
--> error: ORDER BY 2 is not in the select list
select lenght(name) from customers;
--> error: no function named lenght
select * from customers c where exists (select * from (select * from orders where customer = c.id) t);
--> error: no table named c can be used here
with a as (select * from b), b as (select * from a) select * from a;
--> error: the common table a reads itself
select sum(id) over w from customers;
--> error: no window named w
select sum(id) over w from customers window w as (w order by id);
--> error: the window w is defined by itself
select reflect2(-1, 'toString');
--> error: reflect2 is not supported
