import type { BinaryOperator } from '../ast';

/** Hive 2.3's order, loosest first. Its surprise is IS NULL: `a = b IS NULL` tests `b` alone. */
export const Precedence = {
  or: 1,
  and: 2,
  not: 3,
  equality: 4,
  comparison: 5,
  bitOr: 6,
  bitAnd: 7,
  concat: 8,
  sum: 9,
  product: 10,
  bitXor: 11,
  is: 12,
  access: 13,
} as const;

interface BinarySyntax {
  readonly operator: BinaryOperator;
  readonly precedence: number;
}

const level = (precedence: number, ...operators: BinaryOperator[]): [string, BinarySyntax][] =>
  operators.map((operator) => [operator.toUpperCase(), { operator, precedence }]);

/** By the name of the token. */
export const BINARY_OPERATORS: ReadonlyMap<string, BinarySyntax> = new Map([
  ['==', { operator: '=', precedence: Precedence.equality }],
  ['!=', { operator: '<>', precedence: Precedence.equality }],
  ...level(Precedence.equality, '=', '<>', '<=>'),
  ...level(Precedence.comparison, '<', '<=', '>', '>='),
  ...level(Precedence.bitOr, '|'),
  ...level(Precedence.bitAnd, '&'),
  ...level(Precedence.concat, '||'),
  ...level(Precedence.sum, '+', '-'),
  ...level(Precedence.product, '*', '/', '%', 'div'),
  ...level(Precedence.bitXor, '^'),
]);

const OTHER_OPERATORS: ReadonlyMap<string, number> = new Map([
  ['OR', Precedence.or],
  ['AND', Precedence.and],
  ...['NOT', '!', 'IN', 'BETWEEN', 'LIKE', 'RLIKE', 'REGEXP'].map((name) => [name, Precedence.comparison] as const),
  ['IS', Precedence.is],
  ['::', Precedence.access],
  ['.', Precedence.access],
  ['[', Precedence.access],
]);

/** How tightly a token binds to the expression before it, or 0 if it cannot continue one. */
export function precedenceOf(tokenName: string): number {
  return BINARY_OPERATORS.get(tokenName)?.precedence ?? OTHER_OPERATORS.get(tokenName) ?? 0;
}
