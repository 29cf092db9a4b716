import fc from 'fast-check';
import { test } from 'vitest';
import { castOperation } from '../../src/expr/evaluate/casts';
import { timestampOf } from '../../src/time';
import { datePrinter } from '../../src/time/pattern';
import { formatDate, formatTimestamp } from '../../src/time/text';
import { BIGINT, DATE, INT, STRING, TIMESTAMP } from '../../src/types';
import { expectFunctionAgrees, expectKernelAgrees } from './support';

process.env.TZ = 'America/St_Johns';

const between = (min, max) => fc.noBias(fc.bigInt(BigInt(min), BigInt(max))).map(Number);
const mostly = (usual, rare) => fc.oneof({ weight: 5, arbitrary: usual }, { weight: 1, arbitrary: rare });
// The clocks of the zones below change within a day of these, and the served years start and end at the last two.
const edges = fc.constantFrom(0, 1710050000, 1730610000, 1325240000, 1712415600, -62104060800, 253370764800);
const seconds = mostly(
  fc.oneof(
    between(-3e9, 4e9),
    fc.tuple(edges, between(-2e5, 2e5)).map(([edge, distance]) => edge + distance),
  ),
  between(-1e11, 4e11),
);
const dates = seconds.map((second) => Math.floor(second / 86400));
const times = fc
  .tuple(seconds, fc.constantFrom(0, 0, 1, 5e8, 7e6, 999_999_999, 120_000))
  .map(([second, nanos]) => timestampOf(second, nanos));
const damaged = (texts) =>
  mostly(
    texts,
    fc
      .tuple(texts, fc.nat(22), fc.nat(2), fc.constantFrom('', '0', '9', '99', ' ', '-', 'T', 'ch', 'é'))
      .map(([text, at, cut, mark]) => text.slice(0, at) + mark + text.slice(at + cut)),
  );
const wholeTimes = between(-3e9, 4e9).map((second) => timestampOf(second, second % 2 ? 0 : 25e7));
const timeTexts = [STRING, damaged(mostly(wholeTimes, times).map(formatTimestamp))];
const dateTexts = [STRING, damaged(dates.map(formatDate))];
const days = [[DATE, dates], [TIMESTAMP, times], timeTexts, dateTexts];

test.each(['year', 'quarter', 'month', 'day', 'dayofweek', 'to_date', 'weekofyear', 'last_day'])('%s', (name) => {
  for (const day of days) expectFunctionAgrees(name, [day], 400);
});

test.each(['hour', 'minute', 'second', 'unix_timestamp'])('%s', (name) => {
  for (const time of [[TIMESTAMP, times], timeTexts]) expectFunctionAgrees(name, [time]);
});

test('date_add, date_sub and datediff', () => {
  const counts = [INT, mostly(fc.integer({ min: -999, max: 999 }), fc.integer())];
  for (const day of days) {
    expectFunctionAgrees('date_add', [day, counts], 300);
    expectFunctionAgrees('date_sub', [day, counts], 300);
    expectFunctionAgrees('datediff', [day, days[0]], 300);
  }
});

const PATTERNS = [
  'yyyyMMddHHmmss',
  'd/M/yyyy H:m:s.S',
  "yyyy-MM-dd'T'HH:mm:ss.SSS'Z'",
  'ddMMMyyyy',
  'yyyy年MM月',
  'HH',
];

test.each([...PATTERNS, 'yy y yyyyy ddd', ''])('printing by %j', (pattern) => {
  expectFunctionAgrees('from_unixtime', [
    [BIGINT, seconds],
    [STRING, pattern],
  ]);
  expectFunctionAgrees('date_format', [
    [TIMESTAMP, times],
    [STRING, pattern],
  ]);
  expectFunctionAgrees('date_format', [timeTexts, [STRING, pattern]], 300);
});

test.each(PATTERNS)('reading by %j', (pattern) => {
  const print = datePrinter(pattern);
  const texts = damaged(
    fc
      .oneof(
        times,
        between(0, 4e9).map((second) => timestampOf(second)),
      )
      .map((time) => print(time)),
  );
  expectFunctionAgrees(
    'unix_timestamp',
    [
      [STRING, texts],
      [STRING, pattern],
    ],
    2000,
  );
});

test.each(['Pacific/Apia', 'Australia/Lord_Howe', 'GMT+8', 'nowhere'])('shifts to and from %s', (zone) => {
  for (const name of ['from_utc_timestamp', 'to_utc_timestamp'])
    expectFunctionAgrees(
      name,
      [
        [TIMESTAMP, times],
        [STRING, zone],
      ],
      300,
    );
});

test('casts', () => {
  for (const [[from, values], types] of [
    [days[0], [TIMESTAMP, STRING]],
    [days[1], [DATE, STRING, BIGINT]],
  ]) {
    const rows = fc.sample(fc.tuple(fc.option(values)), { seed: 1, numRuns: 1000 });
    for (const type of types) expectKernelAgrees(castOperation({ type, args: [{ type: from }] }), [from], rows);
  }
});

test.each([
  ['add_months', INT, -13],
  ['trunc', STRING, 'Q'],
  ['next_day', STRING, 'mo'],
])('%s is computed once for each day', (name, type, constant) => {
  for (const day of days) expectFunctionAgrees(name, [day, [type, constant]], 400);
});
