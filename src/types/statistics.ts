// Statistics describe rows without reading them all. They may come from a footer, a sample, ANALYZE or a metastore, and
// any of those may be out of date. So they only ever guide estimates, and no answer depends on them.
import type { DataType, Field } from '.';
import { toNanoseconds, type Value } from './values';

export interface ColumnStatistics {
  /** How many different values there are, besides NULL. */
  readonly distinct?: number;
  readonly nulls?: number;
  /** Bounds as `magnitudeOf` gives them, so only numbers, dates and times have any. */
  readonly min?: number;
  readonly max?: number;
}

/** What is known of some of a table's files, from which the rest are extrapolated. */
export interface Measurement {
  readonly rows: number;
  /** The size of those files. */
  readonly bytes: number;
  /** `index` is the field's place in its table. The work is done when this is called, since few columns are asked for. */
  column?(field: Field, index: number): ColumnStatistics | undefined;
}

const MICROSECONDS_PER_DAY = 86_400e6;

/** A value's place on a line that all comparable types share: a number is itself, and a time is in days since 1970. */
export function magnitudeOf(value: Value | undefined, type: DataType): number | undefined {
  if (typeof value !== 'number' && typeof value !== 'bigint') return undefined;
  if (type.kind.startsWith('timestamp')) return Number(toNanoseconds(value) / 1000n) / MICROSECONDS_PER_DAY;
  const magnitude = Number(value) / (type.kind === 'decimal' ? 10 ** type.scale : 1);
  return Number.isFinite(magnitude) ? magnitude : undefined;
}

/** A column with fewer values than this share of some rows is taken to have shown all its values in them. */
const SATURATED_SHARE = 0.02;

/** About how many different values `rows` rows have, if `seenRows` of them have `distinct`. */
export function extrapolatedDistinct(distinct: number, seenRows: number, rows: number): number {
  return distinct < seenRows * SATURATED_SHARE ? Math.min(distinct, rows) : (distinct * rows) / Math.max(1, seenRows);
}
