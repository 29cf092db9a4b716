import { setting } from '../../settings';
import { BIGINT, type DataType, type DecimalType, DOUBLE, isFloating, isInteger, MAX_PRECISION } from '../../types';
import { fitDecimal, powerOfTen, withinPrecision } from '../../types/decimal';
import {
  addExact,
  bitsOf,
  divideExact,
  multiplyExact,
  negateExact,
  remainderExact,
  subtractExact,
  wrapLong,
  wrapperFor,
} from '../../types/exact';
import type { Exact } from '../../types/values';
import { ArithmeticOperator } from '../../vectors/decimal-steps';
import type { ScalarBinding, ScalarFunction } from '../definition';
import { withSignKernel } from '../math/kernels';
import { type CallSite, scalar, sig } from '../signature';
import {
  type DecimalRule,
  decimalOperand,
  numericOperand,
  positiveRemainderType,
  productType,
  quotientType,
  remainderType,
  sumType,
  widerOperand,
} from './numeric-types';
import { bindTimes, isInterval, isTemporal, timeDifferences, timeSums } from './time-arithmetic';
import { IntegerOperation, integerKernel, withKernel } from './vector-arithmetic';

type Operation<T> = (a: T, b: T) => T | null;
type DecimalCode = (a: DecimalType, b: DecimalType, result: DecimalType) => Operation<Exact>;

/** An operator's code for each kind of number. FLOAT, SMALLINT and TINYINT narrow the result of the next wider one. */
interface Arithmetic {
  readonly int: Operation<number>;
  readonly bigint: Operation<Exact>;
  readonly double: Operation<number>;
  readonly decimal: DecimalCode;
  readonly decimalType: DecimalRule;
  readonly kernel?: ArithmeticOperator;
}

function bindArithmetic(site: CallSite, code: Arithmetic): ScalarBinding {
  const type = widerOperand(site);
  const binding =
    type.kind === 'decimal'
      ? bindDecimals(site, code.decimalType, code.decimal)
      : { parameters: [type, type], result: type, call: operationFor(type, code) };
  return code.kernel === undefined ? binding : withKernel(code.kernel, binding);
}

function bindDecimals(site: CallSite, rule: DecimalRule, code: DecimalCode): ScalarBinding {
  const [a, b] = site.args.map(decimalOperand);
  const result = rule(a, b);
  return { parameters: [a, b], result, call: code(a, b, result) };
}

function operationFor(type: DataType, code: Arithmetic): ScalarBinding['call'] {
  const { kind } = type;
  if (kind === 'int' || kind === 'bigint' || kind === 'double') return code[kind];
  const spare = 32 - bitsOf(type);
  const wide = kind === 'float' ? code.double : code.int;
  const narrow = kind === 'float' ? Math.fround : (value: number): number => (value << spare) >> spare;
  return (a: number, b: number) => {
    const value = wide(a, b);
    return value === null ? null : narrow(value);
  };
}

/** Fits what an operation gives at `scale` into the result type. Only a type that was cut to 38 digits needs it. */
function fitted(operation: Operation<Exact>, scale: number, result: DecimalType): Operation<Exact> {
  if (result.precision < MAX_PRECISION) return operation;
  return (a, b) => {
    const value = operation(a, b);
    return value === null ? null : fitDecimal(value, scale, result);
  };
}

/** For an operation that needs its operands at one scale, and gives its result at that scale. */
function aligned(operation: Operation<Exact>): DecimalCode {
  return (left, right, result) => {
    const scale = Math.max(left.scale, right.scale);
    const factor = powerOfTen(Math.abs(left.scale - right.scale));
    if (left.scale < scale) return fitted((a, b) => operation(multiplyExact(a, factor), b), scale, result);
    if (right.scale < scale) return fitted((a, b) => operation(a, multiplyExact(b, factor)), scale, result);
    return fitted(operation, scale, result);
  };
}

const addition: Arithmetic = {
  int: (a, b) => (a + b) | 0,
  bigint: (a, b) => wrapLong(addExact(a, b)),
  double: (a, b) => a + b,
  decimal: aligned(addExact),
  decimalType: sumType,
  kernel: ArithmeticOperator.Add,
};

const subtraction: Arithmetic = {
  int: (a, b) => (a - b) | 0,
  bigint: (a, b) => wrapLong(subtractExact(a, b)),
  double: (a, b) => a - b,
  decimal: aligned(subtractExact),
  decimalType: sumType,
  kernel: ArithmeticOperator.Subtract,
};

const multiplication: Arithmetic = {
  int: Math.imul,
  bigint: (a, b) => wrapLong(multiplyExact(a, b)),
  double: (a, b) => a * b,
  decimal: (left, right, result) => fitted(multiplyExact, left.scale + right.scale, result),
  decimalType: productType,
  kernel: ArithmeticOperator.Multiply,
};

const remainder: Arithmetic = {
  int: (a, b) => (b === 0 ? null : (a % b) | 0),
  bigint: (a, b) => (b === 0 ? null : remainderExact(a, b)),
  double: (a, b) => (b === 0 ? null : a % b),
  decimal: aligned((a, b) => (b === 0 ? null : remainderExact(a, b))),
  decimalType: remainderType,
  kernel: ArithmeticOperator.Remainder,
};

