import { JavaRandom } from '../math/java-random';

interface Bin {
  x: number;
  y: number;
}

/** Ben-Haim and Tom-Tov's streaming histogram, as Hive has it: with one bin too many, the closest two become one. */
export interface Histogram {
  /** In order of x. */
  bins: Bin[];
  /** Bins that are not in their place yet. */
  pending: Bin[];
  random: number;
}

/** Past this many bins a search of them for each row costs too much, and rows are taken in bulk. */
const MOST_FOR_SINGLE_ROWS = 1000;
const HIVE_SEED = 31_183;

export const emptyHistogram = (): Histogram => ({ bins: [], pending: [], random: JavaRandom.seeded(HIVE_SEED).state });

export function addValue(histogram: Histogram, x: number, capacity: number): void {
  const { bins, pending } = histogram;
  if (capacity > MOST_FOR_SINGLE_ROWS) {
    if (pending.push({ x, y: 1 }) >= capacity) settle(histogram, capacity);
    return;
  }
  let at = 0;
  while (at < bins.length && bins[at].x < x) at++;
  if (bins[at]?.x === x) bins[at].y++;
  else bins.splice(at, 0, { x, y: 1 });
  if (bins.length > capacity) fuseClosest(histogram);
}

export function addHistogram(histogram: Histogram, other: Histogram, capacity: number): void {
  for (const bin of [...other.bins, ...other.pending]) histogram.pending.push({ ...bin });
  settle(histogram, capacity);
}

/** The final bins. The histogram itself is left as it is. */
export function binsOf(histogram: Histogram, capacity: number): Bin[] {
  const copy = emptyHistogram();
  addHistogram(copy, histogram, capacity);
  return copy.bins;
}

export function quantile(bins: readonly Bin[], fraction: number): number {
  const total = bins.reduce((sum, bin) => sum + bin.y, 0);
  let before = 0;
  let at = 0;
  while ((before + bins[at].y) / total < fraction) before += bins[at++].y;
  if (at === 0) return bins[0].x;
  return bins[at - 1].x + ((fraction * total - before) * (bins[at].x - bins[at - 1].x)) / bins[at].y;
}

function settle(histogram: Histogram, capacity: number): void {
  const sorted = [...histogram.bins, ...histogram.pending].sort((a, b) => a.x - b.x);
  histogram.pending = [];
  histogram.bins = [];
  for (const bin of sorted) {
    const last = histogram.bins.at(-1);
    if (last?.x === bin.x) last.y += bin.y;
    else histogram.bins.push(bin);
  }
  while (histogram.bins.length > capacity) {
    if (capacity > MOST_FOR_SINGLE_ROWS) histogram.bins = fuseMany(histogram.bins, histogram.bins.length - capacity);
    else fuseClosest(histogram);
  }
}

function fused(left: Bin, right: Bin): Bin {
  const y = left.y + right.y;
  return { x: left.x * (left.y / y) + (right.x / y) * right.y, y };
}

/** Hive chooses among equally close pairs at random, from a fixed seed. */
function fuseClosest(histogram: Histogram): void {
  const { bins } = histogram;
  const random = new JavaRandom(histogram.random);
  let closest = 0;
  let smallest = bins[1].x - bins[0].x;
  let ties = 1;
  for (let at = 1; at + 1 < bins.length; at++) {
    const gap = bins[at + 1].x - bins[at].x;
    if (gap < smallest) [closest, smallest, ties] = [at, gap, 1];
    else if (gap === smallest && random.nextDouble() <= 1 / ++ties) closest = at;
  }
  bins.splice(closest, 2, fused(bins[closest], bins[closest + 1]));
  histogram.random = random.state;
}

/** Fuses up to `count` of the closest pairs in one pass. A bin joins at most one pair. */
function fuseMany(bins: readonly Bin[], count: number): Bin[] {
  const gaps = Float64Array.from(bins.slice(1), (bin, at) => bin.x - bins[at].x);
  const widest = gaps.toSorted()[count - 1];
  const kept: Bin[] = [];
  for (let at = 0; at < bins.length; at++) {
    const fuses = at < gaps.length && at - kept.length < count && !(gaps[at] > widest);
    kept.push(fuses ? fused(bins[at], bins[++at]) : bins[at]);
  }
  return kept;
}
