source ../shop.hql;

-- An inequality beneath an aggregate: a running total.
select id, (select sum(amount) from orders e where e.placed < o.placed) from orders o where id < 13;
--> 10 | NULL
--> 11 | 20.00
--> 12 | 25.50

-- A NULL outer value is a value like any other.
select name, (select count(*) from customers o where o.town = c.town or c.town is null) from customers c where id > 2;
--> Cy | 1
--> Dora | 4

select name, (select id from orders where customer = c.id order by placed desc limit 1) from customers c;
--> Ada | 11
--> Bo | 12
--> Cy | 14
--> Dora | NULL
select name, (select max(o.id - c.id) from orders o) from customers c where id < 3;
--> Ada | 14
--> Bo | 13
select name from customers c where 2 in (select row_number() over (order by id) from orders where customer = c.id);
--> Ada
--> Cy
select name from customers c
where 12 in (select id from orders where customer = c.id union all select c.id * 3 from orders);
--> Bo
--> Dora
select name from customers c
where exists (select customer from orders where customer = c.id group by customer with rollup having count(*) = 1);
--> Bo
select name from customers c
where exists (select * from nobody n right join orders o on n.id = c.id where o.customer = c.id and amount > 50);
--> Cy

-- The innermost query reaches past its neighbour: who has a townsman with an order of the same amount?
select name from customers c where exists (
  select * from orders mine where customer = c.id and amount in (
    select amount from orders theirs join customers t on t.id = theirs.customer where t.town = c.town and t.id <> c.id));
--> Ada
--> Bo
