// The optimiser is a list of rewrites, each of which keeps the result the same. They run once each, in this order.
import { countFromFooters } from './count-from-footers';
import { factorDisjunctions } from './factor-disjunctions';
import { foldPlanConstants } from './fold-constants';
import { groupWindows } from './group-windows';
import { mergeAggregates } from './merge-aggregates';
import { mergeProjects } from './merge-projects';
import { orderJoins } from './order-joins';
import { preAggregate } from './pre-aggregate';
import { pruneColumns } from './prune-columns';
import { prunePartitions } from './prune-partitions';
import { pushFilters } from './push-filters';
import { pushSemiJoins } from './push-semi-joins';
import type { NamedRule } from './rule';
import { splitDistinct } from './split-distinct';

/** A rule has the name of its file, and of its script in `tests/plans`. */
export const rules: readonly NamedRule[] = [
  { name: 'fold-constants', rewrite: foldPlanConstants },
  { name: 'factor-disjunctions', rewrite: factorDisjunctions },
  { name: 'merge-aggregates', rewrite: mergeAggregates },
  { name: 'push-filters', rewrite: pushFilters },
  { name: 'prune-partitions', rewrite: prunePartitions },
  { name: 'count-from-footers', rewrite: countFromFooters },
  { name: 'push-semi-joins', rewrite: pushSemiJoins },
  { name: 'order-joins', rewrite: orderJoins },
  { name: 'pre-aggregate', rewrite: preAggregate },
  { name: 'group-windows', rewrite: groupWindows },
  // The executor has no DISTINCT aggregates of its own.
  { name: 'split-distinct', rewrite: splitDistinct, isRequired: true },
  { name: 'prune-columns', rewrite: pruneColumns },
  { name: 'merge-projects', rewrite: mergeProjects },
];
