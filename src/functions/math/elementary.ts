import { BIGINT, DOUBLE, INT, isFloating } from '../../types';
import { absExact, multiplyExact, wrapLong } from '../../types/exact';
import type { Exact } from '../../types/values';
import type { ScalarBinding, ScalarFunction } from '../definition';
import { numericOperand } from '../operators/numeric-types';
import { type CallSite, scalar, sig } from '../signature';
import { withSignKernel } from './kernels';

/** 21! is beyond BIGINT. */
const LARGEST_FACTORIAL = 20;

function ofDouble(
  name: string,
  doc: string,
  [argument, printed]: [string, string],
  call: (x: number) => number | null,
): ScalarFunction {
  return scalar(name, {
    usage: `${name}(x)`,
    doc,
    examples: [[`${name}(${argument})`, printed]],
    signatures: [sig([DOUBLE], DOUBLE, call)],
  });
}

function hyperbolic(name: 'sinh' | 'cosh' | 'tanh', noun: string, atZero: string): ScalarFunction {
  return {
    ...ofDouble(name, `The hyperbolic ${noun} of x.`, ['0', atZero], Math[name]),
    dialect: 'spark',
    replaceable: false,
  };
}

function constant(name: string, doc: string, value: number): ScalarFunction {
  return scalar(name, {
    usage: `${name}()`,
    doc,
    examples: [[`${name}()`, String(value)]],
    signatures: [sig([], DOUBLE, () => value)],
  });
}

const naturalLog = (x: number): number | null => (x <= 0 ? null : Math.log(x));

/** V8 is a last digit off for powers as plain as 10^-5, which one division gets right. */
function power(base: number, exponent: number): number {
  const inverse = exponent < 0 && Number.isInteger(base) && Number.isInteger(exponent) ? base ** -exponent : Number.NaN;
  return Number.isSafeInteger(inverse) ? 1 / inverse : base ** exponent;
}

function factorial(n: number): Exact | null {
  if (n < 0 || n > LARGEST_FACTORIAL) return null;
  let product: Exact = 1;
  for (let factor = 2; factor <= n; factor++) product = multiplyExact(product, factor);
  return product;
}

function widthBucket(x: number, low: number, high: number, count: number): number | null {
  const position = (count * (x - low)) / (high - low);
  if (count <= 0 || low === high || Number.isNaN(position)) return null;
  return (Math.max(-1, Math.min(count, Math.floor(position))) + 1) | 0;
}

function bindAbs(site: CallSite): ScalarBinding {
  site.arity(1);
  const type = numericOperand(site, 0);
  if (isFloating(type)) return { parameters: [DOUBLE], result: DOUBLE, call: Math.abs };
  if (type.kind === 'decimal') return { parameters: [type], result: type, call: absExact };
  if (type.kind === 'bigint') return { parameters: [type], result: BIGINT, call: (n: Exact) => wrapLong(absExact(n)) };
  return { parameters: [INT], result: INT, call: (n: number) => Math.abs(n) | 0 };
}

function bindSign(site: CallSite): ScalarBinding {
  site.arity(1);
  const type = numericOperand(site, 0);
  const call = (x: Exact): number => (x > 0 ? 1 : 0 - Number(x !== 0));
  return type.kind === 'decimal'
    ? { parameters: [type], result: INT, call }
    : { parameters: [DOUBLE], result: DOUBLE, call };
}

