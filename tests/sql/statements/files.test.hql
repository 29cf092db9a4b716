dfs -mkdir -p hdfs:///in/deep;
insert overwrite directory 'hdfs:///made' select 1;
dfs -cp hdfs:///made/000000_0 hdfs:///in/a.txt;
dfs -put hdfs:///in/a.txt hdfs:///in/a.txt;
--> error: inside itself
dfs -cp hdfs:///made/000000_0 hdfs:///in/a.txt;
--> error: already exists
dfs -mv hdfs:///made/000000_0 hdfs:///in/b.txt;
dfs -touchz hdfs:///in/_SUCCESS;
dfs -ls -C hdfs:///in;
--> hdfs:///in/_SUCCESS
--> hdfs:///in/a.txt
--> hdfs:///in/b.txt
--> hdfs:///in/deep
dfs -getmerge hdfs:///in ${test.tmp}/both.txt;
dfs -cat ${test.tmp}/both.txt;
--> 1
--> 1

create table t (n int) partitioned by (k string);
load data inpath 'hdfs:///in' into table t partition (k='a');
--> error: takes only files
dfs -rm hdfs:///in/deep;
--> error: is a folder
dfs -rm -r hdfs:///in/deep;
--> Deleted hdfs:///in/deep
load data inpath 'hdfs:///in' into table t;
--> error: no value is given for the partition column k

-- Without LOCAL the files move, and with it they are copied.
load data inpath 'hdfs:///in/*.txt' into table t partition (k='a');
dfs -ls -C hdfs:///in;
--> hdfs:///in/_SUCCESS
load data local inpath '${test.tmp}/both.txt' into table t partition (k='b');
load data local inpath '${test.tmp}/both.txt' into table t partition (k='b');
select regexp_extract(input__file__name, 'k=.*', 0), count(*) from t group by input__file__name;
--> k=a/a.txt | 1
--> k=a/b.txt | 1
--> k=b/both.txt | 2
--> k=b/both_copy_1.txt | 2
load data local inpath '${test.tmp}/both.txt' overwrite into table t partition (k='b');
load data local inpath '${test.tmp}/nope*' overwrite into table t partition (k='b');
--> error: no files match
select count(*) from t where k = 'b';
--> 2

create table columnar (n int) stored as parquet;
load data local inpath '${test.tmp}/both.txt' into table columnar;
--> error: holds text, but the table is stored as Parquet

dfs -rm -f hdfs:///nope;
dfs -setrep 3 hdfs:///in;
--> error: dfs -setrep is not supported

create table latin (s string) tblproperties ('serialization.encoding'='ISO8859_1');
insert into latin values ('é'), ('ü');
select s, block__offset__inside__file > 0 from latin;
--> é | false
--> ü | true
