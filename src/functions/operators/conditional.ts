import { castFunction } from '../../casts';
import { HiveletError } from '../../errors';
import { BOOLEAN, type DataType, VOID } from '../../types';
import { commonType, comparisonType } from '../../types/coercion';
import { comparatorFor } from '../../types/compare';
import type { Value } from '../../types/values';
import type { ScalarBinding, ScalarFunction } from '../definition';
import { type CallSite, scalar, sig } from '../signature';
import { sharedType } from './operands';
import { extremeKernel } from './vector-arithmetic';

const isBoolean = ({ kind }: DataType): boolean => kind === 'boolean';

/** The arguments are conditions and results in turn, and perhaps a last result for when no condition holds. */
function bindBranches(site: CallSite): ScalarBinding {
  site.arity(2, Infinity);
  const isCondition = (index: number): boolean => index % 2 === 0 && index < site.types.length - 1;
  const result = sharedType(
    site,
    commonType,
    site.types.filter((_, index) => !isCondition(index)),
  );
  const parameters = site.types.map((_, index) => {
    if (!isCondition(index)) return result;
    site.expect(index, isBoolean, 'a boolean');
    return BOOLEAN;
  });
  const call = (...args: Value[]): Value => {
    let at = 0;
    while (isCondition(at) && args[at] !== true) at += 2;
    return args[isCondition(at) ? at + 1 : at] ?? null;
  };
  return { parameters, result, acceptsNulls: true, call };
}

function bindFirstPresent(site: CallSite, least: number, most: number): ScalarBinding {
  site.arity(least, most);
  const result = sharedType(site, commonType);
  const call = (...values: Value[]): Value => values.find((value) => value !== null) ?? null;
  return { parameters: site.types.map(() => result), result, acceptsNulls: true, call };
}

/** The result keeps the first argument's type, so that one is converted only to be compared. */
function bindNullIf(site: CallSite): ScalarBinding {
  site.arity(2);
  const [result] = site.types.map((_, index) => site.primitive(index));
  const compared = sharedType(site, comparisonType);
  const convert = castFunction(result, compared) ?? site.refuseArgument(0, 'a comparable value');
  const compare = comparatorFor(compared);
  const call = (a: Value, b: Value): Value =>
    a === null || (b !== null && compare(convert(a as never), b) === 0) ? null : a;
  return { parameters: [result, compared], result, acceptsNulls: true, call };
}

function bindExtreme(site: CallSite, direction: 1 | -1): ScalarBinding {
  site.arity(2, Infinity);
  const result = sharedType(
    site,
    comparisonType,
    site.types.map((_, index) => site.primitive(index)),
  );
  const compare = comparatorFor(result);
  const better = (a: Value, b: Value): Value => (compare(b, a) * direction > 0 ? b : a);
  const call = site.types.length === 2 ? better : (...values: Value[]): Value => values.reduce(better);
  return { parameters: site.types.map(() => result), result, call, vectorized: extremeKernel(result, direction) };
}

function assertTrue(condition: boolean | null): null {
  if (!condition) throw new HiveletError('data', `assert_true failed: its condition is ${condition ?? 'NULL'}`);
  return null;
}

export const conditionalFunctions: readonly ScalarFunction[] = [
  scalar('if', {
    usage: 'if(condition, a, b)',
    doc: 'a if the condition is TRUE, and b if it is FALSE or NULL.',
    examples: [["if(1 < 2, 'yes', 'no')", 'yes']],
    bind(site: CallSite): ScalarBinding {
      site.arity(3);
      return bindBranches(site);
    },
  }),
  scalar('when', {
    usage: 'CASE WHEN condition THEN result [WHEN ...] [ELSE result] END',
    doc: 'The result of the first condition that is TRUE, otherwise the ELSE result, otherwise NULL.',
    examples: [["case when 1 > 2 then 'a' when 2 > 1 then 'b' end", 'b']],
    bind: bindBranches,
  }),
  scalar('case', {
    usage: 'CASE a WHEN value THEN result [WHEN ...] [ELSE result] END',
    doc: 'The result of the first value that equals a, otherwise the ELSE result, otherwise NULL.',
    examples: [["case 2 when 1 then 'one' else 'many' end", 'many']],
    bind: (site) => site.refuse('is an expression of its own, and cannot be called by name'),
  }),
  scalar('coalesce', {
    usage: 'coalesce(a, ...)',
    doc: 'The first argument that is not NULL.',
    examples: [['coalesce(null, 2, 3)', '2']],
    bind: (site) => bindFirstPresent(site, 1, Infinity),
  }),
  scalar('nvl', {
    usage: 'nvl(a, fallback)',
    doc: 'a, or the fallback if a is NULL.',
    examples: [["nvl(null, 'none')", 'none']],
    bind: (site) => bindFirstPresent(site, 2, 2),
  }),
  scalar('nullif', {
    usage: 'nullif(a, b)',
    doc: 'NULL if a equals b, and otherwise a.',
    examples: [
      ['nullif(1, 1.0)', 'NULL'],
      ['nullif(1, 2.5)', '1'],
    ],
    bind: bindNullIf,
  }),
  scalar('greatest', {
    usage: 'greatest(a, b, ...)',
    doc: 'The largest argument. NULL if any is NULL.',
    examples: [["greatest(10, '9')", '10.0']],
    bind: (site) => bindExtreme(site, 1),
  }),
  scalar('least', {
    usage: 'least(a, b, ...)',
    doc: 'The smallest argument. NULL if any is NULL.',
    examples: [["least('a', 'B')", 'B']],
    bind: (site) => bindExtreme(site, -1),
  }),
  scalar('assert_true', {
    usage: 'assert_true(condition)',
    doc: 'NULL if the condition is TRUE. Otherwise the statement fails.',
    examples: [['assert_true(1 < 2)', 'NULL']],
    volatile: true,
    signatures: [sig([BOOLEAN], VOID, assertTrue, { acceptsNulls: true })],
  }),
  scalar('grouping', {
    usage: 'grouping(column, ...)',
    doc: 'Under GROUPING SETS, ROLLUP or CUBE, one bit for each column: 1 in the rows that total over it, and 0 in the others.',
    examples: [['select max(grouping(a)) over () from (select 7 as a) t group by a with rollup limit 1', '1']],
    bind: (site) => site.refuse('needs a GROUP BY with GROUPING SETS, ROLLUP or CUBE'),
  }),
];
