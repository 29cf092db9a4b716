source ../shop.hql;

select ifnull(town, 'none'), nvl2(town, id, -1.5), now() = current_timestamp from customers where id > 2;
--> Oslo | 3.0 | true
--> none | -1.5 | true
select date_trunc('YEAR', '2024-05-17 01:02:03.456789'), date_trunc('quarter', date '2024-05-17'), date_trunc('mm', '2024-05-17'), date_trunc('week', '2024-05-17'), date_trunc('dd', '2024-05-17 01:02:03');
--> 2024-01-01 00:00:00 | 2024-04-01 00:00:00 | 2024-05-01 00:00:00 | 2024-05-13 00:00:00 | 2024-05-17 00:00:00
select date_trunc('hour', '1969-05-17 01:02:03.456789'), date_trunc('millisecond', '2024-05-17 01:02:03.456789'), date_trunc('eon', '2024-05-17'), date_trunc('day', 'x'), date_trunc('minute', '2024-05-17T01:02:03');
--> 1969-05-17 01:00:00 | 2024-05-17 01:02:03.456 | NULL | NULL | 2024-05-17 01:02:00
select make_date(2024, 2, 29), make_date(2023, 2, 29), make_date(2024, 13, 1), make_date('2024', '01', '05'), make_date(null, 1, 1);
--> 2024-02-29 | NULL | NULL | 2024-01-05 | NULL
select split_part('a.b.c', '.', 2), split_part('a.b.c', '.', -1), split_part('a.b.c', '.', 4), split_part('a.b', '', 1), split_part(null, '.', 1);
--> b | c |  | a.b | NULL
select split_part('a', '.', 0);
--> error: split_part counts from 1, or back from -1, so there is no part 0
select regexp_extract_all('1-2, 30-40', '(\\d+)-(\\d+)'), regexp_extract_all('1-2, 30-40', '\\d+', 0), regexp_extract_all('ab', '(a)|(b)', 2), regexp_extract_all('x', '(y)');
--> ["1","30"] | ["1","2","30","40"] | ["","b"] | []

select max_by(id, amount), min_by(id, amount), min_by(customer, amount), count_if(amount > 10), median(amount), median(id), approx_count_distinct(amount), approx_count_distinct(customer, 0.01) from orders;
--> 13 | 15 | NULL | 3 | 20.0 | 12.5 | 4 | 3
select max_by(id, id), count_if(id > 0), any_value(id), median(id), approx_count_distinct(id), array_agg(id) from nobody;
--> NULL | 0 | NULL | NULL | 0 | []
select customer, any_value(customer), any_value(amount, true) is not null, max_by(amount, placed), sort_array(array_agg(amount)) from orders group by customer;
--> NULL | NULL | true | 1.00 | [1]
--> 1 | 1 | true | 5.50 | [5.5,20]
--> 2 | 2 | true | 20.00 | [20]
--> 3 | 3 | true | NULL | [99.99]
select id, count_if(amount > 10) over (order by id), max_by(id, placed) over (partition by customer), approx_count_distinct(amount) over (order by id) from orders;
--> 15 | 3 | 15 | 4
--> 10 | 1 | 11 | 1
--> 11 | 1 | 11 | 2
--> 12 | 2 | 12 | 2
--> 13 | 3 | 14 | 3
--> 14 | 3 | 14 | 3

