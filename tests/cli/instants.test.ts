import { expect, test } from 'vitest';
import { workspace } from './harness';

test('an instant that is stored in one zone reads back in another, even from the hour that the clocks repeat', () => {
  const folder = workspace({});
  const run = (zone, sql) => folder.shell(`TZ=${zone} hivelet --warehouse w --format hive -S -e "${sql}"`).stdout;
  const fill = `create table plain (n int); create table t (at timestamp with local time zone);
    insert into t values ('2024-11-03 05:30:00Z'), ('2024-11-03 06:30:00Z'); select * from t`;
  expect(run('America/New_York', fill)).toBe('2024-11-03 01:30:00.0 America/New_York\n2024-11-03 01:30:00.0 -05:00\n');
  expect(run('Asia/Tokyo', 'select at, hour(at) from t')).toBe(
    '2024-11-03 14:30:00.0 Asia/Tokyo\t14\n2024-11-03 15:30:00.0 Asia/Tokyo\t15\n',
  );
  const versionOf = (table) => JSON.parse(folder.read(`w/.hivelet/tables/default/${table}.json`)).version;
  expect([versionOf('plain'), versionOf('t')]).toEqual([1, 2]);
});
