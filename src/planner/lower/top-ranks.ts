import { conjuncts, type Expr } from '../../expr/expr';
import { rangeOf } from '../../expr/ranges';
import type { TopRanks } from '../../spill/external-sort';
import type { Window, WindowCall } from '../plan';

type Ranking = WindowCall & { readonly name: TopRanks['ranking'] };

/** These functions depend only on earlier rows, so dropping the last rows of a partition changes no other result. */
const isRanking = (call: WindowCall): call is Ranking => ['row_number', 'rank', 'dense_rank'].includes(call.name);

const MAX_RANK = 2 ** 31 - 1;

/** The limit that a condition such as `n <= 3` puts on the rows of each partition, which the sort can apply early. */
export function topRanksOf({ calls }: Window, condition: Expr): TopRanks | undefined {
  if (!calls.every(isRanking)) return undefined;
  for (const { operand, high } of conjuncts(condition).flatMap((term) => rangeOf(term) ?? [])) {
    const call = calls.find(({ column }) => operand.kind === 'column' && operand.id === column.id);
    if (call && high < MAX_RANK) return { count: Math.max(1, high), ranking: call.name };
  }
  return undefined;
}
