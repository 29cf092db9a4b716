import { BOOLEAN } from '../../types';
import { comparisonType } from '../../types/coercion';
import { type Comparator, comparatorFor } from '../../types/compare';
import type { Value } from '../../types/values';
import { ConstantVector, Int32Vector } from '../../vectors';
import { withNulls } from '../../vectors/kernels';
import type { ScalarBinding, ScalarFunction } from '../definition';
import { type CallSite, type Manual, repeated, scalar, sig } from '../signature';
import { sharedType } from './operands';

// The planner has expression nodes of its own for comparisons, AND, OR and IN. These entries document them,
// and serve a call by name.

type Truth = boolean | null;

function bindPredicate(site: CallSite, callWith: (compare: Comparator) => ScalarBinding['call']): ScalarBinding {
  const type = sharedType(site, comparisonType);
  const parameters = site.types.map(() => type);
  return { parameters, result: BOOLEAN, acceptsNulls: true, call: callWith(comparatorFor(type)) };
}

function comparison(
  name: string,
  meaning: string,
  holds: (order: number) => boolean,
  aliases?: string[],
): ScalarFunction {
  return scalar(name, {
    aliases,
    usage: `a ${name} b`,
    doc: `Whether a ${meaning} b. NULL if either is NULL.`,
    examples: [[`1 ${name} 2`, String(holds(-1))]],
    bind(site: CallSite): ScalarBinding {
      site.arity(2);
      return bindPredicate(
        site,
        (compare) => (a: Value, b: Value) => (a === null || b === null ? null : holds(compare(a, b))),
      );
    },
  });
}

/** Three-valued logic: one `decisive` term settles the matter, and failing that a NULL leaves it open. */
function combine(decisive: boolean, terms: readonly Truth[]): Truth {
  if (terms.includes(decisive)) return decisive;
  return terms.includes(null) ? null : !decisive;
}

function junction(name: string, decisive: boolean, manual: Manual): ScalarFunction {
  const call = (...terms: Truth[]): Truth => combine(decisive, terms);
  return scalar(name, {
    ...manual,
    signatures: [sig([BOOLEAN, BOOLEAN, repeated(BOOLEAN)], BOOLEAN, call, { acceptsNulls: true })],
  });
}

const negation: ScalarBinding['vectorized'] = ([truths], allocator) => {
  const { values, nulls, length } = truths as Int32Vector;
  const negated = allocator.int32s(length);
  for (let row = 0; row < length; row++) negated[row] = 1 - values[row];
  return withNulls(new Int32Vector(BOOLEAN, negated), nulls);
};

function nullTest(name: string, ofNull: boolean, manual: Manual): ScalarFunction {
  const call = (value: Value): boolean => (value === null) === ofNull;
  const vectorized: ScalarBinding['vectorized'] = ([{ nulls, length }], allocator) => {
    if (!nulls) return new ConstantVector(BOOLEAN, !ofNull, length, allocator);
    const holds = allocator.int32s(length);
    for (let row = 0; row < length; row++) holds[row] = ofNull ? nulls[row] : 1 - nulls[row];
    return new Int32Vector(BOOLEAN, holds);
  };
  return scalar(name, {
    ...manual,
    bind(site: CallSite): ScalarBinding {
      site.arity(1);
      return { parameters: site.types, result: BOOLEAN, acceptsNulls: true, call, vectorized };
    },
  });
}

export const logicalOperators: readonly ScalarFunction[] = [
  comparison('=', 'equals', (order) => order === 0, ['==']),
  comparison('<>', 'differs from', (order) => order !== 0, ['!=']),
  comparison('<', 'is less than', (order) => order < 0),
  comparison('<=', 'is at most', (order) => order <= 0),
  comparison('>', 'is greater than', (order) => order > 0),
  comparison('>=', 'is at least', (order) => order >= 0),
  scalar('<=>', {
    usage: 'a <=> b',
    doc: 'Whether a equals b, where NULL equals NULL and nothing else.',
    examples: [['null <=> null', 'true']],
    bind(site: CallSite): ScalarBinding {
      site.arity(2);
      return bindPredicate(site, (compare) => (a: Value, b: Value) => compare(a, b) === 0);
    },
  }),
  scalar('in', {
    usage: 'a [NOT] IN (b, ...)',
    doc: 'Whether a equals one of the values. NULL if it equals none and it, or one of them, is NULL.',
    examples: [
      ['2 in (1, 2)', 'true'],
      ['3 in (1, null)', 'NULL'],
    ],
    bind(site: CallSite): ScalarBinding {
      site.arity(2, Infinity);
      return bindPredicate(
        site,
        (compare) =>
          (a: Value, ...list: Value[]) =>
            combine(
              true,
              list.map((b) => (a === null || b === null ? null : compare(a, b) === 0)),
            ),
      );
    },
  }),
  scalar('between', {
    usage: 'a [NOT] BETWEEN low AND high',
    doc: 'Whether a is at least low and at most high.',
    examples: [['2 between 1 and 2', 'true']],
    bind(site: CallSite): ScalarBinding {
      site.arity(3);
      return bindPredicate(site, (compare) => {
        const atMost = (a: Value, b: Value): Truth => (a === null || b === null ? null : compare(a, b) <= 0);
        return (a: Value, low: Value, high: Value) => combine(false, [atMost(low, a), atMost(a, high)]);
      });
    },
  }),
  junction('and', false, {
    usage: 'a AND b',
    doc: 'FALSE if either is FALSE, otherwise NULL if either is NULL, otherwise TRUE.',
    examples: [['null and false', 'false']],
  }),
  junction('or', true, {
    usage: 'a OR b',
    doc: 'TRUE if either is TRUE, otherwise NULL if either is NULL, otherwise FALSE.',
    examples: [['null or true', 'true']],
  }),
  scalar('not', {
    aliases: ['!'],
    usage: 'NOT a',
    doc: 'TRUE for FALSE, FALSE for TRUE, and NULL for NULL.',
    examples: [['not true', 'false']],
    signatures: [sig([BOOLEAN], BOOLEAN, (value: boolean) => !value, { vectorized: negation })],
  }),
  nullTest('isnull', true, {
    usage: 'isnull(a)',
    doc: 'Whether a is NULL: a IS NULL.',
    examples: [['isnull(null)', 'true']],
  }),
  nullTest('isnotnull', false, {
    usage: 'isnotnull(a)',
    doc: 'Whether a is not NULL: a IS NOT NULL.',
    examples: [["isnotnull('')", 'true']],
  }),
];
