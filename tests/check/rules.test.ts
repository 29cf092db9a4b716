import { readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { READING_RULES } from '../../src/check/finding';
import { EXAMPLE_TABLES } from '../../src/check/rule';
import { CHECK_RULES } from '../../src/check/rules';
import { findingsIn } from './harness';

describe.each(CHECK_RULES)('$name', ({ name, examples, dialects: [dialect] = ['hive2'] }) => {
  const options = { dialect, rules: { [name]: 'warning' } };
  const check = (sql) => findingsIn({ 'ddl.hql': EXAMPLE_TABLES, 'job.hql': sql }, options);

  test.each(examples.wrong)('warns of %s', async (sql) => {
    expect(await check(sql)).toEqual([`job.hql:1 ${name}`]);
  });

  test.each(examples.right)('passes %s', async (sql) => {
    expect(await check(sql)).toEqual([]);
  });
});

test('each rule is in the file of its name, and in the list', () => {
  const files = [...CHECK_RULES.map(({ name }) => `${name}.ts`), 'index.ts'];
  expect(files.sort()).toEqual(readdirSync('src/check/rules').sort());
});

test.each([
  ['select try_cast(buyer as int), sinh(total) as date from orders', 'spark', []],
  ['select id from orders qualify rank() over (order by id) = 1', 'hive3', []],
  ['select id from orders qualify rank() over (order by id) = 1', 'spark', ['job.hql:1 foreign-syntax']],
  ['select from_unixtime(id / 1000) from orders', 'spark', ['job.hql:1 unchecked']],
  [
    'select round(total, items), md5(id) from orders',
    'spark',
    ['job.hql:1 constant-argument', 'job.hql:1 argument-type'],
  ],
  ['set hive.materializedview.rewriting.strategy=heuristic', 'hive3', []],
  ['set hive.exec.paralel=true', 'hive3', ['job.hql:1 unknown-setting']],
])('%s, for %s', async (sql, dialect, expected) => {
  expect(await findingsIn({ 'ddl.hql': EXAMPLE_TABLES, 'job.hql': sql }, { dialect })).toEqual(expected);
});

test('the manual is made from the rules', async () => {
  const entry = ({ name, reason, dialects, isOptional, examples }) => [
    `### ${name}`,
    [reason, dialects && `For ${dialects.map((each) => `\`${each}\``).join(' and ')}.`, isOptional && 'Off by default.']
      .filter(Boolean)
      .join(' '),
    [
      '```sql',
      '-- Reported',
      ...examples.wrong.map((sql) => `${sql};`),
      '-- Not reported',
      ...examples.right.map((sql) => `${sql};`),
      '```',
    ].join('\n'),
  ];
  const entries = (wanted) => CHECK_RULES.filter(({ group }) => group === wanted).flatMap(entry);
  const page = [
    '# The rules of check',
    'This page is made from `src/check/rules`. [check](check.md) says how to turn a rule on or off. The examples use these tables:',
    `\`\`\`sql\n${EXAMPLE_TABLES}\n\`\`\``,
    '## Reading a script',
    [
      '| Rule | Meaning |',
      '| --- | --- |',
      ...Object.entries(READING_RULES).map(([name, text]) => `| ${name} | ${text} |`),
    ].join('\n'),
    '## Hive would refuse this',
    ...entries('refused'),
    '## Hive would run this, and you would be sorry',
    ...entries('trap'),
  ];
  await expect(`${page.join('\n\n')}\n`).toMatchFileSnapshot('../../docs/check-rules.md');
});
