create database Shop comment 'what we sell' location 'hdfs:///shop' with dbproperties ('b'='2');
create database shop;
--> error: already exists
create database if not exists shop;
create schema stock;
show databases;
--> default
--> shop
--> stock
show databases like 'S*p|def*';
--> default
--> shop
alter database shop set dbproperties ('a'='1');
alter database shop set owner user ops;
describe database extended shop;
--> shop | what we sell | hdfs:///shop | ops | USER | {a=1, b=2}

use shop;
create table t as select 1 as n;
select current_database(), n from shop.t;
--> shop | 1
insert into `shop.t` select n + 1 from `shop.t`;
select sum(n) from t;
--> 3
use stok;
--> error: no database named stok
use default;
show tables in shop;
--> t

create database `../up`;
--> error: not a valid name
drop database default;
--> error: cannot be dropped
drop database shop;
--> error: is not empty

-- An external table's files outlive the database whose folder they are in.
create external table shop.kept (n int);
insert into shop.kept values (7);
drop database shop cascade;
dfs -ls -C hdfs:///shop;
--> hdfs:///shop/kept
drop database shop;
--> error: no database named shop
drop database if exists shop;
