create table t (id int, name string, total decimal(6,2)) clustered by (id) into 2 buckets stored as orc
  tblproperties ('transactional'='true');
insert into t values (1, 'ann', 10), (2, 'bo', 20), (3, null, 30), (3, null, 30), (4, 'di', null);
create table s (id int, name string, gone boolean);
insert into s values (1, 'anna', false), (2, 'bob', true), (5, 'eve', false), (null, 'nobody', false);

-- Every assignment sees the old row. A row for which the condition is NULL stays.
update t set total = total + length(name), name = upper(name) where total < 25;
select * from t;
--> 4 | di | NULL
--> 2 | BO | 22.00
--> 3 | NULL | 30.00
--> 3 | NULL | 30.00
--> 1 | ANN | 13.00
delete from t where name <> 'ANN' and total is null;
update t set total = 1.005 where id = 3;
select * from t;
--> 2 | BO | 22.00
--> 1 | ANN | 13.00
--> 3 | NULL | 1.01
--> 3 | NULL | 1.01
update t set name = 'known' where id in (select id from s where gone);
delete from t where id = 99;
select * from t;
--> 2 | known | 22.00
--> 1 | ANN | 13.00
--> 3 | NULL | 1.01
--> 3 | NULL | 1.01

merge into t using s on t.id = s.id
  when matched and s.gone then delete
  when matched then update set name = s.name
  when not matched and s.id is not null then insert values (s.id, s.name, 0);
select * from t;
--> 3 | NULL | 1.01
--> 3 | NULL | 1.01
--> 1 | anna | 13.00
--> 5 | eve | 0.00

-- Two matches are an error even if no action applies to them, and nothing changes. With only an INSERT they are none.
insert into s values (1, 'again', false);
merge into t using s on t.id = s.id when matched and s.gone then delete when not matched then insert values (s.id, s.name, 0);
--> error: matches 2 rows
merge into t as a using (select id, name from s where id > 0 union all select 6 as id, 'flo' as name) b on a.id = b.id
  when not matched then insert values (b.id, b.name, null);
select * from t;
--> 2 | bob | NULL
--> 6 | flo | NULL
--> 3 | NULL | 1.01
--> 3 | NULL | 1.01
--> 1 | anna | 13.00
--> 5 | eve | 0.00
update t set id = 7;
--> error: bucketed by it
update t set nmae = 'x';
--> error: no column named nmae
delete from t;
select count(*) from t;
--> 0

-- A slowly changing dimension: each changed key closes its current row, and opens a new one.
create table dim (id int, city string, closed string) partitioned by (region string) clustered by (id) into 2 buckets
  stored as orc tblproperties ('transactional'='true');
insert into dim partition (region='n') values (1, 'Oslo', null), (2, 'Bergen', null);
insert into dim partition (region='s') values (3, 'Rome', null);
create table news (id int, city string, region string);
insert into news values (1, 'Oslo', 'n'), (2, 'Pisa', 's'), (4, 'Kyiv', 'e');
merge into dim using (
  select id as join_key, id, city, region from news
  union all
  select cast(null as int) as join_key, n.id, n.city, n.region from news n join dim d on n.id = d.id where n.city <> d.city
) u on u.join_key = dim.id
  when matched and u.city <> dim.city then update set closed = '2024'
  when not matched then insert values (u.id, u.city, null, u.region);
select * from dim;
--> 4 | Kyiv | NULL | e
--> 2 | Bergen | 2024 | n
--> 1 | Oslo | NULL | n
--> 2 | Pisa | NULL | s
--> 3 | Rome | NULL | s
update dim set region = 'w';
--> error: partitioned by it
delete from dim where region = 'n';
select * from dim;
--> 4 | Kyiv | NULL | e
--> 2 | Pisa | NULL | s
--> 3 | Rome | NULL | s
show partitions dim;
--> region=e
--> region=n
--> region=s
