// Hive's `hash`. Each kernel mixes one column into the rows' codes. Under a NULL lies a zero or no text, whose code is 0.
import { intAt, setInt } from '../arrays';

function mix(code: i32, next: i32): i32 {
  return 31 * code + next;
}

/** Takes INTs, or BIGINTs, whose code is the exclusive or of their two words. */
export function mixIntegerCodes(words: usize, isLong: bool, count: i32, codes: usize): void {
  for (let row = 0; row < count; row++) {
    const code = isLong ? intAt(words, 2 * row) ^ intAt(words, 2 * row + 1) : intAt(words, row);
    setInt(codes, row, mix(intAt(codes, row), code));
  }
}

export function mixStringCodes(text: usize, starts: usize, ends: usize, count: i32, codes: usize): void {
  for (let row = 0; row < count; row++) {
    const end = text + intAt(ends, row);
    let code = 0;
    for (let at = text + intAt(starts, row); at < end; at++) code = mix(code, load<i8>(at));
    setInt(codes, row, mix(intAt(codes, row), code));
  }
}
