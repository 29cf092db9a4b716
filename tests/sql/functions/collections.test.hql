select array(), array(null), array(1, 2.5), map(), map('a', 1, 'a', 2), named_struct('Wax', 1);
--> [] | [null] | [1,2.5] | {} | {"a":2} | {"wax":1}
select array(1, 2)[2], map(1, 'a')[1], map('a', array(7))['a'][0], array(named_struct('n', 1), named_struct('n', 2)).N;
--> NULL | a | 7 | [1,2]
select size(null), size(map(1, 2)), array_contains(array(1, null), 2), array_contains(array(array(1)), array(1));
--> -1 | 1 | false | true
select sort_array(array('b', 'B', 'é', 'a')), sort_array(array(struct(2, 'a'), struct(1, 'b')));
--> ["B","a","b","é"] | [{"col1":1,"col2":"b"},{"col1":2,"col2":"a"}]
select sort_array_by(array(named_struct('a', 1, 'b', 2), named_struct('a', 1, 'b', 1)), 'A', 'b');
--> [{"a":1,"b":1},{"a":1,"b":2}]
select inline(array(struct(1, 'a'), null));
--> 1 | a
--> NULL | NULL
select stack(3, 1, 'a', 2, null);
--> 1 | a
--> 2 | NULL
--> NULL | NULL
select k, v from (select if(false, map(1, 2), null) as m) t lateral view outer explode(m) e as k, v;
--> NULL | NULL

select map(1);
--> error: in pairs
select map(array(1), 1);
--> error: takes a primitive value as argument 1
select array(1, array(1));
--> error: cannot hold both int and array<int>
select array(1)['a'];
--> error: takes an integer as argument 2
select named_struct('colour', 1).color;
--> error: did you mean colour?
select array_contains(array(1), '1');
--> error: takes int as argument 2, not string
select stack(2, 1, 'a');
--> error: takes int as argument 3, not string
select explode('a');
--> error: takes an array or a map

-- Maps keep their order, except where Hive copies them into a hash table.
select map('z', x, 'm', 1, 'a', 2) from (select explode(array(1)) as x) t;
--> {"z":1,"m":1,"a":2}
select collect_list(map('z', x, 'm', 1, 'a', 2)) from (select explode(array(1)) as x) t;
--> [{"a":2,"z":1,"m":1}]
select str_to_map('zz:1,a:2,m:3'), struct(map('b', 2, 'a', 9));
--> {"a":"2","zz":"1","m":"3"} | {"col1":{"a":9,"b":2}}
