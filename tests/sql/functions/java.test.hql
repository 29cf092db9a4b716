create temporary function shout as 'org.apache.hadoop.hive.ql.udf.generic.GenericUDFUpper';
create temporary function piece as 'org.apache.hadoop.hive.ql.udf.UDFSubstr';
create temporary function total as 'org.apache.hadoop.hive.ql.udf.generic.GenericUDAFSum';
create temporary function tally as 'org.apache.hadoop.hive.ql.udf.generic.GenericUDAFCount';
create temporary function each as 'org.apache.hadoop.hive.ql.udf.generic.GenericUDTFExplode';
create temporary function member as 'org.apache.hadoop.hive.ql.udf.UDFJson';
create temporary function plus as 'org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPPlus';
select shout('a'), piece('hive', 2, 2), member('{"a": 1}', '$.a'), plus(1, 2);
--> A | iv | 1 | 3
select each(array(1, 2));
--> 1
--> 2
select total(x), tally(*) from (select explode(array(1, 2)) x) t;
--> 3 | 2

select reflect('java.net.URLDecoder', 'decode', 'a+b%20%C3%A9%2B', 'UTF-8'), java_method('java.net.URLDecoder', 'decode', '%E9', 'ISO-8859-1'), reflect('java.net.URLDecoder', 'decode', 'a%2Fb');
--> a b é+ | é | a/b
select reflect('java.net.URLEncoder', 'encode', 'a b/é~*-_.!', 'UTF-8'), reflect('java.net.URLEncoder', 'encode', '中a', 'GBK'), reflect('java.net.URLDecoder', 'decode', '%D6%D0', 'GBK');
--> a+b%2F%C3%A9%7E*-_.%21 | %D6%D0a | 中
select reflect('java.net.URLDecoder', 'decode', '100%', 'UTF-8'), reflect('java.net.URLDecoder', 'decode', '%zz', 'UTF-8'), reflect('java.net.URLDecoder', 'decode', cast(null as string), 'UTF-8');
--> NULL | NULL | NULL
select length(reflect('java.util.UUID', 'randomUUID')), reflect('java.util.UUID', 'randomUUID') = reflect('java.util.UUID', 'randomUUID'), reflect('java.util.UUID', 'nameUUIDFromBytes', cast('a' as binary));
--> 36 | false | 0cc175b9-c0f1-36a8-b1c3-99e269772661
select reflect('java.lang.Math', 'max', 2, 3), reflect('java.lang.Math', 'min', 2.5D, 3D), reflect('java.lang.Math', 'abs', -2L), reflect('java.lang.Math', 'round', -2.5D), reflect('java.lang.Math', 'floor', 1.9D), reflect('java.lang.Math', 'pow', 2D, 3D), reflect('java.lang.Math', 'sqrt', -1D);
--> 3 | 2.5 | 2 | -2 | 1.0 | 8.0 | NaN
select reflect('java.lang.String', 'valueOf', 1), reflect('java.lang.String', 'valueOf', 1e10D), reflect('java.lang.String', 'valueOf', true), reflect('java.lang.String', 'valueOf', 'a');
--> 1 | 1.0E10 | true | a
select reflect('org.apache.commons.codec.digest.DigestUtils', 'md5Hex', 'é'), reflect('org.apache.commons.codec.digest.DigestUtils', 'shaHex', 'a'), reflect('org.apache.commons.codec.digest.DigestUtils', 'sha256Hex', 'a');
--> 66ddcd97cfdeabb2f6fb8a999b4bc76f | 86f7e437faa5a7fce15d1ddcb9eaeaea377667b8 | ca978112ca1bbdcafac231b39a23dc4da786eff8147c4e72b9807785afee48bb
select reflect('java.lang.System', 'exit', 1);
--> error: the Java method java.lang.System.exit is not supported
