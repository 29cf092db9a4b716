import { JavaRandom } from '../math/java-random';

/** Bins in order of their centres. Arrays of plain numbers are far smaller and faster than an object for each bin. */
export interface Bins {
  centres: number[];
  heights: number[];
}

/** Ben-Haim and Tom-Tov's streaming histogram, as Hive has it: with one bin too many, the closest two become one. */
export interface Histogram {
  bins: Bins;
  /** Values that are not in a bin yet. */
  pending: number[];
  random: number;
}

/** Past this many bins a search of them for each row costs too much, and rows are taken in bulk. */
export const MOST_FOR_SINGLE_ROWS = 1000;
const HIVE_SEED = 31_183;

export function emptyHistogram(): Histogram {
  return { bins: { centres: [], heights: [] }, pending: [], random: JavaRandom.seeded(HIVE_SEED).state };
}

export function addValue(histogram: Histogram, value: number, capacity: number): void {
  if (capacity > MOST_FOR_SINGLE_ROWS) {
    if (histogram.pending.push(value) >= capacity) settle(histogram, allBins(histogram), capacity);
    return;
  }
  const { centres, heights } = histogram.bins;
  let at = 0;
  while (at < centres.length && centres[at] < value) at++;
  if (centres[at] === value) heights[at]++;
  else {
    centres.splice(at, 0, value);
    heights.splice(at, 0, 1);
  }
  if (centres.length > capacity) fuseClosest(histogram);
}

export function addHistogram(histogram: Histogram, other: Histogram, capacity: number): void {
  settle(histogram, merged(allBins(histogram), allBins(other)), capacity);
}

/** The final bins. The histogram itself is left as it is. */
export function binsOf(histogram: Histogram, capacity: number): Bins {
  const copy = emptyHistogram();
  settle(copy, allBins(histogram), capacity);
  return copy.bins;
}

export function quantile({ centres, heights }: Bins, fraction: number): number {
  const total = heights.reduce((sum, height) => sum + height, 0);
  let before = 0;
  let at = 0;
  while ((before + heights[at]) / total < fraction) before += heights[at++];
  if (at === 0) return centres[0];
  return centres[at - 1] + ((fraction * total - before) * (centres[at] - centres[at - 1])) / heights[at];
}

/** The bins and the pending values together, in new arrays. */
function allBins({ bins, pending }: Histogram): Bins {
  const centres = new Float64Array(pending).sort();
  // The two zeros share a bin, which has the sign of the one that came first.
  const zero = pending.indexOf(0);
  if (zero >= 0) centres[centres.indexOf(0)] = pending[zero];
  return merged(bins, { centres });
}

/** Joins two lists of bins that are in order. Those without `heights` are single values. */
function merged(first: Bins, second: { centres: ArrayLike<number>; heights?: readonly number[] }): Bins {
  const bins: Bins = { centres: [], heights: [] };
  const [firstCount, secondCount] = [first.centres.length, second.centres.length];
  for (let a = 0, b = 0; a < firstCount || b < secondCount; ) {
    if (
      b === secondCount ||
      (a < firstCount && (first.centres[a] <= second.centres[b] || Number.isNaN(second.centres[b])))
    )
      append(bins, first.centres[a], first.heights[a++]);
    else {
      append(bins, second.centres[b], second.heights?.[b] ?? 1);
      b++;
    }
  }
  return bins;
}

function append({ centres, heights }: Bins, centre: number, height: number): void {
  // Rounding may have put a fused bin just beyond its neighbour.
  let at = centres.length;
  while (at > 0 && centres[at - 1] > centre) at--;
  if (at > 0 && centres[at - 1] === centre) heights[at - 1] += height;
  else if (at === centres.length) {
    centres.push(centre);
    heights.push(height);
  } else {
    centres.splice(at, 0, centre);
    heights.splice(at, 0, height);
  }
}

function settle(histogram: Histogram, bins: Bins, capacity: number): void {
  histogram.pending = [];
  histogram.bins = bins;
  while (bins.centres.length > capacity) {
    if (capacity > MOST_FOR_SINGLE_ROWS) fuseMany(bins, bins.centres.length - capacity);
    else fuseClosest(histogram);
  }
}

/** Makes the bin at `left` stand for itself and the next. */
function fuse({ centres, heights }: Bins, left: number): void {
  const height = heights[left] + heights[left + 1];
  centres[left] = centres[left] * (heights[left] / height) + (centres[left + 1] / height) * heights[left + 1];
  heights[left] = height;
}

/** Hive chooses among equally close pairs at random, from a fixed seed. */
function fuseClosest(histogram: Histogram): void {
  const { centres, heights } = histogram.bins;
  const random = new JavaRandom(histogram.random);
  let closest = 0;
  let smallest = centres[1] - centres[0];
  let ties = 1;
  for (let at = 1; at + 1 < centres.length; at++) {
    const gap = centres[at + 1] - centres[at];
    if (gap < smallest) [closest, smallest, ties] = [at, gap, 1];
    else if (gap === smallest && random.nextDouble() <= 1 / ++ties) closest = at;
  }
  fuse(histogram.bins, closest);
  centres.splice(closest + 1, 1);
  heights.splice(closest + 1, 1);
  histogram.random = random.state;
}

/** Fuses up to `count` of the closest pairs in one pass. A bin joins at most one pair. */
function fuseMany(bins: Bins, count: number): void {
  const { centres, heights } = bins;
  const gaps = new Float64Array(centres.length - 1);
  for (let at = 0; at < gaps.length; at++) {
    const gap = centres[at + 1] - centres[at];
    gaps[at] = Number.isNaN(gap) ? Infinity : gap;
  }
  const widest = nthSmallest(gaps, count - 1);
  let kept = 0;
  for (let at = 0; at < centres.length; kept++) {
    const fuses = at < gaps.length && at - kept < count && !(centres[at + 1] - centres[at] > widest);
    if (fuses) fuse(bins, at);
    centres[kept] = centres[at];
    heights[kept] = heights[at];
    at += fuses ? 2 : 1;
  }
  centres.length = heights.length = kept;
}

/** Hoare's selection, which reorders the values. */
function nthSmallest(values: Float64Array, rank: number): number {
  for (let low = 0, high = values.length - 1; low < high; ) {
    const pivot = values[(low + high) >> 1];
    let left = low;
    let right = high;
    while (left <= right) {
      while (values[left] < pivot) left++;
      while (values[right] > pivot) right--;
      if (left > right) break;
      const moved = values[left];
      values[left++] = values[right];
      values[right--] = moved;
    }
    if (right < rank) low = left;
    if (rank < left) high = right;
  }
  return values[rank];
}
