// Numbers and times, written straight to bytes. Each function is given room enough, and returns where it stopped.
import { civilFromDays } from '../../time';

/** More bytes than any function here writes. */
export const LONGEST_NUMBER = 48;

const [ZERO, MINUS, POINT, COLON, SPACE] = Buffer.from('0-.: ');
const MICROS_PER_DAY = 86_400e6;

/** Whether the year is from 1 to 9999. */
export const isPlainDate = (days: number): boolean => days >= -719_162 && days <= 2_932_896;

function digitCount(value: number): number {
  if (value < 1e4) return value < 100 ? (value < 10 ? 1 : 2) : value < 1000 ? 3 : 4;
  if (value < 1e7) return value < 1e5 ? 5 : value < 1e6 ? 6 : 7;
  return value < 1e8 ? 8 : 9;
}

/** The last `count` digits of a 31-bit number, with zeros in front if it has fewer. */
function writeDigits(bytes: Uint8Array, at: number, value: number, count: number): number {
  let rest = value | 0;
  for (let i = at + count - 1; i >= at; i--) {
    const tens = (rest / 10) | 0;
    bytes[i] = ZERO + rest - tens * 10;
    rest = tens;
  }
  return at + count;
}

function writePair(bytes: Uint8Array, at: number, value: number): void {
  const tens = (value / 10) | 0;
  bytes[at] = ZERO + tens;
  bytes[at + 1] = ZERO + value - tens * 10;
}

/** A 32-bit integer. */
export function writeInteger(bytes: Uint8Array, at: number, value: number): number {
  bytes[at] = MINUS;
  const start = value < 0 ? at + 1 : at;
  const size = Math.abs(value);
  if (size < 1e9) return writeDigits(bytes, start, size, digitCount(size));
  return writeDigits(bytes, writeDigits(bytes, start, size / 1e9, 1), size % 1e9, 9);
}

/**
 * A double that Java and JavaScript both spell without an exponent, or else -1.
 * Two numbers of 13 digits never share a double, so six decimals that read back as the value are its shortest.
 */
export function writePlainDouble(bytes: Uint8Array, at: number, value: number, keepPoint: boolean): number {
  const size = Math.abs(value);
  if (!(size >= 1e-3 && size < 1e7) && !Object.is(value, 0)) return -1;
  const millionths = Math.round(size * 1e6);
  if (millionths / 1e6 !== size) return writeAscii(bytes, at, String(value));
  bytes[at] = MINUS;
  const whole = size | 0;
  const end = writeDigits(bytes, value < 0 ? at + 1 : at, whole, digitCount(whole));
  const fraction = millionths - whole * 1e6;
  return fraction === 0 && !keepPoint ? end : writeMillionths(bytes, end, fraction);
}

function writeAscii(bytes: Uint8Array, at: number, text: string): number {
  for (let i = 0; i < text.length; i++) bytes[at + i] = text.charCodeAt(i);
  return at + text.length;
}

/** A point and the decimals, less the zeros that end them. */
function writeMillionths(bytes: Uint8Array, at: number, millionths: number): number {
  let digits = millionths | 0;
  let count = 6;
  for (; count > 1 && digits % 10 === 0; count--) digits = (digits / 10) | 0;
  bytes[at] = POINT;
  return writeDigits(bytes, at + 1, digits, count);
}

export function writeDate(bytes: Uint8Array, at: number, days: number): number {
  const { year, month, day } = civilFromDays(days);
  writePair(bytes, at, (year / 100) | 0);
  writePair(bytes, at + 2, year % 100);
  bytes[at + 4] = MINUS;
  writePair(bytes, at + 5, month);
  bytes[at + 7] = MINUS;
  writePair(bytes, at + 8, day);
  return at + 10;
}

/** A safe integer of microseconds, which lies within three centuries of 1970. */
export function writeTimestamp(bytes: Uint8Array, at: number, micros: number): number {
  const ofDay = ((micros % MICROS_PER_DAY) + MICROS_PER_DAY) % MICROS_PER_DAY;
  const seconds = (ofDay / 1e6) | 0;
  writeDate(bytes, at, Math.round((micros - ofDay) / MICROS_PER_DAY));
  bytes[at + 10] = SPACE;
  writePair(bytes, at + 11, (seconds / 3600) | 0);
  bytes[at + 13] = COLON;
  writePair(bytes, at + 14, ((seconds / 60) | 0) % 60);
  bytes[at + 16] = COLON;
  writePair(bytes, at + 17, seconds % 60);
  const fraction = ofDay - seconds * 1e6;
  return fraction === 0 ? at + 19 : writeMillionths(bytes, at + 19, fraction);
}
