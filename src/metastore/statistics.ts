// The metastore has a struct of statistics for each family of types. The planner wants the same few numbers of all.
import type { RemoteColumnStatistics } from '../catalog/remote';
import type { HiveColumnStatistics } from './protocol';

/** Hive writes -1 for a count that it does not know. */
const known = (count?: number): number | undefined => (count !== undefined && count >= 0 ? count : undefined);

export function statisticsFromHive({ statsData: data = {} }: HiveColumnStatistics): RemoteColumnStatistics {
  const { booleanStats, binaryStats, dateStats } = data;
  const numbers = data.longStats ?? data.doubleStats;
  const counts = numbers ?? dateStats ?? data.stringStats ?? data.decimalStats ?? data.timestampStats;
  const truthValues = booleanStats && [booleanStats.numTrues, booleanStats.numFalses].filter((count) => count !== 0);
  return {
    distinct: truthValues?.length ?? known(counts?.numDVs),
    nulls: known((counts ?? booleanStats ?? binaryStats)?.numNulls),
    min: numbers?.lowValue ?? dateStats?.lowValue?.daysSinceEpoch,
    max: numbers?.highValue ?? dateStats?.highValue?.daysSinceEpoch,
  };
}
