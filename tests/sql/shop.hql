-- A small shop. Dora has no town and no orders, order 15 has no customer, and order 14 has no amount.
create table customers (id int, name string, town string);
insert into customers values (1, 'Ada', 'Bern'), (2, 'Bo', 'Bern'), (3, 'Cy', 'Oslo'), (4, 'Dora', null);

create table orders (id int, customer int, amount decimal(6,2), placed date);
insert into orders values
  (10, 1, 20.00, '2024-01-05'),
  (11, 1, 5.50, '2024-01-07'),
  (12, 2, 20.00, '2024-02-01'),
  (13, 3, 99.99, '2024-02-03'),
  (14, 3, null, '2024-03-01'),
  (15, null, 1.00, '2024-03-02');

create table nobody (id int);
