source ../shop.hql;

select name, o.id from customers c, orders o where c.id = customer and amount > 50;
--> Cy | 13

-- A condition in ON decides what matches, and drops no row of the kept side.
select name, o.id from customers c left join orders o on c.id = customer and town = 'Oslo' and amount > 0;
--> Ada | NULL
--> Bo | NULL
--> Cy | 13
--> Dora | NULL
select name, o.id from customers c full join orders o on c.id = customer where c.id is null or o.id is null;
--> Dora | NULL
--> NULL | 15
select name from customers c left semi join orders o on c.id = o.customer and o.amount = 20;
--> Ada
--> Bo
-- The key of a semi join's right side can be named in a later ON, and nowhere else.
select c.name, d.name from customers c left semi join orders o on c.id = o.customer left join customers d on o.customer = d.id + 2;
--> Ada | NULL
--> Bo | NULL
--> Cy | Ada
select 1 from customers c left semi join orders o on c.id = o.customer join customers d on o.id = d.id;
--> error: no column named id in o
select o.customer from customers c left semi join orders o on c.id = o.customer;
--> error: no table named o
select name from customers c left anti join orders o on c.id = o.customer;
--> Dora
select /*+ mapjoin(b) */ count(*) from customers a join customers b on a.town <=> b.town;
--> 6
select count(*) from customers a join customers b on a.id < b.id;
--> 6

-- USING makes one column of two, and puts it first.
create view spent as select customer as id, sum(amount) as total from orders group by customer;
select * from (select total, id from spent) s join customers using (id) where id = 2;
--> 2 | 20.00 | Bo | Bern
select id, c.id, s.id from customers c full join (select id + 3 as id from spent where id < 3) s using (id) where id > 2;
--> 3 | 3 | NULL
--> 4 | 4 | 4
--> 5 | NULL | 5

-- An array or a struct can be a key, though `=` compares none elsewhere.
create view tagged as select id, array(town) as towns, struct(id % 2) as parity from customers where id < 4;
select a.id, b.id from tagged a join tagged b on a.towns = b.towns and a.id < b.id;
--> 1 | 2
select a.id, b.id from tagged a join tagged b on a.parity = b.parity and a.id < b.id;
--> 1 | 3
select id from tagged where towns = towns;
--> error: cannot compare array<string>
