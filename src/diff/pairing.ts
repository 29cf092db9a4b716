// Pairs the rows of one side with near rows of the other. The first near row is not always the right partner: it may be
// the only one that some other row has. So a row may take a partner away, if the loser can find another. That is the
// augmenting path of bipartite matching, and it makes as many pairs as there can be.
import { HiveletError } from '../errors';
import { counted } from '../errors/wording';
import type { Value } from '../types/values';

export type Side = 'a' | 'b';

/** Equal rows that one side has and the other lacks. */
export interface Surplus {
  readonly side: Side;
  readonly values: readonly Value[];
  readonly count: number;
  readonly position: number;
}

interface Waiting {
  readonly rows: Surplus;
  unpaired: number;
  /** How many of these rows are paired with each of those. */
  readonly partners: Map<Waiting, number>;
}

/** How many rows are held at once. It bounds the memory, and the time that one search takes. */
const MOST_WAITING = 8192;

/** Takes rows in the order of their positions, and hands on those that are left without a partner. */
export class NearPairing {
  private waiting: Waiting[] = [];

  constructor(
    private readonly reach: number,
    private readonly areNear: (a: readonly Value[], b: readonly Value[]) => boolean,
    private readonly onUnpaired: (rows: Surplus) => void,
  ) {}

  add(rows: Surplus): void {
    const last = this.waiting.at(-1);
    if (last && rows.position - last.rows.position > this.reach) this.flush();
    if (this.waiting.length === MOST_WAITING) this.makeRoom(rows.position);
    this.waiting.push({ rows, unpaired: rows.count, partners: new Map() });
  }

  /** Ends a run of rows, none of which can be near a later one. */
  flush(): void {
    this.pairAll();
    for (const waiting of this.waiting) this.release(waiting);
    this.waiting = [];
  }

  /** In a run too long to hold, the pairs so far become final, and only rows that may still find a partner stay. */
  private makeRoom(position: number): void {
    this.pairAll();
    const kept: Waiting[] = [];
    for (const waiting of this.waiting) {
      if (waiting.unpaired === 0 || position - waiting.rows.position > this.reach) this.release(waiting);
      else kept.push({ ...waiting, partners: new Map() });
    }
    this.waiting = kept;
    if (kept.length <= MOST_WAITING * 0.75) return;
    throw new HiveletError('limit', `${counted(kept.length, 'differing row')} are too close together to be paired`, {
      hint: 'give a --key that is unique, or a smaller tolerance',
    });
  }

  private release({ rows, unpaired }: Waiting): void {
    if (unpaired > 0) this.onUnpaired({ ...rows, count: unpaired });
  }

  private pairAll(): void {
    const others = this.waiting.filter(({ rows }) => rows.side === 'b');
    if (others.length === 0) return;
    // What a failed search has visited leads to no free row, now or later, so no search need visit it again.
    const deadEnds = new Set<Waiting>();
    for (const waiting of this.waiting) {
      while (waiting.rows.side === 'a' && waiting.unpaired > 0 && this.augment(waiting, others, deadEnds));
    }
  }

  /** Searches, breadth first, for a chain of exchanges that ends at a free row of the other side, and makes them. */
  private augment(start: Waiting, others: readonly Waiting[], deadEnds: Set<Waiting>): boolean {
    const cameFrom = new Map<Waiting, Waiting | undefined>([[start, undefined]]);
    const queue = [start];
    for (const seeker of queue) {
      const candidates = this.withinReach(seeker, others);
      const isNear = (other: Waiting): boolean => this.areNear(seeker.rows.values, other.rows.values);
      const free = candidates.find((other) => other.unpaired > 0 && isNear(other));
      if (free) {
        exchangeAlong(free, cameFrom.set(free, seeker));
        return true;
      }
      for (const other of candidates) {
        if (other.unpaired > 0 || cameFrom.has(other) || deadEnds.has(other) || !isNear(other)) continue;
        cameFrom.set(other, seeker);
        for (const rival of other.partners.keys()) {
          if (cameFrom.has(rival)) continue;
          cameFrom.set(rival, other);
          queue.push(rival);
        }
      }
    }
    for (const visited of cameFrom.keys()) deadEnds.add(visited);
    return false;
  }

  private withinReach({ rows: { position } }: Waiting, sorted: readonly Waiting[]): Waiting[] {
    return sorted.slice(countBelow(sorted, position - this.reach), countBelow(sorted, position + this.reach));
  }
}

function countBelow(sorted: readonly Waiting[], position: number): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (sorted[middle].rows.position < position) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The path alternates between the sides. Each row of B in it gains the row after it, and gives up the one before. */
function exchangeAlong(free: Waiting, cameFrom: ReadonlyMap<Waiting, Waiting | undefined>): void {
  const path: Waiting[] = [];
  for (let step: Waiting | undefined = free; step; step = cameFrom.get(step)) path.push(step);
  const start = path[path.length - 1];
  let count = Math.min(free.unpaired, start.unpaired);
  for (let i = 2; i < path.length; i += 2) count = Math.min(count, path[i].partners.get(path[i - 1]) ?? 0);
  for (let i = 0; i < path.length; i += 2) {
    changePairs(path[i], path[i + 1], count);
    if (i > 0) changePairs(path[i], path[i - 1], -count);
  }
  free.unpaired -= count;
  start.unpaired -= count;
}

function changePairs({ partners }: Waiting, partner: Waiting, change: number): void {
  const count = (partners.get(partner) ?? 0) + change;
  if (count === 0) partners.delete(partner);
  else partners.set(partner, count);
}
