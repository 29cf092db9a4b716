import { displayFormatter } from '../../casts/text-forms';
import type { CommonJoin, JoinInput } from '../../planner/physical';
import { setting } from '../../settings';
import type { BlockStore } from '../../spill/block-store';
import { keyedTypes } from '../../spill/external-sort';
import { KEY, type KeyRange, mergeRuns, PAYLOAD, type Run, SortedCursor } from '../../spill/merge';
import { compareKeys } from '../../spill/radix-sort';
import { RowContainer } from '../../spill/row-container';
import { BINARY } from '../../types';
import type { TextVector } from '../../vectors';
import { ConstantVector } from '../../vectors';
import { Batch, type Flow } from '../../vectors/batch';
import { vectorOf } from '../../vectors/builder';
import { type Source, typesOf } from '../operator';
import type { Workspace } from '../workspace';
import { ChunkedJoin, type JoinMemory, joinMemory, type RereadableRows, rowsOf } from './chunked-join';
import { Prober } from './prober';

export interface CommonJoinSpec {
  readonly kind: 'commonJoin';
  readonly op: CommonJoin;
  /** The sorted runs of each input, by tag. */
  readonly runs: readonly (readonly Run[])[];
  readonly ranges: readonly KeyRange[];
}

/** What an RS keeps of each row of a join's input, after its sort key. The key's values are for the skew warning. */
export const sortedColumnsOf = ({ payload, keys }: JoinInput): JoinInput['payload'] => [...payload, ...keys];

const FIRST_WARNING_ROWS = 1000;

/**
 * Hive's reduce-side join. Rows arrive by key, then by tag. For each key, every input but the last is held in a row
 * container, and the last streams past them.
 *
 * Most groups are a few rows, and a batch of rows costs little more than one, so groups that are known to be small are
 * joined many at a time. Any group that might be large goes through `joinGroup` on its own.
 */
export class CommonJoinSource implements Source {
  private readonly store: BlockStore;
  private readonly probers: readonly Prober[];
  private readonly memories: readonly JoinMemory[];
  /** With three inputs or more, the join of the held ones so far. */
  private readonly partialResults: readonly RowContainer[];
  private readonly cacheRows: number;
  private readonly emitInterval: number;
  private readonly skewRows: number;
  private readonly sameKeys: TextVector;
  private held: RowContainer[];
  /** The groups of skewed keys, on disk: one container for each input. */
  private readonly setAside: RowContainer[][] = [];

  constructor(
    private readonly spec: CommonJoinSpec,
    private readonly workspace: Workspace,
  ) {
    const { context, budget, batchRows } = workspace;
    const { id, pairings } = spec.op;
    this.cacheRows = Math.max(1, setting(context, 'hive.join.cache.size'));
    const interval = setting(context, 'hive.join.emit.interval');
    this.emitInterval = interval > 0 ? interval : batchRows;
    this.skewRows = setting(context, 'hive.optimize.skewjoin')
      ? setting(context, 'hive.skewjoin.key')
      : Number.POSITIVE_INFINITY;
    this.store = workspace.store(id);
    this.probers = pairings.map((pairing) => new Prober(pairing, workspace));
    this.memories = pairings.map(() => joinMemory(budget, id));
    this.partialResults = pairings
      .slice(0, -1)
      .map(({ output }) => new RowContainer(this.store, typesOf(output), this.cacheRows));
    this.sameKeys = new ConstantVector(BINARY, new Uint8Array(0), batchRows, workspace.arena()).flat() as TextVector;
    this.held = this.newContainers();
  }

  *read(piece: number): Flow {
    const { op, runs, ranges } = this.spec;
    const cursors = op.inputs.map((input, tag) => {
      const types = keyedTypes(typesOf(sortedColumnsOf(input)));
      return new SortedCursor(mergeRuns(runs[tag], ranges[piece], this.store, types));
    });
    const smallRows = Math.max(1, Math.min(this.cacheRows, this.emitInterval, this.skewRows, FIRST_WARNING_ROWS));
    for (;;) {
      const live = cursors.filter((cursor) => cursor.hasRow());
      if (live.length === 0) break;
      // Every group below this key is complete in the current batches, and has fewer than `smallRows` rows in each.
      const bound = live
        .map(({ keys, row, length }) => ({ keys, row: Math.min(length, row + smallRows) - 1 }))
        .reduce((a, b) => (compareKeys(b.keys, b.row, a.keys, a.row) < 0 ? b : a));
      const key = vectorOf(BINARY, [bound.keys.get(bound.row)]) as TextVector;
      const below = cursors.map((cursor) =>
        live.includes(cursor) ? cursor.take(cursor.search(key, 0, false)) : undefined,
      );
      yield* this.joinSmallGroups(below);
      yield* key.nulls ? this.passNullKeys(cursors, key) : this.joinGroup(cursors, key);
    }
    for (const group of this.setAside.splice(0)) yield* this.joinSkewedGroup(group);
  }

  private *joinSmallGroups(parts: readonly (Batch | undefined)[]): Generator<Batch> {
    if (!parts.some((part) => part?.length)) return;
    const inputs = parts.map((part, tag) =>
      rowsOf(part?.pick([KEY, ...this.payloadPositions(tag)]) ?? new Batch(0, [])),
    );
    const join = this.lastJoin(yield* this.joinHeld(inputs));
    yield* join.stream(inputs[inputs.length - 1]);
    yield* join.finish();
  }

