// What the serdes read from a table's properties.
import { HiveletError } from '../../errors';
import type { LazyTextSpec } from '../spec';

export function flag({ properties }: LazyTextSpec, name: string): boolean {
  return properties.get(name)?.trim().toLowerCase() === 'true';
}

/** The byte between the items of a collection that lies this deep. A row's own fields are at depth 0. */
export function separatorAt({ separators }: LazyTextSpec, depth: number): number {
  if (depth < separators.length) return separators[depth];
  throw new HiveletError('unsupported', `a text table cannot nest collections more than ${separators.length} deep`, {
    hint: 'use STORED AS PARQUET',
  });
}
