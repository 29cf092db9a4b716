source ../shop.hql;

-- A common table may use a later one, and may hide the table that it reads.
with first_two as (select name from customers where id < 3), customers as (select * from default.customers where id > 1)
select * from first_two;
--> Bo
with customers as (select name from customers where id = 1) select * from customers;
--> Ada
with spent (who, total) as (select customer, sum(amount) from orders group by customer)
select who from spent where total = (select max(total) from spent);
--> 3

-- A view sees neither its reader's common tables nor its reader's database, and keeps its columns.
create view locals as select * from customers where town = 'Oslo';
with customers as (select 0 as id) select * from locals;
--> 3 | Cy | Oslo
alter table customers add columns (phone string);
create database elsewhere;
use elsewhere;
select * from default.locals;
--> 3 | Cy | Oslo
use default;
drop table customers;
select * from locals;
--> error: in the view default.locals

create temporary macro gross(net decimal(6,2)) net * 1.1;
create temporary macro label(n int, net decimal(6,2)) concat(n, ': ', gross(net));
select label(id, amount) from orders where id = 11;
--> 11: 6.05
select gross(sum(amount)) from orders where customer = 1;
--> 28.050
select gross(1, 2);
--> error: gross takes 1 argument, not 2
create temporary macro idle(x int, y int) x;
--> error: does not use its parameter y
