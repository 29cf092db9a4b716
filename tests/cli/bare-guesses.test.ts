// Queries whose result depends on how a bare file was typed: each is right, or says what was guessed.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { open } from '../../src';
import { folderOf } from '../formats/files';
import { printed, workspace } from './harness';

const cwd = folderOf({
  'a.csv': [
    'k,day,at,price,size,odd',
    'a,3/25/2024,2024-03-25T14:30:00Z,"1,200.50",9,01/02/2024',
    'b,4/1/2024,2024-04-01T08:00:00+02:00,3.50,see note,02/01/2024',
    'c,12/31/2024,2024-12-31T00:00:00Z,NA,100,03/03/2024\n',
  ].join('\n'),
  'j.jsonl': [
    '{"k":"a","n":"8","day":"2024-03-26","at":"2024-03-25T14:30:00Z"}',
    '{"k":"b","n":"100","day":"2024-03-25","at":"2024-03-25T15:30:00Z"}\n',
  ].join('\n'),
  'n.jsonl': '{"k":"a","s":{"N":"9","w":"x"},"l":[{"n":"9"}]}\n{"k":"b","s":{"N":"10","w":"y"},"l":[{"n":"10"}]}\n',
  'late.csv': `k\n${'1\n'.repeat(10_000)}missing\n`,
  'z.jsonl': `${'{"k":"a","at":"2024-03-25 01:00:00","s":{"at":""}}\n'.repeat(12_000)}{"k":"b","at":"2024-03-25T14:30:00+01:00","s":{"at":"2024-03-25T14:30:00Z"}}\n`,
  'z.csv': `k,at\n${'a,\n'.repeat(200_000)}b,2024-03-25T14:30:00Z\n`,
  'b.csv': 'day\n3/25/2024\nunknown\n',
  't/m=03/a.csv': 'k\na\n',
  't/m=11/a.csv': 'k\nb\n',
  'u/d=2024-3-5/a.csv': 'k\na\n',
});

async function query(sql) {
  const notices = [];
  const tables = { a: 'a.csv', b: 'b.csv', t: 't', u: 'u', j: 'j.jsonl', n: 'n.jsonl' };
  const session = await open({ cwd, tables, warehouse: join(cwd, 'w'), onNotice: (text) => notices.push(text) });
  try {
    const keys = [];
    for await (const row of await session.query(sql)) keys.push(row.k);
    return { keys: keys.join(''), notices: notices.filter((text) => !text.includes("'NA'")).join('\n') };
  } finally {
    await session.close();
  }
}

test.each([
  ["a where day = '3/25/2024'", 'a'],
  ["a where '2024-03-25' = day", 'a'],
  ["a where day in ('4/1/2024', '2024-12-31')", 'bc'],
  ["a where day between '3/26/2024' and '12/31/2024'", 'bc'],
  ["a where case day when '4/1/2024' then true end", 'b'],
  ["(select k, day as d from a) x where d <> '4/1/2024'", 'ac'],
  ["a where nullif(day, '3/25/2024') is null", 'a'],
  ["a where nullif(price, '1,200.50') > 0", 'b'],
  ["a where nullif(price, 'NA') < 10", 'b'],
  ["a where field(day, '12/31/2024', '4/1/2024') = 2", 'b'],
  ["a where greatest(day, '4/1/2024') = day", 'bc'],
  ["a where least('4/1/2024', day) = day", 'ab'],
  ["a where array_contains(array('3/25/2024', '2024-12-31'), day)", 'ac'],
  ["a where array_position(array('12/31/2024', '4/1/2024'), day) = 2", 'b'],
  ["a where at = '2024-04-01T06:00:00Z'", 'b'],
  ['a where hour(at) = 6', 'b'],
  ["a where price = '1,200.50'", 'a'],
  ["a where price in ('3.50', '0.125')", 'b'],
  ['a where price is not null order by price', 'ba'],
  ["a where price <> 'NA'", 'ab'],
  ["a where price = 'NA'", 'c'],
  ["a where price in ('NA', '3.50')", 'bc'],
  ["a group by k having max(day) = '4/1/2024'", 'b'],
  ["a where to_date(day) = '4/1/2024'", 'b'],
  ["a where date_format(day, 'M') = '4'", 'b'],
  ["j where at >= '2024-03-25T15:00:00Z'", 'b'],
  ['j order by day', 'ba'],
  ["'z.jsonl' where hour(at) = 13", 'b'],
  ["'z.jsonl' where hour(s.at) = 14 and string(s.at) like '%Z'", 'b'],
  ["'z.csv' where cast(at as timestamp) > '2024-03-25 14:00:00' and minute(at) = 30", 'b'],
  ['n order by s.w desc', 'ba'],
  ["a where day = concat('4/1/', 2024)", 'b'],
  ["a where day = cast('4/1/2024' as date)", 'b'],
  ['t where m in (3, 11)', 'ab'],
  ['t where m not in (3)', 'b'],
  ['t where m between 2 and 4', 'a'],
  ["t where m = '03' order by m", 'a'],
  ["u where d = '2024-3-5'", 'a'],
])('from %s', async (rest, keys) => expect(await query(`select k from ${rest}`)).toEqual({ keys, notices: '' }));

