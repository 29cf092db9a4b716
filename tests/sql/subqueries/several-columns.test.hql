create table pairs (id int, a int, b int);
insert into pairs values (1, 1, 1), (2, 1, 2), (3, 2, null), (4, null, 9), (5, null, null), (6, 3, 3), (7, 5, 5);
create table known (x int, y bigint);
insert into known values (1, 1), (3, null), (2, 7);

-- A row is unknown only if some row of the subquery differs from it in no column.
select id from pairs where (a, b) in (select x, y from known);
--> 1
select id from pairs where (a, b) not in (select x, y from known);
--> 2
--> 7
select id from pairs where (a, b) not in (select x, y from known where y is not null);
--> 2
--> 4
--> 6
--> 7
select id from pairs where (a, b) not in (select x, y from known where x > 9);
--> 1
--> 2
--> 3
--> 4
--> 5
--> 6
--> 7
select id from pairs where (a, b) not in (select x, y from known where x < id);
--> 1
--> 2
--> 7
select id, (a, b) in (select x, y from known) from pairs;
--> 1 | true
--> 2 | false
--> 3 | NULL
--> 4 | NULL
--> 5 | NULL
--> 6 | NULL
--> 7 | false
select a from pairs group by a having (a, min(b)) in (select x, y from known);
--> 1
select id from pairs where (a, b) in (select x, y, x from known);
--> error: this subquery must select 2 columns, not 3
select id from pairs where struct(a, b) in (select struct(x, x + 1) from known);
--> 2

-- Against a list, Hive compares structs, in which NULL equals NULL.
select id from pairs where (a, b) in ((1, 2), (2, cast(null as int)));
--> 2
--> 3
