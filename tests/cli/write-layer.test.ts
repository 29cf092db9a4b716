import { expect, test } from 'vitest';
import { printed, workspace } from './harness';

const REAL = {
  'real/t/a': '1\n',
  'real/t/nested/b': '2\n',
  'real/p/d=1/a': '3\n',
  'real/p/d=2/a': '4\n',
  'real/in/x': '5\n',
  'real/in/y': '6\n',
  'real/out/keep': 'precious\n',
  'real/empty': '',
};
const SNAPSHOT = `find real -printf '%p %y %s %n %T@ %C@\\n' | sort; find real -type f | sort | xargs cat`;

test.each([
  [
    'tables',
    `create table t (n int) location 'link/t';
     insert into t values (7);
     update t set n = 20 where n = 2;
     select * from t;\n--> 1\n--> 20\n--> 7
     truncate table t;
     load data inpath 'real/i*/x' into table t;
     select * from t;\n--> 5
     dfs -ls -C real/in;\n--> real/in/y
     drop table t;
     dfs -ls real/t;\n--> error: no such file
     create table p (n int) partitioned by (d int) location 'hdfs://prod/p';
     alter table p add partition (d=1) partition (d=2);
     alter table p partition (d=1) rename to partition (d=3);
     alter table p drop partition (d=2);
     select * from p;\n--> 3 | 3`,
  ],
  [
    'directories and dfs',
    `insert overwrite local directory 'real/out' select 8;
     dfs -cat real/out/*;\n--> 8
     dfs -cp -f real/in/x real/in/y;
     dfs -getmerge real/t real/in/x;
     dfs -touchz real/empty;
     dfs -cat real/in/x real/in/y;\n--> 1\n--> 2\n--> 5
     select * from 'real/in/x';\n--> 2
     dfs -mv real/p \${test.tmp}/p;
     dfs -mv \${test.tmp}/p/d=1/a moved;
     dfs -mv real/t/*/b moved-too;
     dfs -ls -R -C real/t;\n--> real/t/a\n--> real/t/nested
     dfs -rm -r real;\n--> Deleted real
     dfs -cat real/t/a;\n--> error: no such file
     insert overwrite directory '.' select 1;\n--> error: the working folder`,
  ],
])('a test sees its own changes to %s, and the real files stay as they were', (_, script) => {
  const { shell, run, litter } = workspace({ ...REAL, 'a.test.hql': script });
  const before = shell(`ln -s real link; ${SNAPSHOT}`).stdout;
  expect(before).toContain('precious');
  expect(run('test', '-S', '--mount', 'hdfs://prod=real')).toEqual(printed('1 file: 1 passed, 0 failed\n'));
  expect(shell(SNAPSHOT).stdout).toBe(before);
  expect(litter()).toEqual([]);
});

test('a path with no scheme is on the default file system, unless it is LOCAL', () => {
  const { run, read } = workspace({ 'cluster/ods/a': '1\n', 'cluster/in/b': '2\n', c: '3\n' });
  const script = `set fs.defaultFS=hdfs://prod/; create external table t (n int) location '/ods';
    load data inpath 'hdfs:///in/b' into table t; dfs -put c /ods/; load data local inpath 'c' into table t;
    insert overwrite directory '/sum' select sum(n) from t; insert overwrite local directory 'count' select count(*) from t`;
  expect(run('--temp', '-S', '--mount', 'hdfs://prod=cluster', script)).toEqual(printed(''));
  expect([read('cluster/sum/000000_0'), read('count/000000_0')]).toEqual(['9\n', '4\n']);
});
