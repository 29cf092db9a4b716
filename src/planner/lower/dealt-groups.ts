// Grouping sets copy each row several times. If the copies make about as many groups, as they do for a CUBE with a
// `count(distinct id)`, a first half of the aggregate merges nothing, and every copy would be stored and dealt out.
// But where one key is the same in all copies of a row, the rows can be dealt out by that key before they are copied.
// Each share is then copied and grouped at once, and no copy is ever stored.
import type { Expr } from '../../expr/expr';
import { isVolatile, takesAnyOrder } from '../../expr/rebind';
import { readsOnly, substitute } from '../../expr/walk';
import type { QueryContext } from '../../settings';
import { type Estimator, keysOf } from '../estimate';
import type { Aggregate, Expand } from '../plan';
import { copiedColumns } from '../tree';

/** With fewer values of the key, the groups stay few enough for the usual two halves. */
const MIN_KEY_VALUES = 50_000;

/** The expressions on `expand`'s input by which to deal its rows out, or none if that would not pay. */
export function dealingKeys(
  { keys, aggregates }: Aggregate,
  expand: Expand,
  estimator: Estimator,
  context: QueryContext,
): Expr[] {
  const copies = copiedColumns(expand);
  const copied = new Set(copies.keys());
  const shared = keys
    .filter(({ expr }) => readsOnly(expr, copied))
    .map(({ expr }) => substitute(expr, copies))
    .filter((key) => !isVolatile(key));
  if (shared.length === 0 || keysOf(shared, estimator.of(expand.input)).distinct < MIN_KEY_VALUES) return [];
  // Dealing loses the order of the rows.
  return aggregates.every((call) => takesAnyOrder(call, context)) ? shared : [];
}
