import { expect, test } from 'vitest';
import { parseIsoTimestamp } from '../../src/time/iso';
import { formatTimestamp } from '../../src/time/text';

test.each([
  ['2024-03-25T14:30:00Z', '2024-03-25 14:30:00'],
  ['2024-03-25t14:30z', '2024-03-25 14:30:00'],
  ['2024-03-25T14:30:00', '2024-03-25 14:30:00'],
  ['2024-03-25 14:30:00.123456789+02', '2024-03-25 12:30:00.123456789'],
  ['2024-03-25T01:30:00,5+0200', '2024-03-24 23:30:00.5'],
  ['2024-12-31 23:00:00 -03:30', '2025-01-01 02:30:00'],
  ['20240325T143000Z', '2024-03-25 14:30:00'],
  ['2024-03-25T14:30+01:00[Europe/Paris]', '2024-03-25 13:30:00'],
  ['2024-03-25 14:30:00 UTC', '2024-03-25 14:30:00'],
])('%s is %s in UTC', (text, expected) => {
  expect(formatTimestamp(parseIsoTimestamp(text) ?? 0)).toBe(expected);
});

test.each(['2023-02-30T00:00:00Z', '2024-03-25T24:00:00Z', '2024-03-25T14:30:00+2', '2024-03-25T14:30:00 CST'])(
  '%s is no time',
  (text) => expect(parseIsoTimestamp(text)).toBeNull(),
);
