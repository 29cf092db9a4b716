// The state of a variance: each group's count, sum, and sum of squared distances from the mean. The operations are those of
// `../../functions/aggregates/statistics.ts`, in the same order, so that the last digit is the same too.
import { floatAt, intAt, isNull, setFloat } from '../arrays';

export function updateSpreads(
  groups: usize,
  values: usize,
  nulls: usize,
  length: i32,
  counts: usize,
  sums: usize,
  squares: usize,
): void {
  for (let row = 0; row < length; row++) {
    if (isNull(nulls, row)) continue;
    const group = intAt(groups, row);
    const count = floatAt(counts, group) + 1;
    const sum = floatAt(sums, group) + floatAt(values, row);
    const excess = count * floatAt(values, row) - sum;
    setFloat(counts, group, count);
    setFloat(sums, group, sum);
    if (count > 1) setFloat(squares, group, floatAt(squares, group) + (excess * excess) / (count * (count - 1)));
  }
}

export function mergeSpreads(
  groups: usize,
  laterCounts: usize,
  laterSums: usize,
  laterSquares: usize,
  length: i32,
  counts: usize,
  sums: usize,
  squares: usize,
): void {
  for (let row = 0; row < length; row++) {
    const group = intAt(groups, row);
    const n = floatAt(counts, group);
    const m = floatAt(laterCounts, row);
    if (m === 0) continue;
    const excess = (m / n) * floatAt(sums, group) - floatAt(laterSums, row);
    const between = n === 0 ? 0 : (n / m / (n + m)) * excess * excess;
    setFloat(counts, group, n + m);
    setFloat(sums, group, floatAt(sums, group) + floatAt(laterSums, row));
    setFloat(squares, group, floatAt(squares, group) + (floatAt(laterSquares, row) + between));
  }
}
