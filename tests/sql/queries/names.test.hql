source ../shop.hql;

-- Names match in any letter case, bare or through their table and database.
select NAME, Customers.Town, default.customers.id from customers where ID = 3;
--> Cy | Oslo | 3

-- An expression is named by its place in the list, where a star counts once.
select `_c1`, town from (select c.*, id * 10 from customers c) t where id = 1;
--> 10 | Bern

-- A column may be selected twice, and a subquery may repeat a name that nobody asks for.
select * from (select name, name from customers where id = 2) t;
--> Bo | Bo

-- A table's alias comes before a struct of the same name.
select s.x, s.s.y, t.points.y from (select 1 as x, named_struct('x', 2, 'Y', 3) as s) s,
  (select array(named_struct('y', 4), named_struct('y', 5)) as points) t;
--> 1 | 3 | [4,5]

select concat(*) from customers where id = 1;
--> 1AdaBern

select a, b from (values (1, 'one'), (2.5, null)) t (a, b);
--> 1.0 | one
--> 2.5 | NULL

-- Virtual columns are there when named, and never in a star.
select *, block__offset__inside__file, input__file__name like '%customers%' from customers where id = 2;
--> 2 | Bo | Bern | 11 | true

set hive.support.quoted.identifiers=none;
select `(id)?+.+` from customers where id = 1;
--> Ada | Bern
select c.`.*n.*` from customers c where id = 3;
--> Cy | Oslo
select `z.*` from customers;
--> error: no column matches z.*
