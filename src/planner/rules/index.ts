import { factorDisjunctions } from './factor-disjunctions';
import { foldConstants } from './fold-constants';
import { mergeProjects } from './merge-projects';
import { orderJoins } from './order-joins';
import { pruneColumns } from './prune-columns';
import { prunePartitions } from './prune-partitions';
import { pushFilters } from './push-filters';
import type { Rule } from './rule';
import { splitDistinct } from './split-distinct';

export const rules: readonly Rule[] = [
  foldConstants,
  factorDisjunctions,
  pushFilters,
  prunePartitions,
  orderJoins,
  splitDistinct,
  pruneColumns,
  mergeProjects,
];

/** What is left with the optimiser off: the executor has no DISTINCT aggregates of its own. */
export const requiredRules: readonly Rule[] = [splitDistinct];
