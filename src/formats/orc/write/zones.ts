// A time in the last second before 1970 is stored just like the time one second later, because Java's writer rounds
// towards zero. That second is counted in the stripe's time zone. Stripes are written in UTC, unless their rows have
// such a time: then they get a zone in which none of them falls in that second.
import type { Allocator } from '../../../memory';
import { inputAddress } from '../../../memory/addresses';
import { kernel } from '../../../memory/kernel';
import { type FixedVector, SpanVector, StructVector, type Vector } from '../../../vectors';

/** In seconds ahead of UTC. */
export const ZONE_OFFSETS = Array.from({ length: 13 }, (_, hours) => 0 - 3600 * hours);

/** The signs in these names are POSIX's, so GMT+1 is an hour behind. */
export const zoneNameOf = (offset: number): string => (offset === 0 ? 'UTC' : `Etc/GMT+${-offset / 3600}`);

export function timestampsIn(vector: Vector, arena: Allocator): FixedVector[] {
  if (vector.type.kind === 'timestamp') return [vector as FixedVector];
  if (vector instanceof StructVector) return vector.fields.vectors().flatMap((field) => timestampsIn(field, arena));
  if (vector instanceof SpanVector) return vector.packedChildren(arena).flatMap((child) => timestampsIn(child, arena));
  return [];
}

export function canHold(offset: number, timestamps: readonly FixedVector[]): boolean {
  return !timestamps.some(({ words, length }) => kernel.orcHasTimeJustBefore(inputAddress(words), length, offset));
}
