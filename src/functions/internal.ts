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

/** What the planner calls to write to a NOT NULL column, and to send a collection to a script. */
export const internalFunctions: readonly ScalarFunction[] = [
  scalar('not_null', {
    usage: 'not_null(value, column)',
    bind(site: CallSite): ScalarBinding {
      site.arity(2);
      return { parameters: site.types, result: site.types[0], acceptsNulls: true, call: notNull };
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