const positiveRemainder: Arithmetic = {
  int: (a, b) => (b === 0 ? null : ((((a % b) + b) | 0) % b) | 0),
  bigint: (a, b) => (b === 0 ? null : remainderExact(wrapLong(addExact(remainderExact(a, b), b)), b)),
  double: (a, b) => (b === 0 ? null : ((a % b) + b) % b),
  decimal: aligned((a, b) => (b === 0 ? null : remainderExact(addExact(remainderExact(a, b), b), b))),
  decimalType: positiveRemainderType,
};

const wholeQuotient: Operation<Exact> = (a, b) => (b === 0 ? null : wrapLong(divideExact(a, b, 'down')));

function decimalDivision(left: DecimalType, right: DecimalType, result: DecimalType): Operation<Exact> {
  const shift = result.scale + right.scale - left.scale;
  const up = powerOfTen(Math.max(shift, 0));
  const down = powerOfTen(Math.max(-shift, 0));
  return (a, b) =>
    b === 0
      ? null
      : withinPrecision(divideExact(multiplyExact(a, up), multiplyExact(b, down), 'half-up'), result.precision);
}

function bindDivision(site: CallSite): ScalarBinding {
  const type = widerOperand(site);
  const dividesExactly = isInteger(type) && setting(site.context, 'hive.compat') === 'latest';
  const binding =
    type.kind === 'decimal' || dividesExactly
      ? bindDecimals(site, quotientType, decimalDivision)
      : { parameters: [DOUBLE, DOUBLE], result: DOUBLE, call: (a: number, b: number) => (b === 0 ? null : a / b) };
  return withKernel(ArithmeticOperator.Divide, binding);
}

function bindSign(site: CallSite, callFor: (type: DataType) => ScalarBinding['call']): ScalarBinding {
  site.arity(1);
  const type = isInterval(site.types[0]) ? site.types[0] : numericOperand(site, 0);
  return { parameters: [type], result: type, call: callFor(type) };
}

function negation(type: DataType): ScalarBinding['call'] {
  if (isFloating(type)) return (value: number) => -value;
  if (!isInteger(type)) return negateExact;
  const wrap = wrapperFor(type);
  return (value: Exact) => wrap(negateExact(value));
}

export const arithmeticOperators: readonly ScalarFunction[] = [
  scalar('+', {
    usage: 'a + b',
    doc: 'Adds two numbers, two intervals, or an interval to a date or timestamp. Integers wrap around on overflow.',
    examples: [
      ['1 + 2.50', '3.5'],
      ['2147483647 + 1', '-2147483648'],
      ["date '2020-01-31' + interval '1' month", '2020-02-29'],
    ],
    bind: (site) => (site.types.some(isTemporal) ? bindTimes(site, timeSums) : bindArithmetic(site, addition)),
  }),
  scalar('-', {
    usage: 'a - b',
    doc: 'Subtracts numbers or intervals, an interval from a date or timestamp, or one date or timestamp from another.',
    examples: [
      ["'10' - 3", '7.0'],
      ["date '2020-03-01' - date '2020-01-01'", '60 00:00:00.000000000'],
    ],
    bind: (site) =>
      site.types.some(isTemporal) ? bindTimes(site, timeDifferences) : bindArithmetic(site, subtraction),
  }),
  scalar('*', {
    usage: 'a * b',
    doc: 'Multiplies two numbers. Integers wrap around on overflow, and a DECIMAL that overflows is NULL.',
    examples: [
      ['1.1 * 3', '3.3'],
      ['9223372036854775807 * 3', '9223372036854775805'],
    ],
    bind: (site) => bindArithmetic(site, multiplication),
  }),
  scalar('/', {
    usage: 'a / b',
    doc: 'Divides a by b, giving a DECIMAL if one is a DECIMAL and the other exact, and otherwise a DOUBLE. NULL if b is 0.',
    examples: [
      ['10 / 4', '2.5'],
      ['2.0 / 3', '0.666667'],
      ['7 / 0', 'NULL'],
    ],
    bind: bindDivision,
  }),
  scalar('%', {
    aliases: ['mod'],
    usage: 'a % b',
    doc: 'The remainder of a divided by b, with the sign of a. NULL if b is 0.',
    examples: [['-7 % 2', '-1']],
    bind: (site) => bindArithmetic(site, remainder),
  }),
  scalar('pmod', {
    usage: 'pmod(a, b)',
    doc: 'The remainder of a divided by b, with the sign of b. NULL if b is 0.',
    examples: [['pmod(-7, 3)', '2']],
    bind(site) {
      const binding = bindArithmetic(site, positiveRemainder);
      return { ...binding, vectorized: integerKernel(IntegerOperation.PositiveRemainder, binding) };
    },
  }),
  scalar('div', {
    usage: 'a DIV b',
    doc: 'Divides two integers and drops the remainder. NULL if b is 0.',
    examples: [['-7 div 2', '-3']],
    signatures: [
      sig([BIGINT, BIGINT], BIGINT, wholeQuotient, {
        vectorized: integerKernel(IntegerOperation.Quotient, { result: BIGINT, call: wholeQuotient }),
      }),
    ],
  }),
  scalar('negative', {
    usage: 'negative(a)',
    doc: 'The number or interval with its sign changed: -a.',
    examples: [['negative(3)', '-3']],
    bind: (site) => withSignKernel('negate', bindSign(site, negation)),
  }),
  scalar('positive', {
    usage: 'positive(a)',
    doc: 'The number or interval as it is: +a.',
    examples: [['positive(-3)', '-3']],
    bind: (site) => bindSign(site, () => (value: Exact) => value),
  }),
];
