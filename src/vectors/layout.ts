import type { DataType } from '../types';

/** How a type's values lie in a vector. */
export type VectorLayout = 'int32' | 'int64' | 'int128' | 'float64' | 'text' | 'list' | 'map' | 'struct';

/** Every integer of this many digits fits 64 bits. */
const INT64_DIGITS = 18;

const layouts: Record<Exclude<DataType['kind'], 'decimal'>, VectorLayout> = {
  void: 'int32',
  boolean: 'int32',
  tinyint: 'int32',
  smallint: 'int32',
  int: 'int32',
  date: 'int32',
  interval_year_month: 'int32',
  bigint: 'int64',
  timestamp: 'int128',
  timestamplocaltz: 'int128',
  interval_day_time: 'int128',
  float: 'float64',
  double: 'float64',
  string: 'text',
  varchar: 'text',
  char: 'text',
  binary: 'text',
  array: 'list',
  map: 'map',
  struct: 'struct',
};

export function layoutOf(type: DataType): VectorLayout {
  if (type.kind === 'decimal') return type.precision <= INT64_DIGITS ? 'int64' : 'int128';
  return layouts[type.kind];
}

export function isFixedWidth(type: DataType): boolean {
  const layout = layoutOf(type);
  return layout === 'int32' || layout === 'int64' || layout === 'int128' || layout === 'float64';
}

/**
 * 1 for each row that is NULL, or absent when none is. Under a NULL lies a zero, an empty slice or span, or a NULL in
 * every field, so hashing and comparing can run over all rows and look at the mask afterwards.
 */
export type NullMask = Uint8Array | null;
