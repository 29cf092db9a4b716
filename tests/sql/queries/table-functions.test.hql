create table posts (id int, tags array<string>);
insert into posts select 1, array('a', 'b') union all select 2, if(false, array(''), null);

select id, tag from posts lateral view explode(tags) t as tag;
--> 1 | a
--> 1 | b
select id, t.col from posts lateral view outer explode(tags) t where id = 2;
--> 2 | NULL
select place, n from posts lateral view posexplode(tags) t as place, tag lateral view explode(array(place, 9)) u as n;
--> 0 | 0
--> 0 | 9
--> 1 | 1
--> 1 | 9
select explode(map('k', id)) as (name, n) from posts order by n desc;
--> k | 2
--> k | 1
select explode(collect_set(id)) from posts;
--> 1
--> 2

-- Without AS, a script's value is all that follows its key.
select key, length(value) from (select transform(id, 'x', 'y') using 'cat' from posts) t;
--> 1 | 3
--> 2 | 3
select transform(tags, 'x\ty') using 'cat' as json, x, y from posts where id = 1;
--> ["a","b"] | x | y
select n + 1, missing from (select transform(count(*)) using 'cat' as n int, missing from posts) t;
--> 3 | NULL
