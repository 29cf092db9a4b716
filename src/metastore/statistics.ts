// The metastore has a struct of statistics for each family of types. The planner wants the same few numbers of all.
import type { Properties } from '../catalog';
import type { RemoteColumnStatistics } from '../catalog/remote';
import type { HiveColumnStatistics } from './protocol';

/** Hive writes -1 for a count that it does not know. */
const known = (count?: number): number | undefined => (count !== undefined && count >= 0 ? count : undefined);

/** The figures are of one partition in every `stride`. */
export function statisticsFromHive(
  { statsData: data = {} }: HiveColumnStatistics,
  stride: number,
): RemoteColumnStatistics {
  const { booleanStats, binaryStats, dateStats } = data;
  const numbers = data.longStats ?? data.doubleStats;
  const counts = numbers ?? dateStats ?? data.stringStats ?? data.decimalStats ?? data.timestampStats;
  const truthValues = booleanStats && [booleanStats.numTrues, booleanStats.numFalses].filter((count) => count !== 0);
  const nulls = known((counts ?? booleanStats ?? binaryStats)?.numNulls);
  return {
    distinct: truthValues?.length ?? known(counts?.numDVs),
    nulls: nulls && nulls * stride,
    min: numbers?.lowValue ?? dateStats?.lowValue?.daysSinceEpoch,
    max: numbers?.highValue ?? dateStats?.highValue?.daysSinceEpoch,
  };
}

const SPARK_COLUMN = /^(spark\.sql\.statistics\.colStats\.(.+))\.distinctCount$/;
const MILLISECONDS_PER_DAY = 86_400_000;

/** Spark keeps what its own ANALYZE finds as text, in the table's properties. */
export function statisticsFromSpark(properties: Properties): [column: string, RemoteColumnStatistics][] {
  const numberAt = (key: string): number | undefined => {
    const text = properties.get(key) ?? 'NaN';
    const number = /^\d{4}-\d\d-\d\d$/.test(text) ? Date.parse(text) / MILLISECONDS_PER_DAY : Number(text);
    return Number.isFinite(number) ? number : undefined;
  };
  return [...properties.keys()].flatMap((key) => {
    const [, prefix, column] = SPARK_COLUMN.exec(key) ?? [];
    if (!column) return [];
    const [distinct, nulls, min, max] = ['distinctCount', 'nullCount', 'min', 'max'].map((name) =>
      numberAt(`${prefix}.${name}`),
    );
    return [[column.toLowerCase(), { distinct, nulls, min, max }]];
  });
}
