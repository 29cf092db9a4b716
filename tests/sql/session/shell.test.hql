-- As in Hive, no shell reads the command.
!echo a   b | wc;
--> a b | wc
!false;
--> error: ended with status 1
!no-such-program;
--> error: cannot run no-such-program

add jar hdfs://prod/lib/udfs.jar;
list jars;
--> hdfs://prod/lib/udfs.jar
delete jar hdfs://prod/lib/udfs.jar;
list jars;
add file no-such-file.py;
list files;

source no-such-script.hql;
--> error: cannot read no-such-script.hql

-- EXPLAIN changes nothing, even with ANALYZE.
create table kept (n int);
explain drop table kept;
--> This statement reads no rows, and has no plan.
show tables;
--> kept
