create table prices (a decimal(10,2), b decimal(5,5), n int);
insert into prices values (10.25, 0.33333, 3), (-0.05, 0.00001, -7), (99999999.99, 0, 0);

select a + b, a - n, a * b, a / n, a % b, pmod(a, n), -a from prices;
--> 10.58333 | 7.25 | 3.4166325 | 3.4166666666667 | 0.25010 | 1.25 | -10.25
--> -0.04999 | 6.95 | -0.0000005 | 0.0071428571429 | 0.00000 | -0.05 | 0.05
--> 99999999.99000 | 99999999.99 | 0.0000000 | NULL | NULL | NULL | -99999999.99
select round(a), round(a, 1), bround(a, 1), round(a, -1), round(a, 4), floor(a), ceil(a), sign(a), abs(a) from prices;
--> 10 | 10.3 | 10.2 | 10 | 10.2500 | 10 | 11 | 1 | 10.25
--> 0 | -0.1 | 0.0 | 0 | -0.0500 | -1 | 0 | -1 | 0.05
--> 100000000 | 100000000.0 | 100000000.0 | 100000000 | 99999999.9900 | 99999999 | 100000000 | 1 | 99999999.99

-- A constant has only its own digits, so the result needs fewer decimals.
select a / 3, a / n, a * cast(2 as decimal(10,4)) from prices where n > 0;
--> 3.416667 | 3.4166666666667 | 20.50

-- Text and floats make the arithmetic approximate.
select a + '1', a + 1D, a + cast(1 as float) from prices where n = 3;
--> 11.25 | 11.25 | 11.25

create table wide (w decimal(38,0), f decimal(38,18));
insert into wide values ('99999999999999999999999999999999999999', '1.123456789012345678'), ('9007199254740993', '-0.0000005');

-- Past 38 digits the decimals give way, down to six. After that an overflow is NULL.
select w + 1, w - 1, w * 2, w % 1000, f * f, f / 3, w + f from wide;
--> NULL | 99999999999999999999999999999999999998 | NULL | 999 | 1.262155 | 0.374485596337448559 | NULL
--> 9007199254740994 | 9007199254740992 | 18014398509481986 | 993 | 0.000000 | -0.000000166666666667 | 9007199254740993.000000
select cast(w as bigint), cast(w as double), cast(f as decimal(7,6)), cast(f as int) from wide;
--> NULL | 1.0E38 | 1.123457 | 1
--> 9007199254740993 | 9.007199254740992E15 | -0.000001 | 0
