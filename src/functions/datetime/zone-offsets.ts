import { SECONDS_PER_DAY, secondsOf, timestampOf } from '../../time';
import { type TimeZone, toInstant } from '../../time/zone';

/** Some 45 years' worth, so that the days of one column seldom share a slot. */
const SLOTS = 1 << 14;
const NO_DAY = 2 ** 31 - 1;
const CHANGING = 2 ** 31 - 1;

/**
 * Moves columns of seconds between UTC and a zone's clocks, in place. Nearly every day is far from a change of the clocks,
 * and then one offset serves all of it in both directions, so the zone is asked only once about that day.
 */
class ZoneOffsets {
  private readonly days = new Int32Array(SLOTS).fill(NO_DAY);
  private readonly offsets = new Int32Array(SLOTS);

  constructor(private readonly zone: TimeZone) {}

  toWallClock(seconds: Float64Array): void {
    this.shift(seconds, 1, (instant) => instant + this.zone(instant));
  }

  toInstant(seconds: Float64Array): void {
    this.shift(seconds, -1, (wallClock) => secondsOf(toInstant(timestampOf(wallClock), this.zone)));
  }

  private shift(seconds: Float64Array, direction: number, nearChange: (second: number) => number): void {
    const { days, offsets } = this;
    for (let row = 0; row < seconds.length; row++) {
      const second = seconds[row];
      const day = Math.floor(second / SECONDS_PER_DAY);
      const slot = day & (SLOTS - 1);
      if (days[slot] !== day) {
        days[slot] = day;
        offsets[slot] = this.steadyOffset(day);
      }
      seconds[row] = offsets[slot] === CHANGING ? nearChange(second) : second + direction * offsets[slot];
    }
  }

  /** The offset that holds from the day before until the day after, if one does. */
  private steadyOffset(day: number): number {
    const offset = this.zone(day * SECONDS_PER_DAY);
    for (let near = day - 1; near <= day + 1; near++) {
      const start = near * SECONDS_PER_DAY;
      if (this.zone(start) !== offset || this.zone(start + SECONDS_PER_DAY - 1) !== offset) return CHANGING;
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
