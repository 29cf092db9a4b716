// Rows of dictionary vectors are equal where their codes are, so they can be told apart with no hashing.
import { intAt, setInt } from './arrays';

/** Appends each row's code to its combination, as one more digit in base `entryCount`. */
export function combineCodes(codes: usize, entryCount: i32, count: i32, combinations: usize): void {
  for (let row = 0; row < count; row++) {
    setInt(combinations, row, intAt(combinations, row) * entryCount + intAt(codes, row));
  }
}

/**
 * Renumbers the combinations in place, in the order of their first appearance. Lists the first row of each, and gives
 * their count. `seen` must hold a zero for every possible combination.
 */
export function numberCombinations(combinations: usize, count: i32, seen: usize, firstRows: usize): i32 {
  let found = 0;
  for (let row = 0; row < count; row++) {
    const combination = intAt(combinations, row);
    if (intAt(seen, combination) === 0) {
      setInt(firstRows, found++, row);
      setInt(seen, combination, found);
    }
    setInt(combinations, row, intAt(seen, combination) - 1);
  }
  return found;
}
