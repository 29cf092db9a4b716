// A file may hold a map that has one key twice, but `size`, `map_keys` and `explode` take each entry to be a key.
import type { Allocator } from '../memory';
import { inputAddress } from '../memory/addresses';
import { kernel } from '../memory/kernel';
import type { Vector } from '.';
import { vectorOf } from './builder';
import { DictionaryVector, flatten } from './encoded';
import { FixedVector } from './fixed';
import { MapVector } from './nested';
import { TextVector } from './text';

/** The kernel notes the codes of a map as the bits of one word. */
const MAX_CODES = 64;

/** As in Java's `LinkedHashMap`, a repeated key keeps its first place and its last value. Other vectors pass through. */
export function withUniqueKeys(column: Vector, allocator: Allocator): Vector {
  if (!(column instanceof MapVector && mayRepeatKeys(column))) return column;
  const { type, starts, ends, length } = column;
  const maps = Array.from({ length }, (_, row) => column.get(row));
  const hasRepeats = maps.some((map, row) => map !== null && map.size < ends[row] - starts[row]);
  return hasRepeats ? vectorOf(type, maps, allocator) : column;
}

function mayRepeatKeys({ encodedChildren: [keys], starts, ends, length }: MapVector): boolean {
  // Codes stand for keys only if the dictionary, taken as one map, has no key twice.
  const isCoded =
    keys instanceof DictionaryVector &&
    keys.entries.length <= MAX_CODES &&
    !mayRepeatValues(keys.entries, Int32Array.of(0), Int32Array.of(keys.entries.length));
  return isCoded
    ? kernel.repeatsCodes(inputAddress(keys.codes), inputAddress(starts), inputAddress(ends), length)
    : mayRepeatValues(flatten(keys), starts, ends);
}

function mayRepeatValues(keys: Vector, starts: Int32Array, ends: Int32Array): boolean {
  const spans = [inputAddress(starts), inputAddress(ends), starts.length] as const;
  if (keys instanceof TextVector) return kernel.mayRepeatKeys(...keys.addresses(), 0, ...spans);
  return keys instanceof FixedVector && kernel.mayRepeatKeys(inputAddress(keys.words), 0, 0, 4 * keys.stride, ...spans);
}
