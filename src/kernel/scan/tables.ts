// Some tables lie at the bottom of the heap, which nothing else uses: powers of ten, and the day that each month starts.
import { floatAt, intAt, longAt, setFloat, setInt, setLong } from '../arrays';

const POWERS_OF_TEN: usize = 64;
const WHOLE_POWERS_OF_TEN: usize = 61 * 1024;
const MONTH_STARTS: usize = 256;
/** This table, of 2 KiB, is filled by `../codecs/snappy.ts`. */
export const SNAPPY_TAGS: usize = 62 * 1024;

/** Up to here a power of ten is an exact double. */
export const MAX_POWER = 22;
/** Up to here it fits 64 bits. */
export const MAX_WHOLE_POWER = 18;

// The years whose microseconds are safe integers, roughly.
const FIRST_YEAR = 1700;
const FIRST_DAY = -98615;
const MONTHS = 500 * 12;
export const NOT_A_DATE = i32.MIN_VALUE;

export function fillTables(): void {
  for (let exponent = 0, power: f64 = 1; exponent <= MAX_POWER; exponent++, power *= 10)
    setFloat(POWERS_OF_TEN, exponent, power);
  for (let exponent = 0; exponent <= MAX_WHOLE_POWER; exponent++)
    setLong(WHOLE_POWERS_OF_TEN, exponent, i64(powerOfTen(exponent)));
  for (let index = 0, day = FIRST_DAY; index <= MONTHS; index++) {
    setInt(MONTH_STARTS, index, day);
    const year = FIRST_YEAR + index / 12;
    const month = (index % 12) + 1;
    const isLeap = year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0);
    day += month === 2 ? 28 + i32(isLeap) : 30 + ((month + (month >> 3)) & 1);
  }
}

export function powerOfTen(exponent: i32): f64 {
  return floatAt(POWERS_OF_TEN, exponent);
}

export function wholePowerOfTen(exponent: i32): i64 {
  return longAt(WHOLE_POWERS_OF_TEN, exponent);
}

/** Days since 1970, or `NOT_A_DATE` if there is no such day or the table does not reach it. */
export function dayOf(year: i32, month: i32, day: i32): i32 {
  const index = (year - FIRST_YEAR) * 12 + month - 1;
  if (u32(month - 1) >= 12 || u32(index) >= u32(MONTHS)) return NOT_A_DATE;
  const first = intAt(MONTH_STARTS, index);
  return u32(day - 1) < u32(intAt(MONTH_STARTS, index + 1) - first) ? first + day - 1 : NOT_A_DATE;
}
