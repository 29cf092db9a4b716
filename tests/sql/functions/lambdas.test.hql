create table lists (id int, xs array<int>);
insert into lists select 1, array(1, 2, 3) union all select 2, array(4, null) union all select 3, if(false, array(1), null) union all select 4, slice(array(1), 2, 1);

select id, transform(xs, x -> x * id), transform(xs, (x, i) -> concat(x, ':', i)), transform(xs, x -> 7) from lists;
--> 1 | [1,2,3] | ["1:0","2:1","3:2"] | [7,7,7]
--> 2 | [8,null] | ["4:0",null] | [7,7]
--> 3 | NULL | NULL | NULL
--> 4 | [] | [] | []
select id, filter(xs, x -> x > id), filter(xs, (x, i) -> i > 0) from lists;
--> 1 | [2,3] | [2,3]
--> 2 | [4] | [null]
--> 3 | NULL | NULL
--> 4 | [] | []
select id, exists(xs, x -> x = 2), exists(xs, x -> x = 4), forall(xs, x -> x < 5), forall(xs, x -> x < 3) from lists;
--> 1 | true | false | true | false
--> 2 | NULL | true | NULL | false
--> 3 | NULL | NULL | NULL | NULL
--> 4 | false | false | true | true
select id, aggregate(xs, id, (total, x) -> total + x), aggregate(xs, 0, (n, x) -> n + 1, n -> n * 10 + id), reduce(xs, '', (s, x) -> concat(s, nvl(x, 0))) from lists;
--> 1 | 7 | 31 | 123
--> 2 | NULL | 22 | 40
--> 3 | NULL | NULL | NULL
--> 4 | 4 | 4 |
select id from lists where exists(xs, x -> x > 3);
--> 2

-- A parameter hides a column, and an inner lambda sees the parameters of an outer one.
select transform(xs, id -> transform(xs, y -> id * y)), transform(xs, x -> size(filter(xs, x -> x > 1))) from lists where id = 1;
--> [[1,2,3],[2,4,6],[3,6,9]] | [2,2,2]
select transform(ys, y -> aggregate(ys, y, (a, b) -> a + b)) from (select transform(xs, x -> x + 1) ys from lists where id = 1) t;
--> [11,12,13]
select transform(array(named_struct('a', 1)), s -> if(s.a > 0, s.a, id)) from lists where id = 1;
--> [1]
select transform(xs, x -> x % 2), count(*) from lists where id = 1 group by transform(xs, x -> x % 2);
--> [1,0,1] | 1
select transform(sort_array(collect_list(id)), x -> x * sum(id)) from lists;
--> [10,20,30,40]
select id, y from lists lateral view explode(filter(xs, x -> x > 2)) t as y;
--> 1 | 3
--> 2 | 4
select map_filter(map('a', 1, 'b', 2), (k, v) -> v > id), transform_values(map('a', 1), (k, v) -> concat(k, v)), transform_keys(map('a', 1), (k, v) -> upper(k)) from lists where id = 1;
--> {"b":2} | {"a":"a1"} | {"A":1}

-- The accumulator widens to hold what the lambda gives.
select aggregate(array(1.5, 2.25), 0, (total, x) -> total + x), aggregate(array(3000000000L), 0, (total, x) -> total + x);
--> 3.75 | 3000000000
select aggregate(array(1, 2), array(), (seen, x) -> array_prepend(seen, x));
--> [2,1]
create temporary macro scaled(n int) transform(array(1, 2), x -> x * n);
select transform(array(10, 20), x -> scaled(x));
--> [[10,20],[20,40]]

select filter(xs, x -> x + 1) from lists;
--> error: a lambda needs a boolean, not int
select transform(id, x -> x) from lists;
--> error: transform takes an array as argument 1, not int
select transform(xs, (a, b, c) -> a) from lists;
--> error: this lambda must have 2 parameters, not 3
select transform(xs, x -> sum(x)) from lists;
--> error: an aggregate cannot use x, the parameter of a lambda
select upper(x -> x);
--> error: upper takes no lambda
select transform_keys(map('a', 1, 'b', 2), (k, v) -> 'c');
--> error: transform_keys made the same key twice
