// Files keep instants where vectors keep what a clock shows, and old files count days in another calendar. Either
// difference is a number of seconds that changes only now and then, so most vectors can be shifted as a whole.
import type { Allocator } from '../../memory';
import { inputAddress, outputAddress } from '../../memory/addresses';
import { kernel } from '../../memory/kernel';
import { addNanos, isCalendarDay, SECONDS_PER_DAY, secondsOf, timestampOf } from '../../time';
import { TIMESTAMP } from '../../types';
import type { Nanos } from '../../types/values';
import { allocateFixed, type FixedVector } from '../../vectors';
import { extremesOf } from './extremes';

/** How many seconds to add to a time, which is given in seconds too. */
export type TimeShift = (seconds: number) => number;

/** The vector has no NULLs. */
export function shiftTimes(times: FixedVector, shift: TimeShift, allocator: Allocator): FixedVector {
  if (times.length === 0) return times;
  const shiftAt: TimeShift = (seconds) => (isCalendarDay(seconds / SECONDS_PER_DAY) ? shift(seconds) : 0);
  const common = commonShift(times, shiftAt, allocator);
  if (common === 0) return times;
  const shifted = allocateFixed(TIMESTAMP, times.length, allocator);
  if (common !== undefined)
    kernel.addSeconds(inputAddress(times.words), common, times.length, outputAddress(shifted.words));
  else {
    for (let row = 0; row < times.length; row++) {
      const time = times.get(row) as Nanos;
      shifted.set(row, addNanos(time, timestampOf(shiftAt(secondsOf(time)))));
    }
  }
  return shifted;
}

/** No clock changes twice in a day, so a look at each day is enough. That is worth it if there are fewer days than rows. */
function commonShift(times: FixedVector, shiftAt: TimeShift, allocator: Allocator): number | undefined {
  const extremes = extremesOf(times, allocator);
  const [first, last] = [0, 1].map((row) => secondsOf(extremes.get(row) as Nanos));
  if (last - first > times.length * SECONDS_PER_DAY) return undefined;
  const common = shiftAt(last);
  for (let seconds = first; seconds < last; seconds += SECONDS_PER_DAY)
    if (shiftAt(seconds) !== common) return undefined;
  return common;
}
