source ../shop.hql;

-- QUALIFY filters after the windows, and sees the select list's aliases.
select id from orders qualify row_number() over (partition by customer order by placed desc) = 1;
--> 15
--> 11
--> 12
--> 14
select id, rank() over (order by amount desc) r from orders where id <> 13 qualify r = 1;
--> 10 | 1
--> 12 | 1
select customer, sum(amount) total from orders group by customer having count(*) > 1 qualify rank() over (order by total desc) = 1;
--> 3 | 99.99
select distinct customer from orders o qualify count(*) over (partition by customer) > 1 order by customer limit 1;
--> 1
select id + 1 as id from orders qualify id = max(id) over ();
--> 16
select id, row_number() over (order by id) n from orders qualify (n) = 1;
--> 10 | 1

-- NATURAL JOIN is USING the names that both sides have.
select * from customers natural join (select customer id, amount from orders) o;
--> 1 | Ada | Bern | 20.00
--> 1 | Ada | Bern | 5.50
--> 2 | Bo | Bern | 20.00
--> 3 | Cy | Oslo | 99.99
--> 3 | Cy | Oslo | NULL
select * from (select id, name from customers where id > 2) c natural full join (select customer id, amount from orders where id > 12) o;
--> 3 | Cy | 99.99
--> 3 | Cy | NULL
--> 4 | Dora | NULL
--> NULL | NULL | 1.00
select count(*) from customers natural join (select 1 one) o;
--> 4
select name from customers natural left semi join (select customer id from orders) o;
--> Ada
--> Bo
--> Cy
select * from customers natural join orders on true;
--> error: a NATURAL JOIN takes no CROSS, ON or USING: if natural is an alias, write AS before it

-- A subquery needs no alias, and a name may start with the warehouse's catalog.
select n + m from (select count(*) n from orders), (select count(*) m from customers) where n > 1;
--> 10
select count(*) from spark_catalog.default.orders;
--> 6
select count(*) from prod.default.orders;
--> error: no catalog named prod: leave it out, or call the warehouse spark_catalog, hive, hive_metastore, awsdatacatalog
select /*+ BROADCAST(c), REPARTITION(3), COALESCE(1) */ count(*) from orders o join customers c on o.customer = c.id;
--> 5

-- FILTER chooses the rows of one aggregate.
select count(*) filter (where amount > 10), sum(amount) filter (where customer = 1), max(id) filter (where false), count(*) filter (where true), count(*) filter (where null) from orders;
--> 3 | 25.50 | NULL | 6 | 0
select count(distinct amount) filter (where id < 13), count(distinct amount), count(*) filter (where id > 13) from orders;
--> 2 | 4 | 2
select customer, sort_array(collect_list(id) filter (where amount > 6)) from orders group by customer;
--> NULL | []
--> 1 | [10]
--> 2 | [12]
--> 3 | [13]
select customer, count(*) filter (where customer > 1) from orders group by customer with rollup;
--> NULL | 0
--> NULL | 3
--> 1 | 0
--> 2 | 1
--> 3 | 2
select name, (select count(*) filter (where amount > 6) from orders o where o.customer = c.id) from customers c;
--> Ada | 1
--> Bo | 1
--> Cy | 1
--> Dora | 0
select upper(name) filter (where id > 1) from customers;
--> error: upper is not an aggregate, so it takes no FILTER

select month(placed) m, count(*), sum(amount) + 1 from orders group by all;
--> 1 | 2 | 26.50
--> 2 | 2 | 120.99
--> 3 | 2 | 2.00
select count(*) from nobody group by all;
--> 0
select town from customers group by all;
--> NULL
--> Bern
--> Oslo

select * except (id, TOWN) from customers where id = 1;
--> Ada
select c.* exclude (town), o.* exclude placed from customers c join orders o on c.id = o.customer where o.id = 12;
--> 2 | Bo | 12 | 2 | 20.00
select * except (o.id, town, placed) from customers c join orders o on c.id = o.customer where o.id = 12;
--> 2 | Bo | 2 | 20.00
select * except (nmae) from customers;
--> error: no column named nmae
select * except (id) from nobody;
--> error: every column is left out
from customers select * except (select * from customers where id > 1);
--> 1 | Ada | Bern

