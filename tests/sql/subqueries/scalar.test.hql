source ../shop.hql;

select id from orders where amount > (select avg(amount) from orders);
--> 13
select (select id from nobody), (select name from customers where id = 2);
--> NULL | Bo
select (select name from customers);
--> error: more than one row

-- An outer row without a match still counts: 0, and not NULL.
select name, (select count(*) + 100 from orders where customer = c.id), (select sum(amount) from orders where customer = c.id)
from customers c where id > 2;
--> Cy | 102 | 99.99
--> Dora | 100 | NULL
select name from customers c where 0 in (select count(*) from orders where customer = c.id);
--> Dora
select name, (select count(*) from orders where customer = c.id having count(*) < 2) from customers c;
--> Ada | NULL
--> Bo | 1
--> Cy | NULL
--> Dora | 0

-- Ada has two orders, but nobody asks for hers.
select (select id from orders where customer = c.id) from customers c where name in ('Bo', 'Dora');
--> 12
--> NULL

select town, (select count(*) from customers o where o.town = c.town) - count(*) from customers c group by town;
--> Bern | 0
--> Oslo | 0
--> NULL | -1
