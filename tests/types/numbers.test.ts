import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { formatDouble, formatFloat, parseDouble, parseInteger } from '../../src/text/numbers';
import { decimal } from '../../src/types';
import { decimalToDouble, doubleToDecimal, formatDecimal, parseDecimal, rescale } from '../../src/types/decimal';
import {
  addExact,
  divideExact,
  doubleToLong,
  multiplyExact,
  remainderExact,
  subtractExact,
} from '../../src/types/exact';
import { exact } from '../../src/types/values';

const seeded = { seed: 7, numRuns: 1000 };
const around = (centre: bigint) => fc.bigInt({ min: centre - 3n, max: centre + 3n });
const integers = fc.oneof(
  around(0n),
  around(2n ** 53n),
  around(-(2n ** 53n)),
  fc.bigInt({ min: -(2n ** 30n), max: 2n ** 30n }),
  fc.bigInt({ min: -(2n ** 53n), max: 2n ** 53n }),
  fc.bigInt({ min: 1n - 10n ** 38n, max: 10n ** 38n - 1n }),
);

describe('exact integers', () => {
  test('agree with BigInt, and always come in their one form', () => {
    fc.assert(
      fc.property(integers, integers, (a, b) => {
        expect(addExact(exact(a), exact(b))).toBe(exact(a + b));
        expect(subtractExact(exact(a), exact(b))).toBe(exact(a - b));
        expect(multiplyExact(exact(a), exact(b))).toBe(exact(a * b));
        if (b === 0n) return;
        expect(divideExact(exact(a), exact(b), 'down')).toBe(exact(a / b));
        expect(remainderExact(exact(a), exact(b))).toBe(exact(a % b));
      }),
      seeded,
    );
  });

  test.each([
    ['half-up', [-3, -2, 0, 2, 3, 3]],
    ['half-even', [-2, -2, 0, 2, 2, 3]],
    ['down', [-2, -1, 0, 1, 2, 2]],
    ['floor', [-3, -2, -1, 1, 2, 2]],
    ['ceiling', [-2, -1, 0, 2, 3, 3]],
  ] as const)('round %s', (rounding, expected) => {
    const tenths = [-25, -15, -4, 15, 25, 26];
    expect(tenths.map((value) => rescale(value, 1, 0, rounding))).toEqual(expected);
    expect(tenths.map((value) => rescale(exact(BigInt(value) * 10n ** 30n), 31, 0, rounding))).toEqual(expected);
  });

  test('a double stops at the ends of BIGINT', () => {
    expect([1e30, -Infinity, Number.NaN, -0.5].map(doubleToLong)).toEqual([2n ** 63n - 1n, -(2n ** 63n), 0, 0]);
  });
});

describe('decimals', () => {
  test('read back what they print', () => {
    fc.assert(
      fc.property(integers, fc.integer({ min: 0, max: 38 }), (value, scale) => {
        const text = formatDecimal(exact(value), scale);
        expect(parseDecimal(text, decimal(38, scale))).toBe(exact(value));
        expect(decimalToDouble(exact(value), scale)).toBe(Number(text));
      }),
      seeded,
    );
  });

  test('come from a double as they do from its text', () => {
    const doubles = fc.oneof(
      fc.double(),
      fc.integer().map((thousandths) => thousandths / 1000),
    );
    fc.assert(
      fc.property(doubles, fc.integer({ min: 0, max: 30 }), (value, scale) => {
        expect(doubleToDecimal(value, decimal(38, scale))).toBe(parseDecimal(String(value), decimal(38, scale)));
      }),
      seeded,
    );
  });

  test.each([
    [' 1.005 ', 101],
    ['-0.004', 0],
    ['.5', 50],
    ['1e2', 10_000],
    ['999.995', null],
    ['1e999999999', null],
    ['.', null],
    ['1e', null],
  ])('%j as decimal(5,2) is %s', (text, expected) => {
    expect(parseDecimal(text, decimal(5, 2))).toBe(expected);
  });
});

describe("Java's spelling", () => {
  test.each([
    [10, '10.0'],
    [-0, '-0.0'],
    [0.001, '0.001'],
    [0.0001, '1.0E-4'],
    [9_999_999, '9999999.0'],
    [1e7, '1.0E7'],
    [2 ** 63, '9.223372036854776E18'],
    [Number('1234567890123456789'), '1.23456789012345677E18'],
    [-Infinity, '-Infinity'],
  ])('of the double %s is %s', (value, text) => {
    expect(formatDouble(value)).toBe(text);
  });

  test.each([
    [0.1, '0.1'],
    [123_456_789, '1.23456792E8'],
    [1e15, '9.9999999E14'],
    [1.4e-45, '1.4E-45'],
  ])('of the float %s is %s', (value, text) => {
    expect(formatFloat(Math.fround(value))).toBe(text);
  });

  test('reads back as the same number', () => {
    fc.assert(
      fc.property(fc.double(), fc.float(), (double, float) => {
        expect(parseDouble(formatDouble(double))).toBe(double);
        expect(Math.fround(Number(formatFloat(float)))).toBe(float);
      }),
      seeded,
    );
  });

  test('an integer may have decimals, but no spaces or exponent', () => {
    const texts = ['+7', '-0', '1.9', '-.5', '000000000000000000000012', ' 1', '1e2', '.', '-', ''];
    expect(texts.map(parseInteger)).toEqual([7, 0, 1, 0, 12, null, null, null, null, null]);
  });
});
