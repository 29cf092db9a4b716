create table days (s string);
insert into days values ('2020-02-29'), ('2021-1-3 23:59:59'), ('2020-13-45'), ('1969-12-31T10:00'), ('2020/01/02');

-- These read the date that text starts with, and let it roll over.
select s, to_date(s), year(s), quarter(s), month(s), day(s), dayofweek(s), weekofyear(s), hour(s) from days;
--> 2020-02-29 | 2020-02-29 | 2020 | 1 | 2 | 29 | 7 | 9 | NULL
--> 2021-1-3 23:59:59 | 2021-01-03 | 2021 | 1 | 1 | 3 | 1 | 53 | 23
--> 2020-13-45 | 2021-02-14 | 2021 | 1 | 2 | 14 | 1 | 6 | NULL
--> 1969-12-31T10:00 | 1969-12-31 | 1969 | 4 | 12 | 31 | 4 | 1 | NULL
--> 2020/01/02 | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
select s, date_add(s, 1), datediff(s, '2020-01-01'), add_months(s, -12), last_day(s), next_day(s, 'SUN'), trunc(s, 'MM') from days;
--> 2020-02-29 | 2020-03-01 | 59 | 2019-02-28 | 2020-02-29 | 2020-03-01 | 2020-02-01
--> 2021-1-3 23:59:59 | 2021-01-04 | 368 | 2020-01-03 | 2021-01-31 | 2021-01-10 | 2021-01-01
--> 2020-13-45 | 2021-02-15 | 410 | 2020-02-14 | 2021-02-28 | 2021-02-21 | 2021-02-01
--> 1969-12-31T10:00 | 1970-01-01 | -18263 | 1968-12-31 | 1969-12-31 | 1970-01-04 | 1969-12-01
--> 2020/01/02 | NULL | NULL | NULL | NULL | NULL | NULL

select year(date '1969-12-31'), day(timestamp '1969-12-31 23:59:59.999999999'), second(timestamp '1969-12-31 23:59:59.5'), minute('1:2:3');
--> 1969 | 31 | 59 | 2
select add_months('2020-01-30', 1), add_months('2020-04-30', 1), next_day('2020-01-01', 'x'), trunc('2020-05-17', 'mm');
--> 2020-02-29 | 2020-05-31 | NULL | NULL
select months_between('2020-03-15 12:00:00', '2020-01-15'), months_between('2020-01-01', '2020-02-15');
--> 2.0 | -1.4516129

-- Y is the year of the week, which is seldom what is meant.
select date_format('2019-12-30', 'yyyy YYYY w D'), date_format(timestamp '2020-03-05 00:07:09.5', 'k h a SSS'), date_format('2020-03-05', 'q');
--> 2019 2020 1 364 | 24 12 AM 500 | NULL
select date_format(date '2020-01-02', 'yyyy-MM HH');
--> 2020-01 00

select from_unixtime(unix_timestamp('20200102', 'yyyyMMdd')), from_unixtime(unix_timestamp('2020-13-45', 'yyyy-MM-dd'), 'dd MMM yy');
--> 2020-01-02 00:00:00 | 14 Feb 21
select unix_timestamp('2020-01-02'), unix_timestamp('2020-01-02 3 PM PST', 'yyyy-MM-dd h a z'), unix_timestamp('2020-01-02 +05:30', 'yyyy-MM-dd XXX');
--> NULL | 1578006000 | 1577903400

select from_utc_timestamp('2020-07-01 00:00:00.123456789', 'PST'), from_utc_timestamp('2020-01-01', 'PST'), from_utc_timestamp('2020-07-01', 'GMT-03:30'), from_utc_timestamp('2020-07-01', 'nowhere');
--> 2020-06-30 17:00:00.123456789 | 2019-12-31 16:00:00 | 2020-06-30 20:30:00 | 2020-07-01 00:00:00
select to_utc_timestamp('2020-10-25 02:30:00', 'Europe/Paris'), floor_week(timestamp '1969-12-31 10:00:00'), floor_hour(timestamp '1969-12-31 10:59:59.9');
--> 2020-10-25 01:30:00 | 1969-12-29 00:00:00 | 1969-12-31 10:00:00

select unix_timestamp(s, 'yyyy-MM-ddTHH') from days;
--> error: the date pattern 'yyyy-MM-ddTHH' has the unknown letter T
select date_add('2020-01-01', 1L);
--> error: date_add takes int as argument 2, not bigint
select datediff(1, 2);
--> error: datediff takes a date, timestamp or string as argument 1, not int

-- A pattern knows Java's names for zones. As an id, a name that Java does not list is GMT.
select unix_timestamp(concat('2024-07-01 12:00 ', zone), 'yyyy-MM-dd HH:mm z'), from_utc_timestamp('2024-07-01 12:00:00', zone)
from (select explode(array('ICT', 'IST', 'Indochina Time', 'pst', 'XYZ')) as zone) t;
--> 1719810000 | 2024-07-01 12:00:00
--> 1719828000 | 2024-07-01 17:30:00
--> 1719810000 | 2024-07-01 12:00:00
--> 1719864000 | 2024-07-01 12:00:00
--> NULL | 2024-07-01 12:00:00