export const elementaryFunctions: readonly ScalarFunction[] = [
  constant('e', 'The base of natural logarithms.', Math.E),
  constant('pi', "The ratio of a circle's circumference to its diameter.", Math.PI),
  ofDouble('sqrt', 'The square root of x. NULL if x is negative.', ['2.25', '1.5'], (x) =>
    x < 0 ? null : Math.sqrt(x),
  ),
  ofDouble('cbrt', 'The cube root of x.', ['27', '3.0'], Math.cbrt),
  ofDouble('exp', 'e to the power x.', ['1', '2.718281828459045'], Math.exp),
  ofDouble('ln', 'The natural logarithm of x. NULL unless x is positive.', ['1', '0.0'], naturalLog),
  ofDouble('log10', 'The logarithm of x to base 10. NULL unless x is positive.', ['1000', '3.0'], (x) =>
    x <= 0 ? null : Math.log10(x),
  ),
  ofDouble('log2', 'The logarithm of x to base 2. NULL unless x is positive.', ['8', '3.0'], (x) =>
    x <= 0 ? null : Math.log(x) / Math.LN2,
  ),
  ofDouble('sin', 'The sine of x radians.', ['1', '0.8414709848078965'], Math.sin),
  ofDouble('cos', 'The cosine of x radians.', ['1', '0.5403023058681398'], Math.cos),
  ofDouble('tan', 'The tangent of x radians.', ['1', '1.5574077246549023'], Math.tan),
  ofDouble(
    'asin',
    'The arc sine of x, in radians. NaN unless x is from -1 to 1.',
    ['1', '1.5707963267948966'],
    Math.asin,
  ),
  ofDouble('acos', 'The arc cosine of x, in radians. NaN unless x is from -1 to 1.', ['1', '0.0'], Math.acos),
  ofDouble('atan', 'The arc tangent of x, in radians.', ['1', '0.7853981633974483'], Math.atan),
  hyperbolic('sinh', 'sine', '0.0'),
  hyperbolic('cosh', 'cosine', '1.0'),
  hyperbolic('tanh', 'tangent', '0.0'),
  ofDouble('degrees', 'x radians in degrees.', ['pi()', '180.0'], (x) => (x * 180) / Math.PI),
  ofDouble('radians', 'x degrees in radians.', ['90', '1.5707963267948966'], (x) => (x / 180) * Math.PI),
  scalar('log', {
    usage: 'log([base,] x)',
    doc: 'The logarithm of x, natural unless a base is given. NULL unless x is positive and the base above 1.',
    examples: [['log(2, 8)', '3.0']],
    signatures: [
      sig([DOUBLE], DOUBLE, naturalLog),
      sig([DOUBLE, DOUBLE], DOUBLE, (base: number, x: number) =>
        base <= 1 || x <= 0 ? null : Math.log(x) / Math.log(base),
      ),
    ],
  }),
  scalar('power', {
    aliases: ['pow'],
    usage: 'power(x, y)',
    doc: 'x to the power y.',
    examples: [['power(10, -5)', '1.0E-5']],
    signatures: [sig([DOUBLE, DOUBLE], DOUBLE, power)],
  }),
  scalar('abs', {
    usage: 'abs(x)',
    doc: 'x without its sign.',
    examples: [['abs(-2.5)', '2.5']],
    bind: (site) => withSignKernel('abs', bindAbs(site)),
  }),
  scalar('sign', {
    usage: 'sign(x)',
    doc: '1, 0 or -1, as x is positive, zero or negative: an INT for a DECIMAL, and otherwise a DOUBLE.',
    examples: [['sign(-40)', '-1.0']],
    bind: bindSign,
  }),
  scalar('factorial', {
    usage: 'factorial(n)',
    doc: 'The product of the integers from 1 to n. NULL unless n is from 0 to 20.',
    examples: [['factorial(20)', '2432902008176640000']],
    signatures: [sig([INT], BIGINT, factorial)],
  }),
  scalar('width_bucket', {
    dialect: 'spark',
    replaceable: false,
    usage: 'width_bucket(x, low, high, count)',
    doc: 'Which of count equal buckets from low up to high holds x, counting from 1. It is 0 before them and count + 1 after.',
    examples: [['width_bucket(25, 0, 100, 10)', '3']],
    signatures: [sig([DOUBLE, DOUBLE, DOUBLE, INT], INT, widthBucket)],
  }),
];
