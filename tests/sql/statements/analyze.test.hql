create table t (i int, b bigint, s string, f boolean, d decimal(7,2), a array<int>);
insert into t
  select 1, 9007199254740993, 'abc', true, 1.5, array(1)
  union all select 1, null, null, false, 2.25, array(2)
  union all select 7, -4, 'z', true, null, array(3);

-- NOSCAN looks only at the files.
analyze table t compute statistics noscan;
show tblproperties t('numRows');
--> Table default.t does not have property: numRows |
analyze table t compute statistics;
show tblproperties t('numRows');
--> 3 |

-- Each ANALYZE adds to the columns that an earlier one has measured.
analyze table t compute statistics for columns b;
analyze table t compute statistics for columns s, f;
show tblproperties t('COLUMN_STATS_ACCURATE');
--> {"BASIC_STATS":"true","COLUMN_STATS":{"b":"true","f":"true","s":"true"}} |
describe formatted t b;
--> # col_name | data_type | min | max | num_nulls | distinct_count | avg_col_len | max_col_len | num_trues | num_falses | comment
-->  |  |  |  |  |  |  |  |  |  |
--> b | bigint | -4 | 9007199254740993 | 1 | 2 |  |  |  |  | from deserializer
describe formatted t s;
--> # col_name | data_type | min | max | num_nulls | distinct_count | avg_col_len | max_col_len | num_trues | num_falses | comment
-->  |  |  |  |  |  |  |  |  |  |
--> s | string |  |  | 1 | 2 | 1.3333333333333333 | 3 |  |  | from deserializer
describe formatted t f;
--> # col_name | data_type | min | max | num_nulls | distinct_count | avg_col_len | max_col_len | num_trues | num_falses | comment
-->  |  |  |  |  |  |  |  |  |  |
--> f | boolean |  |  | 0 |  |  |  | 2 | 1 | from deserializer
analyze table t compute statistics for columns a;
--> error: only simple types have statistics

-- Statistics follow a table's new name, and end with its next write.
alter table t rename to u;
show tblproperties u('numRows');
--> 3 |
insert into u select * from u;
show tblproperties u('numRows');
--> Table default.u does not have property: numRows |

-- A partitioned table has statistics once all its partitions have, the empty ones too.
create table p (v int) partitioned by (k int);
insert into p partition (k) values (1, 1), (2, 1), (2, 1), (5, 2);
alter table p add partition (k=3);
analyze table p partition (k=1) compute statistics for columns;
show tblproperties p('numRows');
--> Table default.p does not have property: numRows |
describe formatted p partition (k=1) v;
--> # col_name | data_type | min | max | num_nulls | distinct_count | avg_col_len | max_col_len | num_trues | num_falses | comment
-->  |  |  |  |  |  |  |  |  |  |
--> v | int | 1 | 2 | 0 | 2 |  |  |  |  | from deserializer
set hive.mapred.mode=strict;
analyze table p partition (k) compute statistics for columns;
show tblproperties p('numRows');
--> 4 |
describe formatted p v;
--> # col_name | data_type | min | max | num_nulls | distinct_count | avg_col_len | max_col_len | num_trues | num_falses | comment
-->  |  |  |  |  |  |  |  |  |  |
--> v | int | 1 | 5 | 0 | 3 |  |  |  |  | from deserializer
