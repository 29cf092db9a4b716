// An aggregate can be cut in two. The first half gives each group's unfinished state, and the second merges such states.
import type { Column } from '../../expr/expr';
import { rebind } from '../../expr/rebind';
import type { QueryContext } from '../../settings';
import { structOf } from '../../types';
import type { AggregateCall, ColumnIds } from '../plan';

export function firstHalf(call: AggregateCall, ids: ColumnIds, context: QueryContext): AggregateCall {
  const { stateTypes = [] } = rebind('aggregate', call, context).vectorized ?? {};
  const type = structOf(stateTypes.map((part, index) => ({ name: `part${index}`, type: part })));
  return { ...call, column: ids.create(`_${call.name}`, type), givesState: true };
}

export function secondHalf(call: AggregateCall, state: Column): AggregateCall {
  return { ...call, args: [state], filter: undefined, originalArgs: call.originalArgs ?? call.args };
}
