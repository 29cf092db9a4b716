set hivevar:day=2024-03-05;
set my.limit=2;
select '${day}', '${hivevar:day}', ${hiveconf:my.limit};
--> 2024-03-05 | 2024-03-05 | 2

-- A name without a namespace is a variable, never a setting. What has no value stays as written.
select '${my.limit}', '${hiveconf:nope}';
--> ${my.limit} | ${hiveconf:nope}

set my.limit;
--> my.limit=2
set hivevar:day;
--> hivevar:day=2024-03-05
set nope;
--> nope is undefined
set hive.cli.print.header;
--> hive.cli.print.header=false

-- A value may name a variable that is set later, and a name may be built from a variable.
set hivevar:early=${late};
set hivevar:late=5;
set hivevar:which=late;
select ${early}, ${${which}};
--> 5 | 5

set hivevar:loop=${loop}x;
select '${loop}';
--> error: more than 40 deep

set hivevar:__proto__=plain;
select '${__proto__}', '${constructor}', '${env:constructor}';
--> plain | ${constructor} | ${env:constructor}

set system:colour=teal;
select '${system:colour}';
--> teal
set env:HOME=/;
--> error: cannot be set

set hive.variable.substitute=false;
select '${day}';
--> ${day}

-- RESET puts back the engine's settings, and leaves the script's own.
reset hive.variable.substitute;
select '${day}';
--> 2024-03-05
set hive.cli.print.header=true;
reset;
select ${hiveconf:hive.cli.print.header}, ${hiveconf:my.limit};
--> false | 2

set hive.fetch.task.conversion=most;
--> error: must be none, minimal or more
set hive.auto.convert.join=maybe;
--> error: must be true or false
set hivelet.batch.rows=0;
--> error: must be 1 or more

select current_date, current_timestamp;
--> 2024-01-01 | 2024-01-01 00:00:00
set hive.test.currenttimestamp=2031-07-09 10:11:12.5;
select current_date, current_timestamp;
--> 2031-07-09 | 2031-07-09 10:11:12.5
