// Every leaf under a list, a map or a struct repeats that column's shape in its levels, so any one of them can supply it.
import type { Allocator } from '../../../memory';
import { inputAddress, outputAddress } from '../../../memory/addresses';
import { SLACK } from '../../../memory/bytes';
import { kernel } from '../../../memory/kernel';
import type { NullMask } from '../../../vectors';
import { damaged } from '../../columnar/errors';
import { type Levels, levelsWithin } from '../metadata/schema';
import type { EntryLevels } from './data-page';

export const contradictoryLevels = (): Error => damaged('the levels of a column contradict each other');

/** The definition level of each value of a column, out of the entries of a leaf at or under it. */
function levelsOfValues(
  { repetitions, definitions }: EntryLevels,
  column: Levels,
  allocator: Allocator,
): Uint8Array | null {
  if (!repetitions || !definitions) return definitions;
  const levels = allocator.bytes(definitions.length);
  const entries = [inputAddress(repetitions), inputAddress(definitions), definitions.length] as const;
  return levels.subarray(0, kernel.levelsOfValues(...entries, column.repetition, column.exists, outputAddress(levels)));
}

function mayHaveNulls({ definitions }: EntryLevels, { exists, defined }: Levels): boolean {
  if (!definitions || defined <= exists) return false;
  return kernel.hasLevelBetween(inputAddress(definitions), definitions.length, exists, defined);
}

export function nullsOf(entries: EntryLevels, column: Levels, allocator: Allocator): NullMask {
  const levels = mayHaveNulls(entries, column) && levelsOfValues(entries, column, allocator);
  if (!levels) return null;
  const nulls = allocator.bytes(levels.length + SLACK).subarray(0, levels.length);
  kernel.flagLevelsBelow(inputAddress(levels), levels.length, column.defined, outputAddress(nulls));
  return kernel.hasAnyFlag(outputAddress(nulls), nulls.length) ? nulls : null;
}

/** Where the items of each list or map start, and last their count. */
export function offsetsOf({ repetitions, definitions }: EntryLevels, list: Levels, allocator: Allocator): Int32Array {
  const count = definitions?.length ?? 0;
  const offsets = allocator.int32s(count + 1);
  const entries = [inputAddress(repetitions), inputAddress(definitions), count] as const;
  const lists = kernel.offsetsOfLists(
    ...entries,
    list.repetition,
    list.exists,
    levelsWithin(list).exists,
    outputAddress(offsets),
  );
  return offsets.subarray(0, lists + 1);
}
