source ../shop.hql;

select name, count(*) from customers;
--> error: name is neither in the GROUP BY nor inside an aggregate
select town from customers group by town order by id;
--> error: id is neither in the GROUP BY nor inside an aggregate
select town, (select count(*) from orders where customer = c.id) from customers c group by town;
--> error: id is neither in the GROUP BY nor inside an aggregate
select * from orders where sum(amount) > 1;
--> error: the aggregate sum cannot be used in WHERE
select max(count(*)) from orders;
--> error: the aggregate count cannot be used in an aggregate
select sum(*) from orders;
--> error: only count(*) takes a *
select distinct town from customers order by id;
--> error: with SELECT DISTINCT, ORDER BY can only use what is selected
select grouping__id from customers group by town;
--> error: GROUPING__ID needs GROUPING SETS, ROLLUP or CUBE
select town from customers group by town grouping sets (name);
--> error: this is not a key of the GROUP BY
select * from orders where rank() over (order by id) = 1;
--> error: the window function rank cannot be used in WHERE
select lag(id) from orders;
--> error: lag needs an OVER clause
select upper(name) over () from customers;
--> error: upper is not an aggregate, so it takes no OVER
select sum(id) over (order by id rows between 1 following and current row) from orders;
--> error: the frame ends before it starts
select sum(id) over (order by id, placed range 1 preceding) from orders;
--> error: a RANGE with a distance needs exactly one ORDER BY key
select id, explode(array(1)) from orders;
--> error: a table function cannot be selected with anything else
select explode(array(1)) + 1;
--> error: explode makes rows, so it cannot be part of an expression
select explode(map(1, 2)) as k;
--> error: explode makes 2 columns here, but AS names 1
select id from orders order by id sort by id;
--> error: cannot have both ORDER BY and SORT BY
select * from orders tablesample (bucket 1 out of 2);
--> error: has no buckets to sample
