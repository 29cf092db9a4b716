create table pairs (a bigint, b bigint);
insert into pairs values (7, -2), (-7, 2), (9223372036854775807, 3), (9007199254740991, 2), (-4294967296, 4294967297), (0, -5);

-- BIGINT is exact on both sides of 2^53, and wraps at 2^63.
select a + b, a - b, a * b, a div b, a % b, pmod(a, b) from pairs;
--> 5 | 9 | -14 | -3 | 1 | -1
--> -5 | -9 | -14 | -3 | -1 | 1
--> -9223372036854775806 | 9223372036854775804 | 9223372036854775805 | 3074457345618258602 | 1 | 1
--> 9007199254740993 | 9007199254740989 | 18014398509481982 | 4503599627370495 | 1 | 1
--> 1 | -8589934593 | -4294967296 | 0 | -4294967296 | 1
--> -5 | 5 | 0 | 0 | 0 | 0
select a & b, a | b, a ^ b, ~a, shiftleft(a, 2), shiftright(a, 33), shiftrightunsigned(a, 1) from pairs;
--> 6 | -1 | -7 | -8 | 28 | 0 | 3
--> 0 | -5 | -5 | 6 | -28 | -1 | 9223372036854775804
--> 3 | 9223372036854775807 | 9223372036854775804 | -9223372036854775808 | -4 | 1073741823 | 4611686018427387903
--> 2 | 9007199254740991 | 9007199254740989 | -9007199254740992 | 36028797018963964 | 1048575 | 4503599627370495
--> 4294967296 | -4294967295 | -8589934591 | 4294967295 | -17179869184 | -1 | 9223372034707292160
--> 0 | -5 | -5 | -1 | 0 | 0 | 0

-- Each narrower type wraps at its own width.
select 127Y + 1Y, 127Y + 1S, 32767S * 2S, 2147483647 * 2147483647, abs(-2147483647 - 1), shiftleft(1, 33);
--> -128 | 128 | -2 | 1 | -2147483648 | 2

-- Only a floating zero has a sign.
select cast(0 * -1 as double), cast(-4 % 2 as double), cast(0L * -1L as double), cast(-1 div 2 as double), 0D * -1;
--> 0.0 | 0.0 | 0.0 | 0.0 | -0.0

select 7 / 0, 7 % 0, 7.5 / 0, 7.5D % 0, pmod(7, 0), 1 + null, '3' * '4', 'x' + 1;
--> NULL | NULL | NULL | NULL | NULL | NULL | 12.0 | NULL
select greatest(1, null), greatest(1, 2.5D, '2'), least(date '2020-01-02', '2020-1-1'), nvl(null, 1), nullif('a', 'a'), nullif(1, null);
--> NULL | 2.5 | 2020-01-01 | 1 | NULL | 1

select true + 1;
--> error: + takes a number as argument 1, not boolean
select 1.5 & 1;
--> error: & takes tinyint or smallint or int or bigint as argument 1, not decimal(2,1)
select array(1) * 2;
--> error: * takes a number as argument 1, not array<int>
select assert_true(a > 0) from pairs where a = 0;
--> error: assert_true failed: its condition is false

-- NaN equals itself in a list, as it does under `=`.
select x in (1D, cast('NaN' as double)) from (select explode(array(cast('NaN' as double), 2D)) as x) t order by x;
--> false
--> true