  /** NULL keys match nothing, so their rows pass through as they come, and are never held together. */
  private *passNullKeys(cursors: readonly SortedCursor[], key: TextVector): Generator<Batch> {
    for (const cursor of cursors) {
      for (const rows of rowsWithKey(cursor, key)) {
        yield* this.joinSmallGroups(cursors.map((other) => (other === cursor ? rows : undefined)));
      }
    }
  }

  private *joinGroup(cursors: readonly SortedCursor[], key: TextVector): Generator<Batch> {
    const last = cursors.length - 1;
    for (let tag = 0; tag < last; tag++) yield* this.hold(tag, rowsWithKey(cursors[tag], key));
    if (this.held.some((rows) => rows.length > this.skewRows)) {
      for (const rows of rowsWithKey(cursors[last], key)) this.held[last].add(rows.pick(this.payloadPositions(last)));
      for (const rows of this.held) rows.moveToDisk();
      this.setAside.push(this.held);
      this.held = this.newContainers();
      return;
    }

    // Whether a row has a match is judged by flags that last for the whole group, so no emit can find a side wrongly empty.
    const join = this.lastJoin(yield* this.joinHeld(this.held.map((rows) => this.withSameKey(rows))));
    for (const rows of rowsWithKey(cursors[last], key)) {
      for (let at = 0; at < rows.length; at += this.emitInterval) {
        const some = rows.slice(at, Math.min(rows.length, at + this.emitInterval)).pick(this.payloadPositions(last));
        yield* join.stream(this.withSameKey(rowsOf(some)));
      }
      yield rows.slice(0, 0);
    }
    yield* join.finish();
    for (const rows of this.held) rows.clear();
  }

  private *hold(tag: number, batches: Iterable<Batch>): Generator<Batch> {
    const { name, payload, keys } = this.spec.op.inputs[tag];
    const container = this.held[tag];
    let warnAt = keys.length > 0 ? FIRST_WARNING_ROWS : Number.POSITIVE_INFINITY;
    for (const batch of batches) {
      container.add(batch.pick(this.payloadPositions(tag)));
      for (; container.length >= warnAt; warnAt *= 4) {
        // The topic holds no key: each size is reported once for each table, however many keys reach it.
        this.workspace.notice(`skew ${this.spec.op.id} ${tag} ${warnAt}`, 0, () => {
          const values = batch.row(0).slice(PAYLOAD + payload.length);
          const key = keys.map(({ type }, index) => displayFormatter(type)(values[index])).join(', ');
          return `table ${name} has ${warnAt} rows for join key ${keys.length === 1 ? key : `(${key})`}`;
        });
      }
      yield batch.slice(0, 0);
    }
  }

  /** Holds whichever side of the last pairing is smaller, with as much of it in memory as the budget allows. */
  private *joinSkewedGroup(group: readonly RowContainer[]): Generator<Batch> {
    const inputs = group.map((rows) => this.withSameKey(rows));
    const [left, right] = [yield* this.joinHeld(inputs), inputs[inputs.length - 1]];
    const { pairing } = this.probers[this.probers.length - 1];
    const swaps = right.length < left.length;
    const prober = new Prober(
      swaps ? { ...pairing, held: pairing.streamed, streamed: pairing.held } : pairing,
      this.workspace,
    );
    const join = new ChunkedJoin(prober, swaps ? right : left, this.memories[this.memories.length - 1]);
    yield* join.stream(swaps ? left : right);
    yield* join.finish();
    for (const rows of group) rows.clear();
  }

  /** Joins all the inputs but the last, from left to right. */
  private *joinHeld(inputs: readonly RereadableRows[]): Generator<Batch, RereadableRows> {
    let joined = inputs[0];
    for (const [index, result] of this.partialResults.entries()) {
      const join = new ChunkedJoin(this.probers[index], joined, this.memories[index], this.cacheRows);
      result.clear();
      for (const flow of [join.stream(inputs[index + 1]), join.finish()]) {
        for (const batch of flow) {
          if (batch.length > 0) result.add(batch);
          yield batch.slice(0, 0);
        }
      }
      joined = result;
    }
    return joined;
  }

  private lastJoin(held: RereadableRows): ChunkedJoin {
    const last = this.probers.length - 1;
    return new ChunkedJoin(this.probers[last], held, this.memories[last], this.cacheRows);
  }

  /** Within one group the key is not stored, so an input that has no other column is only counted. */
  private withSameKey(rows: RereadableRows): RereadableRows {
    const { sameKeys } = this;
    return {
      length: rows.length,
      *read() {
        for (const batch of rows.read())
          yield new Batch(batch.length, [sameKeys.slice(0, batch.length), ...batch.columns]);
      },
    };
  }

  private payloadPositions(tag: number): number[] {
    return this.spec.op.inputs[tag].payload.map((_, index) => PAYLOAD + index);
  }

  private newContainers(): RowContainer[] {
    return this.spec.op.inputs.map(({ payload }) => new RowContainer(this.store, typesOf(payload), this.cacheRows));
  }
}

function* rowsWithKey(cursor: SortedCursor, key: TextVector): Generator<Batch> {
  while (cursor.hasRow()) {
    const rows = cursor.take(cursor.search(key, 0, true));
    if (rows.length === 0) return;
    yield rows;
  }
}
