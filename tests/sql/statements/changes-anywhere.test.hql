-- Hive changes only transactional tables. Here any table can change.
create table t (id int, tags array<string>, note string default 'none', n int not null);
insert into t select 1, array('a'), 'x', 1 union all select 2, array('b', 'c'), 'y', 2 union all select 3, array('d'), 'z', 3;
create table s (id int, n int) stored as parquet;
insert into s values (1, 10), (1, 11), (3, 30), (4, 40);

update t a set a.n = coalesce((select max(s.n) from s where s.id = a.id), 0), tags = array(note) where id < 3;
update t set note = default where not exists (select 1 from s where s.id = t.id);
select * from t;
--> 3 | ["d"] | z | 3
--> 1 | ["x"] | x | 11
--> 2 | ["y"] | none | 0
update t set n = null where id = 3;
--> error: is NOT NULL
update t set n = 1, n = 2;
--> error: named twice
update t set n = array(1);
--> error: cannot put
update t set n = sum(n);
--> error: sum
delete from s where n < (select avg(n) from s);
select * from s;
--> 3 | 30
--> 4 | 40

-- The first action that applies is taken.
merge into t using s on t.id = s.id
  when matched and s.n > 100 then update set note = 'large'
  when matched and s.n in (select max(n) - 10 from s) then update set note = 'second', n = s.n
  when matched then delete
  when not matched then insert (n, id) values (n, id);
select * from t;
--> 1 | ["x"] | x | 11
--> 2 | ["y"] | none | 0
--> 3 | ["d"] | second | 30
--> 4 | NULL | none | 40
merge into t using s on t.id = s.id when matched then delete when matched and s.n > 1 then update set n = 0;
--> error: only the last WHEN MATCHED
merge into t using s on t.id = s.id when not matched then insert values (1);
--> error: needs 4 values
merge into s using (values (3, 33), (5, 55)) v (id, n) on s.id = v.id
  when matched then update set * when not matched then insert *;
select * from s;
--> 4 | 40
--> 3 | 33
--> 5 | 55

-- A table may be its own source, and a random condition is drawn once for each row.
merge into s using s o on s.id = o.id + 1 when matched then update set n = o.n;
update s set n = n where rand() < 0.5;
select * from s;
--> 3 | 33
--> 4 | 33
--> 5 | 40

-- A partition from before an ALTER TABLE takes the table's columns and format when one of its rows changes.
create table p (a int) partitioned by (k int);
insert into p partition (k) values (1, 1), (2, null), (4, 2);
insert into p partition (k=1) values (3);
alter table p add columns (b string);
alter table p set fileformat parquet;
update p set b = 'new' where a <= 2;
select * from p;
--> 3 | NULL | 1
--> 1 | new | 1
--> 4 | NULL | 2
--> 2 | new | NULL

create view v as select * from t;
delete from v;
--> error: is a view
create table headed (a int) tblproperties ('skip.header.line.count'='1');
delete from headed;
--> error: skip.header.line.count
create temporary table scratch (a int);
insert into scratch values (1), (1), (2);
update scratch set a = a * 10 where a = 1;
select * from scratch;
--> 2
--> 10
--> 10
