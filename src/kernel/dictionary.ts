// Rows of dictionary vectors are equal where their codes are, so they can be told apart with no hashing.
import { intAt, setInt } from './arrays';

/** Appends each row's code to its combination, as one more digit in base `entryCount`. */
export function combineCodes(combinations: usize, codes: usize, entryCount: i32, count: i32, out: usize): void {
  const base = i32x4.splat(entryCount);
  let row = 0;
  for (; row + 4 <= count; row += 4) {
    const at = row << 2;
    v128.store(out + at, i32x4.add(i32x4.mul(v128.load(combinations + at), base), v128.load(codes + at)));
  }
  for (; row < count; row++) setInt(out, row, intAt(combinations, row) * entryCount + intAt(codes, row));
}

const UNKNOWN = -1;

/**
 * Gives each row the number that `known` has for its combination. Lists the first row of each combination that has none,
 * and gives their count. Those are numbered from 0, in that order.
 */
export function recallCombinations(combinations: usize, count: i32, known: usize, firstRows: usize, out: usize): i32 {
  let found = 0;
  for (let row = 0; row < count; row++) {
    const combination = intAt(combinations, row);
    let number = intAt(known, combination);
    if (number === UNKNOWN) {
      number = found;
      setInt(known, combination, number);
      setInt(firstRows, found++, row);
    }
    setInt(out, row, number);
  }
  return found;
}

/** Gives the combination of each of `rows` its number. */
export function learnCombinations(combinations: usize, rows: usize, numbers: usize, count: i32, known: usize): void {
  for (let i = 0; i < count; i++) setInt(known, intAt(combinations, intAt(rows, i)), intAt(numbers, i));
}

/** Lists the rows whose code is that of a flagged entry, and gives their count. */
export function selectByCodes(codes: usize, count: i32, flags: usize, out: usize): i32 {
  let next = out;
  for (let row = 0; row < count; row++) {
    store<i32>(next, row);
    next += usize(load<u8>(flags + intAt(codes, row))) << 2;
  }
  return i32((next - out) >> 2);
}
