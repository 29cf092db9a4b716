source ../shop.hql;

-- A literal takes the narrowest type that holds it.
create table literals as
select 1 a, 3000000000 b, 1.50 c, 1e2 d, 7Y e, 7S f, 7L g, 0.001 h, 12345678901234567890 i, 10BD j;
describe literals;
--> a | int |
--> b | bigint |
--> c | decimal(2,1) |
--> d | double |
--> e | tinyint |
--> f | smallint |
--> g | bigint |
--> h | decimal(3,3) |
--> i | decimal(20,0) |
--> j | decimal(2,0) |

-- Text meets a number as a DOUBLE, and a date as a date. IN alone compares numbers with text as text.
select '1.0' = 1, '1.0' in (1), 1 in ('1', 'x'), date '2024-01-05' = '2024-1-5', 'x' = 1;
--> true | false | true | true | NULL

-- A constant that the column's type cannot hold is still compared exactly.
select id from customers where id < 2.5 and id <> 3000000000 and id > '0.5' and id not in (1.5, 2);
--> 1
select id from orders where placed >= '2024-03-01' and placed < timestamp '2024-03-01 00:00:01';
--> 14
select n from (select 9007199254740993 as n union all select 9007199254740992) t where n = '9007199254740993';
--> 9007199254740993

select 2 in (1, null), 1 in (1, null), 2 not in (1, null), null <=> null, null = null;
--> NULL | true | NULL | true | NULL
select id from orders where customer in (id - 9, 3) and amount between 20 and 100;
--> 10
--> 13
select id from customers where (id, town) in ((1, 'Bern'), (3, 'Bern'));
--> 1

-- BETWEEN stops at a NULL lower bound, and a CHAR ignores a constant's padding.
select 5 between null and 0, 5 between 9 and null, code = 'ab  ' from (select cast('ab' as char(4)) as code) t;
--> NULL | false | true

-- The branches of a choice share one type, and only the chosen one is computed.
select if(id = 1, 1, 2.5), coalesce(town, id), case id when 4 then 'last' else id end from customers where id in (1, 4);
--> 1.0 | Bern | 1
--> 2.5 | 4 | last
select count(*) from customers where if(id > 0, true, assert_true(id < 0) is null);
--> 4

-- An operand is computed once, however often it is compared.
select count(*) from customers a, customers b, orders c
where case floor(rand() * 2) when 0 then true when 1 then true else false end;
--> 96
