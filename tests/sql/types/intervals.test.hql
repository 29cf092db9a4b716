select interval '1-2' year to month, interval '-3 4:5:6.7' day to second, interval 25 hours, interval '-90' minute, interval '1.000000001' second;
--> 1-2 | -3 04:05:06.700000000 | 1 01:00:00.000000000 | -0 01:30:00.000000000 | 0 00:00:01.000000001
select interval '1' year - interval '13' month, interval '1' day - interval '1.5' second, -interval '1' day;
--> -0-1 | 0 23:59:58.500000000 | -1 00:00:00.000000000

-- Months keep a DATE a DATE and stop at the month's end. Days make it a TIMESTAMP.
select date '2020-01-31' + interval '1' month, interval '1' year + date '2020-02-29', date '2020-01-01' + interval '1' day;
--> 2020-02-29 | 2021-02-28 | 2020-01-02 00:00:00
select timestamp '2020-01-10 12:00:00.000000001' - interval '1-1' year to month, date '2020-01-01' - timestamp '2020-01-02 00:00:00.5';
--> 2018-12-10 12:00:00.000000001 | -1 00:00:00.500000000

select year(interval '-1-2' year to month), month(interval '-1-2' year to month), hour(interval '-3 4:5:6.7' day to second), second(interval '-3 4:5:6.7' day to second);
--> -1 | -2 | -4 | -6
select interval '24' hour = interval '1' day, interval '1' year > interval '11' month;
--> true | true

create table waits (n int);
insert into waits values (2), (-1);
select date '2020-01-15' + interval (n) month, interval (n * 12) hour from waits;
--> 2020-03-15 | 1 00:00:00.000000000
--> 2019-12-15 | -0 12:00:00.000000000

select interval '1-12' year to month;
--> error: '1-12' is not a valid interval
select interval '1' year + interval '1' day;
--> error: + cannot take (interval_year_month, interval_day_time)
select date '2020-01-01' + 1;
--> error: cannot mix a number with a date
