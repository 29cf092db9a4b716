source ../shop.hql;

select * from customers where name;
--> error: WHERE needs a boolean, not string
select id and true from customers;
--> error: AND needs a boolean, not int
select case when id = 1 then true else name end from customers;
--> error: CASE cannot mix boolean and string
select array(1) = array(1);
--> error: cannot compare array<int> with array<int>
select * from orders where amount = array(3);
--> error: cannot compare decimal(6,2) with array<int>
select cast(array(1) as int);
--> error: cannot cast array<int> to int
select 200Y;
--> error: 200 is not a tinyint
select date 'tomorrow';
--> error: 'tomorrow' is not a date
select id from customers union all select name from customers;
--> error: UNION cannot mix int and string in the column id
select id, name from customers union all select id from orders;
--> error: the first query of the UNION has 2 columns, but this one has 1
select * from customers where id in (select id, customer from orders);
--> error: this subquery must select one column, not 2
insert into customers select id from orders;
--> error: needs 3 columns, but the query gives 1
insert into nobody select array(1);
--> error: cannot put array<int> into id, which is int
insert into customers values (5, 'Eve', 'Rome'), (6, 'Fay');
--> error: expected 3 values in this row, not 2
