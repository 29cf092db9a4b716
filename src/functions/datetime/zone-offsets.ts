import { outputAddress, threadMemory, zeroed } from '../../memory/addresses';
import { kernel } from '../../memory/kernel';
import { SECONDS_PER_DAY, secondsOf, timestampOf } from '../../time';
import { type TimeZone, toInstant } from '../../time/zone';

/** Some 45 years' worth, so that the days of one column seldom share an entry. */
const ENTRIES = 1 << 14;

/** This thread's cache, for all zones, as `kernel/functions/zones.ts` describes it. */
let cache: Int32Array | undefined;
let zoneCount = 0;

/**
 * Moves columns of seconds between UTC and a zone's clocks, in place. Nearly every day is far from a change of the clocks,
 * and then one offset serves all of it in both directions, so the zone is asked only once about that day.
 */
class ZoneOffsets {
  private readonly number = ++zoneCount;
  private readonly changingDays = new Set<number>();

  constructor(private readonly zone: TimeZone) {}

  toWallClock(seconds: Float64Array): void {
    this.shift(seconds, 1, (instant) => instant + this.zone(instant));
  }

  toInstant(seconds: Float64Array): void {
    this.shift(seconds, -1, (wallClock) => secondsOf(toInstant(timestampOf(wallClock), this.zone)));
  }

  private shift(seconds: Float64Array, direction: number, nearChange: (second: number) => number): void {
    const { number, changingDays } = this;
    cache ??= zeroed(threadMemory.int32s(3 * ENTRIES));
    const [times, entries] = [outputAddress(seconds), outputAddress(cache)];
    for (let row = 0; ; ) {
      row = kernel.shiftTimes(times, row, seconds.length, direction, number, entries, ENTRIES - 1);
      if (row === seconds.length) return;
      const day = Math.floor(seconds[row] / SECONDS_PER_DAY);
      const offset = changingDays.has(day) ? undefined : this.steadyOffset(day);
      if (offset === undefined) {
        changingDays.add(day);
        seconds[row] = nearChange(seconds[row]);
        row++;
      } else cache.set([day, number, offset], 3 * kernel.entryOfDay(day, number, ENTRIES - 1));
    }
  }

  /** The offset that holds from the day before until the day after, if one does. */
  private steadyOffset(day: number): number | undefined {
    const offset = this.zone(day * SECONDS_PER_DAY);
    for (let near = day - 1; near <= day + 1; near++) {
      const start = near * SECONDS_PER_DAY;
      if (this.zone(start) !== offset || this.zone(start + SECONDS_PER_DAY - 1) !== offset) return undefined;
    }
    return offset;
  }
}

const offsetsByZone = new WeakMap<TimeZone, ZoneOffsets>();

export function offsetsOf(zone: TimeZone): ZoneOffsets {
  const offsets = offsetsByZone.get(zone) ?? new ZoneOffsets(zone);
  offsetsByZone.set(zone, offsets);
  return offsets;
}
