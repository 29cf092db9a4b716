set hivelet.explain.rules=true;

create table sales (id int, shop int, item int, total int);
insert into sales select i, i % 3, i % 20, i % 7 from (select posexplode(split(space(199), ' ')) as (i, blank)) t;

create table shops (id int, city string);
insert into shops values (0, 'Oslo'), (1, 'Lima'), (9, 'Pune');

create table items (id int, price int);
insert into items select distinct item, item * 10 from sales;

create table visits (n int) partitioned by (day string);
insert into visits partition (day) values (1, 'mon'), (2, 'tue'), (3, 'wed');
