create table a (n int);
insert into a values (1), (1), (1), (2), (null), (null);
create table b (n int);
insert into b values (1), (1), (3), (null);

select n from a union select n from b;
--> 1
--> 2
--> 3
--> NULL
select n from a intersect select n from b;
--> 1
--> NULL
select n from a intersect all select n from b;
--> 1
--> 1
--> NULL
select n from a except select n from b;
--> 2
select n from a except all select n from b;
--> 1
--> 2
--> NULL
select n from a except all select n from b except all select 2;
--> 1
--> NULL

-- The first query names the columns, all of them decide the type, and the last clauses apply to the whole.
select n as x from b union all select 2.5 as y union all select null order by x desc limit 2;
--> 3.0
--> 2.5

-- The operators apply from left to right.
select 1 union all select 1 union select 1 union all select 1;
--> 1
--> 1