select element_at(array(5, 6), 1), element_at(array(5, 6), -1), element_at(array(5, 6), 3), element_at(map('a', 1), 'a'), element_at(map('a', 1), 'b');
--> 5 | 6 | NULL | 1 | NULL
select element_at(array(5), 0);
--> error: element_at counts from 1, or back from -1, so there is no position 0
select sequence(1, 3), sequence(3, 1), sequence(0, 10, 4), sequence(2, 2, 0), sequence(1, null);
--> [1,2,3] | [3,2,1] | [0,4,8] | [2] | NULL
select sequence(date '2024-01-30', date '2024-02-01'), sequence(date '2024-01-31', date '2024-04-01', interval '1' month), sequence(timestamp '2024-01-01 00:00:00', timestamp '2024-01-01 13:00:00', interval '12' hour), sequence(date '2024-01-15', date '2024-01-01', interval '-7' day);
--> ["2024-01-30","2024-01-31","2024-02-01"] | ["2024-01-31","2024-02-29","2024-03-31"] | ["2024-01-01 00:00:00","2024-01-01 12:00:00"] | ["2024-01-15","2024-01-08","2024-01-01"]
select sequence(1, 3, -1);
--> error: the step of sequence must lead from its start to its end
select sequence(1, 2000000000);
--> error: sequence would give 2000000000 elements, and a row holds at most 8388608
select array_distinct(array(2, null, 2, 1, null)), array_union(array(1, 1, null), array(2L, 1L)), array_intersect(array(1, null, 2, 2), array(2, null)), array_except(array(1, null, 1, 2), array(2)), array_distinct(array(array(1), array(1)));
--> [2,null,1] | [1,null,2] | [null,2] | [1,null] | [[1]]
select array_join(array('a', null, 'b'), '-'), array_join(array('a', null), '-', '?'), array_join(array(1, 2), ''), array_max(array(1, null, 3)), array_min(array('b', null, 'a')), array_position(array(5, 6), 6), array_position(array(5), 7);
--> a-b | a-? | 12 | 3 | a | 2 | 0
select array_remove(array(1, null, 1, 2), 1), array_repeat('a', 2), array_repeat(cast(null as int), 1), array_repeat(1, -1), array_sort(array(2, null, 1)), array_compact(array(1, null)), array_size(array(1)), array_size(if(false, array(1), null));
--> [null,2] | ["a","a"] | [null] | [] | [1,2,null] | [1] | 1 | NULL
select array_append(array(1), 2), array_append(array(1), cast(null as int)), array_prepend(array(1), 0), array_insert(array(1, 2), 2, 9), array_insert(array(1, 2), -1, 9), array_insert(array(1), 3, 9), array_insert(array(1), -4, 9);
--> [1,2] | [1,null] | [0,1] | [1,9,2] | [1,2,9] | [1,null,9] | [9,null,null,1]
select arrays_overlap(array(1, 2), array(2)), arrays_overlap(array(1, null), array(2)), arrays_overlap(array(1), array(2)), arrays_zip(array(1, 2), array('a')), flatten(array(array(1), array(2, 3))), flatten(array(array(1), null));
--> true | NULL | false | [{"0":1,"1":"a"},{"0":2,"1":null}] | [1,2,3] | NULL
select slice(array(1, 2, 3), 2, 5), slice(array(1, 2, 3), -2, 1), slice(array(1, 2, 3), -4, 2);
--> [2,3] | [2] | []
select map_entries(map('a', 1)), map_from_arrays(array('a', 'b'), array(1, null)), map_from_entries(array(struct(1, 'x'))), map_concat(map('a', 1), map('b', 2)), map_contains_key(map('a', null), 'a'), map_contains_key(map(1, 2), 2);
--> [{"key":"a","value":1}] | {"a":1,"b":null} | {1:"x"} | {"a":1,"b":2} | true | false
select map_concat(map('a', 1), map('a', 2));
--> error: map_concat was given the key a twice
select map_from_arrays(array(1, null), array(1, 2));
--> error: map_from_arrays cannot make a NULL key
select map_from_arrays(array(1), array(1, 2));
--> error: map_from_arrays needs arrays of one length, not of 1 and 2

select to_json(named_struct('a', 1, 'b', null, 'c', array(cast(1.5 as decimal(3,2)), null), 'd', 'q"\n', 'e', date '2024-01-02', 'f', 1e10, 'g', true, 'h', cast('hi' as binary))), to_json(map(1, null)), to_json(array(map('a', cast('NaN' as double))));
--> {"a":1,"c":[1.50,null],"d":"q\"\n","e":"2024-01-02","f":1.0E10,"g":true,"h":"aGk="} | {"1":null} | [{"a":"NaN"}]
select to_json(array(timestamp '2024-01-02 03:04:05.678')) like '["2024-01-02T03:04:05.678%"]';
--> true
select from_json('{"a": 1, "b": [1.5, null], "c": {"x": "y"}, "z": 0}', 'a int, b array<double>, c map<string,string>, d string');
--> {"a":1,"b":[1.5,null],"c":{"x":"y"},"d":null}
select from_json('{"a": "1", "b": 2, "c": {"x": [1, true]}}', 'struct<a:int,b:string,c:string>'), from_json('{"a": 1.5, "b": 1}', 'a int, b int'), from_json('{"A": 1}', 'a int');
--> {"a":null,"b":"2","c":"{\"x\":[1,true]}"} | {"a":null,"b":1} | {"a":null}
select from_json('nope', 'a int'), from_json('', 'a int'), from_json(null, 'a int'), from_json('[1, 2]', 'array<int>'), from_json('[1, "x"]', 'array<int>'), from_json('{"a": 1}', 'array<struct<a:int>>'), from_json('[{"a": 1}]', 'a int');
--> {"a":null} | NULL | NULL | [1,2] | NULL | [{"a":1}] | {"a":null}
select from_json('{"userId": 9007199254740993, "d": "2024-01-02", "t": "2024-01-02T03:04:05", "n": 1.255}', 'userId BIGINT, d DATE, t TIMESTAMP, n DECIMAL(4,2)');
--> {"userid":9007199254740993,"d":"2024-01-02","t":"2024-01-02 03:04:05","n":1.26}
select from_json('{"userId": 7}', 'userId int').userid;
--> 7
select from_json("{'a':1}", 'a int'), array_join(array(true), ',');
--> {"a":1} | true
select from_json('{"a":{"b":"x","c":1},"d":[1,"x"],"e":2}', 'a struct<b:int,c:int>, d array<int>, e int');
--> {"a":{"b":null,"c":1},"d":null,"e":2}
select from_json('{}', 'a nope');
--> error: no type named nope, in the schema of from_json

-- A macro or a declared function hides one of these.
create temporary macro ifnull(a int, b int) a + b;
select ifnull(1, 2);
--> 3
create function median as 'com.example.Median';
select median(1);
--> error: median is the Java class com.example.Median, which hivelet cannot run

-- A function of another dialect is answered with our form of it.
select string_agg(name, ',') from customers;
--> error: write concat_ws(',', collect_list(x))
select strftime(placed, '%Y') from orders;
--> error: write date_format(time
