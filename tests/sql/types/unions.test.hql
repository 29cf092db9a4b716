-- A union holds one of its alternatives, and prints with its tag.
create external table lines (line string) location '${test.tmp}/u';
insert into lines values ('0:1,a'), ('1:x:y,b'), ('2:x;y,c'), ('0:zz,d'), ('7:1,e'), ('1:,f');
create external table u (u uniontype<int, string, map<string,string>>, k string)
row format delimited fields terminated by ',' collection items terminated by ':' map keys terminated by '#'
location '${test.tmp}/u';
describe u u;
--> u | uniontype<int,string,map<string,string>> | from deserializer
select u, hash(u) from u where k <> 'c';
--> {0:1} | 1
--> {1:"x:y"} | 117239
--> {0:null} | 0
--> NULL | 0
--> {1:""} | 0

-- Text and ORC tables keep it, and it sorts by its tag first.
create table as_orc stored as orc as select * from u;
create table as_text as select * from as_orc;
select u, count(*) from as_text group by u order by u desc;
--> {2:{"x;y":null}} | 1
--> {1:"x:y"} | 1
--> {1:""} | 1
--> {0:1} | 1
--> {0:null} | 1
--> NULL | 1

select array(create_union(if(k = 'a', 0, 1), 1.5, named_struct('k', k))) from u where k < 'c';
--> [{0:1.5}]
--> [{1:{"k":"b"}}]
select create_union(length(k) + 1, 1, 'a') from u;
--> error: create_union takes a tag from 0 to 1, not 2
select u.u.tag from u;
--> error: cannot take the field tag
insert into as_orc select named_struct('tag', 0Y, 'field0', 1, 'field1', '', 'field2', map('a', 'b')), 'g';
--> error: uniontype<int,string,map<string,string>>
