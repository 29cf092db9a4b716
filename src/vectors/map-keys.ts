// A file may hold a map that has one key twice, but `size`, `map_keys` and `explode` take each entry to be a key.
import type { Allocator } from '../memory';
import { inputAddress } from '../memory/addresses';
import { kernel } from '../memory/kernel';
import type { Vector } from '.';
import { vectorOf } from './builder';
import { FixedVector } from './fixed';
import { MapVector } from './nested';
import { TextVector } from './text';

/** As in Java's `LinkedHashMap`, a repeated key keeps its first place and its last value. Other vectors pass through. */
export function withUniqueKeys(column: Vector, allocator: Allocator): Vector {
  if (!(column instanceof MapVector && mayRepeatKeys(column))) return column;
  const { type, starts, ends, length } = column;
  const maps = Array.from({ length }, (_, row) => column.get(row));
  const hasRepeats = maps.some((map, row) => map !== null && map.size < ends[row] - starts[row]);
  return hasRepeats ? vectorOf(type, maps, allocator) : column;
}

function mayRepeatKeys({ keys, starts, ends, length }: MapVector): boolean {
  const spans = [inputAddress(starts), inputAddress(ends), length] as const;
  if (keys instanceof TextVector) return kernel.mayRepeatKeys(...keys.addresses(), 0, ...spans);
  return keys instanceof FixedVector && kernel.mayRepeatKeys(inputAddress(keys.words), 0, 0, 4 * keys.stride, ...spans);
}
