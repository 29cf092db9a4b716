// Without a key, nothing says which added row a removed one became. But each column can be compared by itself, as a bag
// of values: one that was left alone has the same values in the removed rows as in the added ones.
import { displayFormatter } from '../casts/text-forms';
import { HiveletError } from '../errors';
import { nearnessTest, positionOf, reachOf } from '../functions/diff/nearness';
import type { Value } from '../types/values';
import type { ComparedColumn } from './columns';
import { NearPairing, type Side, type Surplus } from './pairing';

export type ValueCounts = Record<Side, number>;

interface Bag {
  /** By a value's text: the value, and how many more times A has had it than B. */
  readonly entries: Map<string | null, { readonly value: Value; excess: number }>;
  bytes: number;
}

/** The bags lie outside the engine's budget. Past this size the largest is given up. */
const MOST_BYTES = 16 * 2 ** 20;
const ENTRY_BYTES = 160;

export class ColumnBags {
  private readonly bags: (Bag | undefined)[] = this.columns.map(() => ({ entries: new Map(), bytes: 0 }));
  private readonly spellings = this.columns.map(({ type }) => displayFormatter(type));
  private bytes = 0;

  constructor(private readonly columns: readonly ComparedColumn[]) {}

  add({ side, values, count }: Surplus): void {
    this.bags.forEach((bag, index) => {
      if (!bag) return;
      const value = values[index];
      const text = value === null ? null : this.spellings[index](value);
      const known = bag.entries.get(text);
      const entry = known ?? { value, excess: 0 };
      entry.excess += side === 'a' ? count : -count;
      if (known && entry.excess !== 0) return;
      if (known) bag.entries.delete(text);
      else bag.entries.set(text, entry);
      const growth = (known ? -1 : 1) * (ENTRY_BYTES + 4 * (text?.length ?? 0));
      bag.bytes += growth;
      this.bytes += growth;
    });
    while (this.bytes > MOST_BYTES) this.giveUpLargest();
  }

  finish(): (ValueCounts | undefined)[] {
    return this.bags.map((bag, index) => bag && unpairedValues(bag, this.columns[index]));
  }

  private giveUpLargest(): void {
    const sizes = this.bags.map((bag) => bag?.bytes ?? 0);
    const largest = sizes.indexOf(Math.max(...sizes));
    this.bytes -= sizes[largest];
    this.bags[largest] = undefined;
  }
}

/** Values with different texts may still pair: near doubles, and maps whose entries come in another order. */
function unpairedValues({ entries }: Bag, column: ComparedColumn): ValueCounts | undefined {
  const { type, tolerance = { relative: 0, absolute: 0 } } = column;
  const [position, areNear] = [positionOf([type], tolerance), nearnessTest(type, tolerance)];
  const surpluses = Array.from(entries.values(), ({ value, excess }): Surplus => {
    return { side: excess > 0 ? 'a' : 'b', values: [value], count: Math.abs(excess), position: position([value]) };
  });
  const counts = { a: 0, b: 0 };
  const pairing = new NearPairing(
    reachOf(tolerance),
    ([a], [b]) => areNear(a, b),
    ({ side, count }) => {
      counts[side] += count;
    },
  );
  try {
    for (const surplus of surpluses.sort((x, y) => x.position - y.position)) pairing.add(surplus);
    pairing.flush();
    return counts;
  } catch (error) {
    if (error instanceof HiveletError && error.kind === 'limit') return undefined;
    throw error;
  }
}
