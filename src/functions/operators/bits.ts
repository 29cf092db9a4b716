import { BIGINT, INT, SMALLINT, TINYINT } from '../../types';
import { wrapInt, wrapLong } from '../../types/exact';
import { type Exact, exact } from '../../types/values';
import type { ScalarFunction } from '../definition';
import { type Signature, scalar, sig } from '../signature';
import { IntegerOperation, integerKernel } from './vector-arithmetic';

type IntOperation = (a: number, b: number) => number;

const INT_TYPES = [TINYINT, SMALLINT, INT];
const WORD = 2 ** 32;

const highWord = (value: Exact): number =>
  typeof value === 'number' ? Math.floor(value / WORD) : Number(value >> 32n);

function fromWords(high: number, low: number): Exact {
  const value = high * WORD + (low >>> 0);
  return Number.isSafeInteger(value) ? value : (BigInt(high) << 32n) + BigInt(low >>> 0);
}

function bitwise(inKernel: IntegerOperation, operation: IntOperation): Signature[] {
  const onLongs = (a: Exact, b: Exact): Exact =>
    fromWords(operation(highWord(a), highWord(b)), operation(wrapInt(a), wrapInt(b)));
  return [...INT_TYPES, BIGINT].map((result) => {
    const call = result === BIGINT ? onLongs : operation;
    return sig([result, result], result, call, { vectorized: integerKernel(inKernel, { result, call }) });
  });
}

/** As in Java, only the low bits of the distance count. */
function shift(int: IntOperation, long: (value: bigint, distance: bigint) => bigint): Signature[] {
  return [
    sig([INT, INT], INT, int),
    sig([BIGINT, INT], BIGINT, (value: Exact, distance: number) =>
      wrapLong(long(BigInt(value), BigInt(distance & 63))),
    ),
  ];
}

export const bitOperators: readonly ScalarFunction[] = [
  scalar('&', {
    usage: 'a & b',
    doc: 'The bits that are set in both integers.',
    examples: [['6 & 3', '2']],
    signatures: bitwise(IntegerOperation.And, (a, b) => a & b),
  }),
  scalar('|', {
    usage: 'a | b',
    doc: 'The bits that are set in either integer.',
    examples: [['6 | 3', '7']],
    signatures: bitwise(IntegerOperation.Or, (a, b) => a | b),
  }),
  scalar('^', {
    usage: 'a ^ b',
    doc: 'The bits that are set in one integer but not in the other.',
    examples: [['6 ^ 3', '5']],
    signatures: bitwise(IntegerOperation.Xor, (a, b) => a ^ b),
  }),
  scalar('~', {
    usage: '~a',
    doc: 'The integer with every bit flipped.',
    examples: [['~6', '-7']],
    signatures: [
      ...INT_TYPES.map((type) => sig([type], type, (value: number) => ~value)),
      sig([BIGINT], BIGINT, (value: Exact) => exact(~BigInt(value))),
    ],
  }),
  scalar('shiftleft', {
    usage: 'shiftleft(a, n)',
    doc: 'Shifts the bits of a left by n. The result is an INT unless a is a BIGINT.',
    examples: [['shiftleft(1L, 33)', '8589934592']],
    signatures: shift(
      (value, distance) => value << distance,
      (value, distance) => value << distance,
    ),
  }),
  scalar('shiftright', {
    usage: 'shiftright(a, n)',
    doc: 'Shifts the bits of a right by n, keeping its sign.',
    examples: [['shiftright(-8, 1)', '-4']],
    signatures: shift(
      (value, distance) => value >> distance,
      (value, distance) => value >> distance,
    ),
  }),
  scalar('shiftrightunsigned', {
    usage: 'shiftrightunsigned(a, n)',
    doc: 'Shifts the bits of a right by n, filling with zeros.',
    examples: [['shiftrightunsigned(-8, 1)', '2147483644']],
    signatures: shift(
      (value, distance) => (value >>> distance) | 0,
      (value, distance) => BigInt.asUintN(64, value) >> distance,
    ),
  }),
];
