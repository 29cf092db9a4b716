import { displayFormatter } from '../casts/text-forms';
import { HiveletError } from '../errors';
import { STRING } from '../types';
import type { Value } from '../types/values';
import type { ScalarBinding, ScalarFunction } from './definition';
import { type CallSite, scalar } from './signature';

function notNull(value: Value, column: string): Value {
  if (value === null) throw new HiveletError('data', `${column} is NOT NULL, but a row has no value for it`);
  return value;
}

/** As in SQL, a condition that is NULL does not break a CHECK. */
function checkHolds(value: Value, holds: boolean | null, constraint: string): Value {
  if (holds === false) throw new HiveletError('data', `a row breaks ${constraint}`);
  return value;
}

function singleMatch(value: Value, matches: number | bigint, table: string): Value {
  if (matches <= 1) return value;
  throw new HiveletError(
    'data',
    `a row of ${table} matches ${matches} rows of the MERGE's source, and may match only one`,
    {
      hint: 'keep one source row for each key, as with row_number()',
    },
  );
}

/** What the planner calls to guard a write, and to send a collection to a script. */
export const internalFunctions: readonly ScalarFunction[] = [
  scalar('not_null', {
    usage: 'not_null(value, column)',
    bind(site: CallSite): ScalarBinding {
      site.arity(2);
      return { parameters: site.types, result: site.types[0], acceptsNulls: true, call: notNull };
    },
  }),
  scalar('check_holds', {
    usage: 'check_holds(value, condition, constraint)',
    bind(site: CallSite): ScalarBinding {
      site.arity(3);
      return { parameters: site.types, result: site.types[0], acceptsNulls: true, call: checkHolds };
    },
  }),
  scalar('single_match', {
    usage: 'single_match(value, matches, table)',
    bind(site: CallSite): ScalarBinding {
      site.arity(3);
      return { parameters: site.types, result: site.types[0], acceptsNulls: true, call: singleMatch };
    },
  }),
  scalar('shell_text', {
    usage: 'shell_text(value)',
    bind(site: CallSite): ScalarBinding {
      site.arity(1);
      return { parameters: site.types, result: STRING, call: displayFormatter(site.types[0]) };
    },
  }),
];
