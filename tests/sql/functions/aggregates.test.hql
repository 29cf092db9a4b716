create table m (g string, n bigint, d decimal(20,2), s string);
insert into m values ('a', 9007199254740991, 90071992547409.91, 'pear'), ('a', 2, 0.02, ''), ('a', null, null, 'é'),
  ('b', 9223372036854775807, 0.01, '1.5'), ('b', 1, 0.02, 'x'), ('c', null, null, null);

-- Sums stay exact past 2^53, and a BIGINT wraps around.
select g, count(n), sum(n), sum(d), avg(d), min(n), max(n), min(s), max(s) from m group by g order by g;
--> a | 2 | 9007199254740993 | 90071992547409.93 | 45035996273704.965000 | 2 | 9007199254740991 |  | é
--> b | 2 | -9223372036854775808 | 0.03 | 0.015000 | 1 | 9223372036854775807 | 1.5 | x
--> c | 0 | NULL | NULL | NULL | NULL | NULL | NULL | NULL
select g, sum(s), avg(s) from m group by g order by g;
--> a | 0.0 | NULL
--> b | 1.5 | 1.5
--> c | NULL | NULL
select count(*), sum(n), avg(d), max(s), collect_list(s), variance(n), percentile(n, 0.5) from m where g = 'none';
--> 0 | NULL | NULL | NULL | [] | NULL | NULL
select max(struct(g, s)), min(array(g, 'x')), sort_array(collect_set(array(g))) from m;
--> {"col1":"c","col2":null} | ["a","x"] | [["a"],["b"],["c"]]

create table p (x int, y double);
insert into p values (1, 2), (2, 2.5), (4, 9), (4, 7), (9, 1), (20, null), (null, 3);

select round(variance(x), 9), round(stddev_samp(x), 9), round(covar_pop(x, y), 9), round(corr(x, y), 9) from p;
--> 41.888888889 | 7.089898918 | -1.2 | -0.139331573
select regr_count(y, x), regr_avgx(y, x), round(regr_slope(y, x), 9), round(regr_r2(y, x), 9), round(regr_sxx(y, x), 9) from p;
--> 5 | 4.0 | -0.157894737 | 0.019413287 | 38.0
select var_samp(x), covar_samp(x, y), corr(x, y), regr_slope(y, x) from p where x = 1;
--> 0.0 | NULL | NULL | NULL
select percentile(x, array(0, 0.3, 1)), percentile_approx(x, array(0.1, 0.5)), histogram_numeric(x, 3) from p;
--> [1.0,3.0,20.0] | [1.0,3.0] | [{"x":2.75,"y":4.0},{"x":9.0,"y":1.0},{"x":20.0,"y":1.0}]
select histogram_numeric(x, 4) from (select explode(array(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12)) as x) t;
--> [{"x":2.0,"y":3.0},{"x":5.5,"y":4.0},{"x":9.5,"y":4.0},{"x":12.0,"y":1.0}]
select ngrams(array('z', 'y', 'x', 'y', 'w'), 1, 2), context_ngrams(array('z', 'y', 'x', 'y'), array(null, 'y'), 5);
--> [{"ngram":["y"],"estfrequency":2.0},{"ngram":["z"],"estfrequency":1.0}] | [{"ngram":["x"],"estfrequency":1.0},{"ngram":["z"],"estfrequency":1.0}]

select sum(x > 1) from p;
--> error: sum takes a number as argument 1, not boolean
select max(map(x, y)) from p;
--> error: no map in it
select percentile(y, 0.5) from p;
--> error: percentile_approx takes any number
select percentile(x, 2) from p;
--> error: takes fractions from 0 to 1, not 2
select histogram_numeric(y, x) from p;
--> error: takes a constant as argument 2
