source ../shop.hql;

create table notes (id int not null, body string default 'none', size tinyint);
insert into notes (size, id) values (3, 1);
insert into notes values (2, 1.50, 300), (3, default, -4);
select * from notes;
--> 1 | none | 3
--> 2 | 1.50 | NULL
--> 3 | none | -4
insert into notes (body) values ('orphan');
--> error: default.notes.id is NOT NULL

create table sales (amount double) partitioned by (year int, month int);
create table busy (customer int);
from orders
insert overwrite table sales partition (year = 2024, month) select amount, month(placed) where id < 13
insert into busy select customer group by customer having count(*) > 1;
select * from sales;
--> 20.0 | 2024 | 1
--> 5.5 | 2024 | 1
--> 20.0 | 2024 | 2
select * from busy;
--> 1
--> 3

create table spread (id int) clustered by (id) sorted by (id desc) into 3 buckets;
insert overwrite table spread select id from orders;
select id, block__offset__inside__file from spread tablesample (bucket 2 out of 3);
--> 13 | 0
--> 10 | 3
select id from orders tablesample (bucket 1 out of 2 on id) where id > 11;
--> 12
--> 14

create table blobs (content binary);
insert into blobs values (12);
select hex(content) from blobs;
--> 3132
