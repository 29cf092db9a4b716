source ../shop.hql;

select town from customers order by town, id;
--> NULL
--> Bern
--> Bern
--> Oslo
select name from customers order by town desc nulls first, id desc limit 3;
--> Dora
--> Cy
--> Bo

-- An alias hides the column of that name, which its table still finds.
select -id as id from customers order by id limit 1;
--> -4
select -id as id from customers order by customers.id limit 1;
--> -1
select name, id from customers order by 2 desc limit 1, 2;
--> Cy | 3
--> Bo | 2
select customer from orders group by customer order by sum(amount) desc limit 2;
--> 3
--> 1
select distinct length(name) from customers order by -length(name);
--> 4
--> 3
--> 2
select name from (select name from customers distribute by name sort by name desc limit 1) t;
--> Dora
select name from (select name from customers cluster by name limit 1) t;
--> Ada

set hive.default.nulls.last=true;
select town from customers order by town limit 1;
--> Bern
select town from customers order by town desc limit 1;
--> NULL