select s.*, t.s.b.* from (select named_struct('a', 1, 'b', named_struct('c', 2, 'd', 'x')) s) t;
--> 1 | {"c":2,"d":"x"} | 2 | x
select a from (select s.* from (select named_struct('a', 1, 'b', 2) s) t) u;
--> 1
select name.* from customers;
--> error: .* needs a table or a struct, not string

select name from customers where name ilike '%D%' and town not ilike 'o_LO';
--> Ada
select '12'::int + 1, amount::int::string, placed::timestamp from orders where id = 11;
--> 13 | 5 | 2024-01-07 00:00:00

select try_cast('12' as int), try_cast(' 12 ' as int), try_cast('1.5' as int), try_cast('x' as double), try_cast(300 as tinyint), try_cast(1.9 as int), try_cast(1e10 as int), try_cast(null as int);
--> 12 | 12 | NULL | NULL | NULL | 1 | NULL | NULL
select try_cast('yes' as boolean), try_cast('F' as boolean), try_cast('maybe' as boolean), try_cast(2 as boolean), try_cast('123.456' as decimal(4,1)), try_cast(12345 as decimal(4,1));
--> true | false | NULL | true | 123.5 | NULL
select try_cast('2024-02-30' as date), try_cast('2024-2-3' as date), try_cast('2024-02' as date), try_cast('2024-02-03T10:00:00' as date), try_cast('2024-02-03T10:11:12' as timestamp), try_cast('2024-02-03 10:11' as timestamp), try_cast('2024-02-03 25:00:00' as timestamp);
--> NULL | 2024-02-03 | 2024-02-01 | 2024-02-03 | 2024-02-03 10:11:12 | 2024-02-03 10:11:00 | NULL
select try_cast(array('1', '2') as array<int>), try_cast(array('1', 'x') as array<int>), try_cast('inf' as double), try_cast(cast('NaN' as double) as bigint);
--> [1,2] | [1,null] | Infinity | NULL

-- PIVOT groups by the columns that it does not mention.
select * from (select customer, month(placed) m, amount from orders) pivot (sum(amount) for m in (1 jan, 2 as feb, 4));
--> NULL | NULL | NULL | NULL
--> 1 | 25.50 | NULL | NULL
--> 2 | NULL | 20.00 | NULL
--> 3 | NULL | 99.99 | NULL
select customer, `1_n`, feb_top from (select customer, month(placed) m, amount from orders) o pivot (count(*) n, max(amount) + 1 as top for m in (1, 2 feb));
--> NULL | NULL | NULL
--> 1 | 2 | NULL
--> 2 | NULL | 21.00
--> 3 | NULL | 100.99
select * from (select town, name, id from customers) pivot (sum(id) for (town, name) in (('Bern', 'Bo') bo, ('Oslo', 'Bo')));
--> 2 | NULL
select `null`, Bern from (select town from customers) pivot (count(*) for town in ('Bern', null));
--> 1 | 2
select * from customers pivot (id for town in ('Bern'));
--> error: PIVOT needs an aggregate here, such as sum(...)

-- The new keywords are still names.
select 1 qualify, 2 ilike, 3 pivot, 4 natural, 5 exclude, 6 try_cast, count(*) filter from customers qualify where qualify.id = 1;
--> 1 | 2 | 3 | 4 | 5 | 6 | 1
select qualify + ilike, filter ilike from (select 1 qualify, 2 ilike, 3 filter) pivot limit 1;
--> 3 | 3
select qualify.id from customers qualify sort by id limit 1;
--> 1
select natural.id from customers as natural join nobody on true;
create temporary macro try_cast(x int) x + 1;
select try_cast(1), try_cast('2' as int);
--> 2 | 2
