insert into copy values (9);
