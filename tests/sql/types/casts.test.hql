create table texts (s string);
insert into texts values ('12'), ('-1.9'), (' 7'), ('1e2'), ('300'), ('x'), ('');

-- An integer takes no spaces or exponent, and must fit. DOUBLE and DECIMAL take both.
select s, cast(s as tinyint), cast(s as int), cast(s as double), cast(s as decimal(4,1)), cast(s as boolean) from texts;
--> 12 | 12 | 12 | 12.0 | 12.0 | true
--> -1.9 | -1 | -1 | -1.9 | -1.9 | true
-->  7 | NULL | NULL | 7.0 | 7.0 | true
--> 1e2 | NULL | NULL | 100.0 | 100.0 | true
--> 300 | NULL | 300 | 300.0 | 300.0 | true
--> x | NULL | NULL | NULL | NULL | true
-->  | NULL | NULL | NULL | NULL | false

-- Narrowing: an integer wraps, a double stops at the end of INT and then wraps, a DECIMAL gives NULL.
select cast(3000000000 as int), cast(1e20D as int), cast(1e20D as smallint), cast(300.5D as tinyint), cast(300.5 as tinyint);
--> -1294967296 | 2147483647 | -1 | 44 | NULL
select cast(1e20D as bigint), cast(cast('NaN' as double) as bigint), cast('9223372036854775808' as bigint), cast(-0.9D as int);
--> 9223372036854775807 | 0 | NULL | 0

-- A float widens by its bits, but becomes a DECIMAL by its digits.
select cast(cast(1.1 as float) as double), cast(cast(cast(1.1 as float) as decimal(20,15)) as string);
--> 1.100000023841858 | 1.1

-- Java's spelling.
select 1e7D, 9999999D, 0.001D, 0.0001D, -0.0D, cast(123456789 as float), cast(9007199254740993 as double);
--> 1.0E7 | 9999999.0 | 0.001 | 1.0E-4 | -0.0 | 1.23456792E8 | 9.007199254740992E15
select cast(true as string), cast(cast(1.5 as decimal(5,2)) as string), cast(cast('é' as binary) as string);
--> TRUE | 1.5 | é

-- Lengths count characters, and a CHAR's padding does not count in comparisons.
select cast('añb' as varchar(2)), concat(cast('ab' as char(4)), '|'), cast('ab ' as char(4)) = cast('ab' as char(9));
--> añ | ab| | true

-- A day that the month lacks rolls over, but only up to 31.
select cast('2021-2-30' as date), cast('2021-02-32' as date), cast('2021-02-03 04:05:06' as date), cast('2021-02-03T04:05:06' as date);
--> 2021-03-02 | NULL | 2021-02-03 | NULL
select cast('2021-2-3 4:5:6' as timestamp), cast('2021-02-03 04:05' as timestamp), cast('9999-12-31 23:59:59.9999999999' as timestamp);
--> 2021-02-03 04:05:06 | NULL | 9999-12-31 23:59:59.999999999

-- An integer counts milliseconds, and any other number seconds.
select cast(cast(1500 as timestamp) as double), cast(cast(1500.25 as timestamp) as double), cast(cast(-1.5D as timestamp) as int);
--> 1.5 | 1500.25 | -2
select cast(date '2021-02-03' as int), cast(date '2021-02-03' as timestamp);
--> NULL | 2021-02-03 00:00:00

select cast(1 as date);
--> error: cannot cast int to date
select cast(1 as binary);
--> error: cannot cast int to binary

-- A text table reads t, f, 1 and 0 as booleans only when asked to.
create table flags (b string);
insert into flags values ('t'), ('0');
set hive.metastore.disallow.incompatible.col.type.changes=false;
alter table flags change b b boolean;
select b from flags;
--> NULL
--> NULL
set hive.lazysimple.extended_boolean_literal=true;
select b from flags;
--> false
--> true
