// One table of every type, for the tests that pass files both ways between hivelet and other engines.
// The rows start as a Hive text file, which all the engines read. An engine has read a file rightly if it prints the same
// from that as from the text, so it does not matter that each has its own way of printing.
import { mkdirSync, writeFileSync } from 'node:fs';
import { expect } from 'vitest';

export const COLUMNS = `id int, flag boolean, tiny tinyint, small smallint, whole int, big bigint, single float,
  twice double, money decimal(9,2), wide decimal(18,6), huge decimal(38,10), words string, short varchar(5), padded char(4),
  bytes binary, born date, seen timestamp, list array<int>, pairs map<string,decimal(5,1)>, record struct<a:string,t:timestamp>,
  deep array<struct<k:bigint,m:map<int,array<string>>>>`;

/** The rows that not every engine can keep, or not in every format, by their ids. */
export const ROWS = { nanoseconds: 6, beforeGregorianCalendar: 7, emptyCollections: 8 };

const N = '\\N';
/** Joins the parts of a value that is nested `depth` deep, with LazySimpleSerDe's separator for that depth. */
const at = (depth, ...parts) => parts.join(String.fromCharCode(depth));
const deep = at(2, at(3, 7, at(4, at(5, 1, at(6, 'x', N, 'y')), at(5, 2, N))), N, at(3, N, N));
const NAMES = [...COLUMNS.matchAll(/(\w+) \w/g)].map(([, name]) => name);

// biome-ignore format: A row reads best as a few lines.
const SPECIAL_ROWS = [
  {},
  { flag: false, tiny: -128, small: -32768, whole: -2147483648, big: '-9223372036854775808', single: '-3.4028235E38',
    twice: '-1.7976931348623157E308', money: '-9999999.99', wide: '-999999999999.999999', huge: `-${'9'.repeat(28)}.${'9'.repeat(10)}`,
    words: '', short: 'a', padded: 'a', bytes: 'AP8B', born: '1900-03-01', seen: '1921-12-31 23:59:58.5',
    list: at(2, N, 1, N), pairs: at(3, 'k', N), record: at(2, N, '1969-12-31 23:59:58.000001'), deep },
  { flag: true, tiny: 127, small: 32767, whole: 2147483647, big: '9223372036854775807', single: '1.4E-45', twice: '4.9E-324',
    money: '9999999.99', wide: '999999999999.999999', huge: `${'9'.repeat(28)}.${'9'.repeat(10)}`, words: 'café 手机 🐝', short: 'abcde',
    padded: 'äöüß', bytes: 'aGk=', born: '9999-12-31', seen: '9999-12-30 23:59:59.999999', list: at(2, 1, 2, 3),
    pairs: at(3, 'é', '-0.5'), record: at(2, 'x', N) },
  // New York's clocks went forward at 02:00 on the first of these days, and back at 02:00 on the second.
  { single: 'NaN', twice: 'Infinity', born: '1969-12-31', seen: '2024-03-10 01:59:59', record: at(2, 'y', '2024-03-10 03:00:00') },
  { single: '-Infinity', twice: '-0.0', born: '1970-01-01', seen: '2024-11-03 01:30:00', record: at(2, 'z', '2024-11-03 02:00:00') },
  { seen: '2001-02-03 04:05:06.123456789', record: at(2, '', '1950-01-01 00:00:00.000000001') },
  { born: '0001-01-01', seen: '1500-03-01 12:00:00' },
  { list: '', pairs: '' },
];

/** Enough rows, and repeats among them, that writers use their dictionaries and runs. */
const ORDINARY_ROWS = Array.from({ length: 300 }, (_, i) => ({
  flag: i % 3 === 0,
  tiny: i % 100,
  small: i % 7 === 0 ? N : i * i - 30_000 * (i % 2) - 60_000 * +(i > 170),
  whole: Math.floor(i / 50),
  big: (BigInt(i) * 0x9e3779b97f4a7c1n) % 2n ** 63n,
  single: i / 8,
  twice: i / 7,
  money: `${i % 5}.25`,
  wide: -i / 64,
  huge: `${10n ** 20n * BigInt(i)}.5`,
  words: `word ${i % 11}`,
  short: i,
  born: `20${10 + (i % 20)}-06-15`,
  seen: `1969-0${1 + (i % 9)}-01 12:00:${10 + (i % 50)}`,
  list: at(2, ...Array(1 + (i % 4)).fill(i)),
  pairs: at(3, `k${i % 2}`, i),
  record: at(2, `r${i % 3}`, '2020-02-29 00:00:00'),
  deep: i % 2 === 0 ? deep : N,
}));

/** Declares a table of every type over a folder. `storage` is such as `stored as orc`, or Spark's `using orc`. */
export function tableAt(name, storage, folder) {
  return `create external table ${name} (${COLUMNS}) ${storage} location '${folder}';\n`;
}

/** Writes the text file, and gives the statement that declares it as the table `source`. */
export function sourceTable(here) {
  const lines = [...SPECIAL_ROWS, ...ORDINARY_ROWS].map((row, index) =>
    at(1, index + 1, ...NAMES.slice(1).map((name) => row[name] ?? N)),
  );
  mkdirSync(here.path('source'), { recursive: true });
  writeFileSync(here.path('source/rows'), `${lines.join('\n')}\n`);
  return tableAt('source', 'stored as textfile', here.path('source'));
}

/** A query of a table's rows, less those with some ids. */
export const rowsOf = (table, without = []) => `select * from ${table} where id not in (${[0, ...without]})`;

/** Prints a table's rows for `expectSameRows`, each after the table's name. */
export const print = (table, without = []) => `${rowsOf(table, without).replace('*', `'${table}' as origin, *`)};\n`;

/** Checks that a script printed the same rows of `table` as of `source`, less those with some ids. */
export function expectSameRows(printed, table, without = []) {
  const lines = printed.split('\n').map((line) => line.split('\t'));
  const rowsFrom = (origin) =>
    lines
      .filter(([name, id]) => name === origin && !without.includes(Number(id)))
      .map((cells) => cells.slice(1).join(' | '))
      .sort();
  expect(rowsFrom(table)).toHaveLength(SPECIAL_ROWS.length + ORDINARY_ROWS.length - without.length);
  expect(rowsFrom(table)).toEqual(rowsFrom('source'));
}
