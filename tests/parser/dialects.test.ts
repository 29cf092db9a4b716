import { expect, test } from 'vitest';
import { parseWithUses } from '../../src/parser';
import { CONSTRUCTS, DIALECTS } from '../../src/parser/dialects';

const usesIn = (sql: string) =>
  parseWithUses(sql).uses.map(({ construct, span }) => `${construct}: ${sql.slice(span.start, span.end)}`);

test('each use of an addition is noted with its text', () => {
  expect(usesIn('create table t (a int not null, b int default 1 + 2)')).toEqual([
    'notNull: not null',
    'columnDefault: default 1 + 2',
  ]);
  expect(usesIn("create table t (a int) using orc location 'x' comment 'c'")).toEqual([
    'provider: using orc',
    "clauseOrder: comment 'c'",
  ]);
  expect(usesIn("describe 'a.csv'")).toEqual(["describeFile: 'a.csv'"]);
});

test('plain Hive has none, whatever was parsed before', () => {
  usesIn('create table t (a int not null)');
  expect(usesIn('create table t (a int)')).toEqual([]);
  expect(usesIn('select 1')).toEqual([]);
});

test('the manual lists the constructs', async () => {
  const rows = Object.values(CONSTRUCTS).map(({ title, dialects }) => {
    const cells = DIALECTS.map((dialect) => (dialects.includes(dialect) ? 'yes' : 'no'));
    return `| ${[title, ...cells].join(' | ')} |`;
  });
  const page = [
    '# Dialects',
    '',
    'hivelet runs all of these. The table says who else does. It is made from `src/parser/dialects.ts`.',
    '',
    '| Construct | Hive 2.3 | Hive 3 and 4 | Spark |',
    '| --- | --- | --- | --- |',
    ...rows,
  ];
  await expect(`${page.join('\n')}\n`).toMatchFileSnapshot('../../docs/dialects.md');
});