test.each([
  ["a where day like '3/%'", /'3\/25\/2024' is '2024-03-25'; --types 'day=string'/],
  ["a where substr(at, 11, 1) = 'T'", /--types 'at=string'/],
  ['a join b on a.day = b.day', /used as date, so text such as '3\/25\/2024' counts as NULL/],
  ['(select year(day) as k from b) x', /'3\/25\/2024' may count as NULL/],
  ["a where day = '25.3.2024'", /'25.3.2024' is not spelt like column day/],
  ["t where m = '3'", /'3' is not its '03'/],
  ["a where trim(cast(day as string)) = '3/25/2024'", /--types 'day=string'/],
  ['(select k, size from a union all select k, size from a) x order by size', /size is ordered as text/],
  [
    "a where day in (select '3/25/2024')",
    /'3\/25\/2024' of column day matches text only if that is spelt '2024-03-25'/,
  ],
  ["a where array_contains(array('3/25/2024'), string(day))", /--types 'day=string'/],
  ['n order by s.n', /s.n is ordered as text, since it holds '"9"'/],
  ['(select max(l[0].n) as k from n) x', /l.n is ordered as text/],
  ['(select k, e.n as v from n lateral view explode(l) t as e) x order by v', /l.n is ordered as text/],
  ["(select max(k) as k from 'late.csv') x", /since it holds 'missing'/],
  ["a order by nullif(trim(size), 'see note')", /size is ordered as text/],
  ['j order by n', /n is ordered as text/],
  ['a order by size', /size is ordered as text, since it holds 'see note'/],
  ['(select max(size) as k from a) x', /size is ordered as text/],
  ["a where odd > '01/01/2024'", /odd is ordered as text.*--date-format/],
])('from %s gets a notice', async (rest, notice) => {
  expect((await query(`select k from ${rest}`)).notices).toMatch(notice);
});

test('dates are not joined with text whose day and month are in doubt', async () => {
  await expect(query('select x.k from a x join a y on x.day = y.odd')).rejects.toThrow(/spelling is not certain/);
});

test('a time with an offset lands in the local zone', () => {
  const { shell } = workspace({ 'a.csv': 'at\n2024-07-01T14:30:00Z\n2024-01-01 14:30:00-0500\n2024-01-01T14:30:00\n' });
  expect(shell(`TZ=Europe/Zurich hivelet --types at=timestamp "select hour(at) as h from 'a.csv'"`)).toEqual(
    printed('h\n16\n20\n14\n'),
  );
});

test('what --format tsv writes is read back', () => {
  const { shell } = workspace({ 'a.csv': 'n,s\n1,"two\nlines"\n2,"a\tb"\n3,"""Tides"" live"\n4,""\n5,\n' });
  const line = `hivelet --format tsv "select * from 'a.csv'" | hivelet "select * from stdin"`;
  expect(shell(line)).toEqual(printed('n,s\n1,"two\nlines"\n2,a\tb\n3,"""Tides"" live"\n4,""\n5,\n'));
});
