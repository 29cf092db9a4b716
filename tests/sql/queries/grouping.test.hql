source ../shop.hql;

select count(*), count(amount), count(distinct amount), count(distinct customer, amount), sum(amount) from orders;
--> 6 | 5 | 4 | 4 | 146.49
select count(*), max(id) from nobody;
--> 0 | NULL
select count(*) from nobody group by id;
select count(distinct 1), sum(distinct 2) from nobody;
--> 0 | NULL
select count(distinct 1), sum(distinct 2) from orders;
--> 1 | 2

-- A NULL inside a struct is neither its least nor its greatest value.
select min(struct(amount)), max(struct(amount)) from orders;
--> {"col1":1} | {"col1":99.99}

-- An expression can be built on a key that is itself an expression.
select month(placed) * 100, count(*) from orders group by month(placed);
--> 100 | 2
--> 200 | 2
--> 300 | 2

-- HAVING sees aliases, and aggregates that are not selected.
select customer, sum(amount) as amount from orders group by customer having amount > 21 and min(amount) < 10;
--> 1 | 25.50
select distinct count(*) from orders group by customer;
--> 1
--> 2

-- GROUPING__ID tells a NULL in the data from a total.
select town, grouping__id, count(town) from customers group by town with rollup;
--> Bern | 0 | 2
--> Oslo | 0 | 1
--> NULL | 0 | 0
--> NULL | 1 | 3
select town, id % 2, grouping(town), grouping(town, id % 2), count(*) from customers where id < 3 group by cube(town, id % 2);
--> Bern | 0 | 0 | 0 | 1
--> Bern | 1 | 0 | 0 | 1
--> Bern | NULL | 0 | 1 | 2
--> NULL | 0 | 1 | 2 | 1
--> NULL | 1 | 1 | 2 | 1
--> NULL | NULL | 1 | 3 | 2
select town, name, sum(id) from customers where id < 3 group by town, name grouping sets (town, name, ());
--> Bern | NULL | 3
--> NULL | Ada | 1
--> NULL | Bo | 2
--> NULL | NULL | 3

select town, count(*) from customers group by 1;
--> error: town is neither in the GROUP BY nor inside an aggregate
set hive.groupby.position.alias=true;
select upper(town), count(*) from customers where id < 4 group by 1;
--> BERN | 2
--> OSLO | 1
