create table samples (x double);
insert into samples values (2.5), (-2.5), (1.005), (0.29), (-0.4), (1234.5678), (1e300);

-- round goes by the digits that a double prints as, and trunc by its binary value.
select x, round(x), bround(x), round(x, 2), round(x, -2), trunc(x, 2), floor(x), ceil(x) from samples;
--> 2.5 | 3.0 | 2.0 | 2.5 | 0.0 | 2.5 | 2 | 3
--> -2.5 | -3.0 | -2.0 | -2.5 | 0.0 | -2.5 | -3 | -2
--> 1.005 | 1.0 | 1.0 | 1.01 | 0.0 | 1.0 | 1 | 2
--> 0.29 | 0.0 | 0.0 | 0.29 | 0.0 | 0.28 | 0 | 1
--> -0.4 | 0.0 | 0.0 | -0.4 | 0.0 | -0.4 | -1 | 0
--> 1234.5678 | 1235.0 | 1235.0 | 1234.57 | 1200.0 | 1234.56 | 1234 | 1235
--> 1.0E300 | 1.0E300 | 1.0E300 | 1.0E300 | 1.0E300 | 1.0E300 | 9223372036854775807 | 9223372036854775807
select round(15, -1), bround(25, -1), round(127Y, -1), round('2.5'), round(cast(2.5 as float)), round(2.5D, 400), round(2.5D, -400), trunc(-1299, -2);
--> 20 | 20 | -126 | 3.0 | 3.0 | 2.5 | 0.0 | -1200

select trunc(1.5D, null), round(1.5D, null);
--> 1.0 | NULL

select ln(0), log(1, 8), sqrt(-1), asin(2), power(0, -1), power(-8, 0.5), factorial(21), factorial(0);
--> NULL | NULL | NULL | NaN | Infinity | NaN | NULL | 1
select conv('-1', 10, 16), conv('-1', 10, -16), conv('12x', 10, 2), conv('zz', 36, 10), conv('1', 1, 10), conv('ffffffffffffffffff', 16, 10), bin(-2);
--> FFFFFFFFFFFFFFFF | -1 | 1100 | 1295 | NULL | 18446744073709551615 | 1111111111111111111111111111111111111111111111111111111111111110

-- A seed starts Java's sequence.
select rand(42) from samples limit 3;
--> 0.7275636800328681
--> 0.6832234717598454
--> 0.30871945533265976

select format_number(2.675D, 2), format_number(0.125D, 2), format_number(-0.001D, 2), format_number(1e20D, 0), format_number(12345678901234567890.125, 2);
--> 2.67 | 0.12 | -0.00 | 100,000,000,000,000,000,000 | 12,345,678,901,234,567,890.12
select format_number(-5, '0.0;(#)'), format_number(0.5D, '#.00'), format_number(0.5D, '#.##'), format_number(7, '000 kg'), format_number(1234567, '#,####');
--> (5.0) | .50 | 0.5 | 007 kg | 123,4567
select format_number(0.00012D, '0.###E0'), format_number(123456, '##0.##E0'), format_number(9.999D, '0.0E00');
--> 1.2E-4 | 123.46E3 | 1.0E01

select hash(1, 'é'), hash(null), hash(date '2020-01-01'), hash(interval '-1.5' second), hash(named_struct('a', 1, 'b', array(2L)));
--> -1947 | 0 | 18262 | -499976727 | 33

select format_number(1, -1);
--> error: format_number cannot print -1 decimals
select format_number(1, '0.0.0');
--> error: '0.0.0' is not a number pattern
select sqrt(true);
--> error: sqrt takes double as argument 1, not boolean
select round(1.5, 1.5);
--> error: round takes an integer as argument 2, not decimal(2,1)
