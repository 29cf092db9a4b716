// Sorts the rows that did not cancel into near, changed, removed and added. They come in the order of their keys, and
// only counts and a few examples are kept.
import { nearnessTest, reachOf } from '../functions/diff/nearness';
import { comparatorFor } from '../types/compare';
import type { Value } from '../types/values';
import { ColumnBags, type ValueCounts } from './column-bags';
import type { ComparedColumn } from './columns';
import { NearPairing, type Side, type Surplus } from './pairing';
import { widestTolerance } from './query';

type Row = readonly Value[];

export interface ChangedRow {
  readonly a: Row;
  readonly b: Row;
  /** The places of the columns that differ. */
  readonly columns: readonly number[];
}

export interface RowChanges {
  readonly totals: Readonly<Record<Side, number>>;
  /** How many rows only A has, which were removed, and how many only B has, which were added. */
  readonly only: Readonly<Record<Side, number>>;
  readonly changed: number;
  /** How many keys have several differing rows on one side. Those count as removed and added. */
  readonly repeatedKeys: number;
  /** With a key: for each column, in how many of the changed rows it differs. */
  readonly changedIn?: readonly number[];
  /** With no key: for each column, how many of its values only one side has, unless they were too many to count. */
  readonly valuesOnly?: readonly (ValueCounts | undefined)[];
  readonly examples: Readonly<Record<Side, readonly Surplus[]>> & { readonly changed: readonly ChangedRow[] };
}

const EXACT = { relative: 0, absolute: 0 };

export class Tally {
  private readonly totals = { a: 0, b: 0 };
  private readonly only = { a: 0, b: 0 };
  private changed = 0;
  private repeatedKeys = 0;
  private readonly changedIn = this.columns.map(() => 0);
  private readonly examples = { a: [] as Surplus[], b: [] as Surplus[], changed: [] as ChangedRow[] };
  private readonly bags = this.columns.some(({ isKey }) => isKey) ? undefined : new ColumnBags(this.columns);

  private readonly tests = this.columns.map(({ type, tolerance }) => nearnessTest(type, tolerance ?? EXACT));
  private readonly sameKey = equalityOn(this.columns, ({ isKey }) => isKey);
  private readonly sameExactValues = equalityOn(this.columns, ({ isKey, tolerance }) => !isKey && !tolerance);
  private readonly pairing = new NearPairing(
    reachOf(widestTolerance(this.columns)),
    (a, b) => this.tests.every((areNear, i) => areNear(a[i], b[i])),
    (rows) => this.addUnpaired(rows),
  );

  private previous: Row | undefined;
  /** The unpaired rows of the current key, while they may still turn out to be one changed row. */
  private held: Surplus[] = [];
  private keyRepeats = false;

  constructor(
    private readonly columns: readonly ComparedColumn[],
    private readonly exampleCount: number,
  ) {}

  /** Takes the next row of `surplusQuery`. */
  add(row: Row): void {
    const { length } = this.columns;
    const [a, b, position] = [row[length], row[length + 1], row[length + 2]] as number[];
    this.totals.a += a;
    this.totals.b += b;
    if (a === b) return;
    if (this.previous && !this.sameKey(this.previous, row)) this.endKey();
    else if (this.previous && !this.sameExactValues(this.previous, row)) this.pairing.flush();
    this.previous = row;
    this.pairing.add({ side: a > b ? 'a' : 'b', values: row, count: Math.abs(a - b), position });
  }

  finish(): RowChanges {
    this.endKey();
    const { totals, only, changed, repeatedKeys, examples, bags, changedIn } = this;
    return { totals, only, changed, repeatedKeys, examples, ...(bags ? { valuesOnly: bags.finish() } : { changedIn }) };
  }

  private addUnpaired(rows: Surplus): void {
    this.bags?.add(rows);
    this.held.push(rows);
    if (!this.bags && !this.keyRepeats) {
      const isAlone = rows.count === 1 && this.held.every((other) => other === rows || other.side !== rows.side);
      if (isAlone) return;
      this.keyRepeats = true;
      this.repeatedKeys++;
    }
    this.releaseHeld();
  }

  private endKey(): void {
    this.pairing.flush();
    this.keyRepeats = false;
    const { held } = this;
    if (held.length === 2) {
      const [a, b] = held[0].side === 'a' ? held : held.toReversed();
      this.addChanged(a.values, b.values);
      this.held = [];
    }
    this.releaseHeld();
  }

  private releaseHeld(): void {
    for (const rows of this.held.splice(0)) {
      this.only[rows.side] += rows.count;
      if (this.examples[rows.side].length < this.exampleCount) this.examples[rows.side].push(rows);
    }
  }

  private addChanged(a: Row, b: Row): void {
    const columns = this.tests.flatMap((areNear, i) => (areNear(a[i], b[i]) ? [] : [i]));
    this.changed++;
    for (const index of columns) this.changedIn[index]++;
    if (this.examples.changed.length < this.exampleCount) this.examples.changed.push({ a, b, columns });
  }
}

function equalityOn(
  columns: readonly ComparedColumn[],
  counts: (column: ComparedColumn) => boolean,
): (a: Row, b: Row) => boolean {
  const parts = columns.flatMap((column, index) =>
    counts(column) ? [{ index, compare: comparatorFor(column.type) }] : [],
  );
  return (a, b) => parts.every(({ index, compare }) => compare(a[index], b[index]) === 0);
}
