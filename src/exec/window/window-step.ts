// A window function gives each row a value that depends on the other rows of its partition. The rows arrive sorted by
// partition and order, so each partition is a run of rows. Small ones are computed many at once (`./whole-partitions`),
// and a large one a row at a time (`./partition`). A row's **frame** is the run of rows that its function sees
// (`./frames`), and rows that tie under ORDER BY are **peers**.
import type { Projection } from '../../expr/evaluate';
import type { Column, Expr } from '../../expr/expr';
import type { Arena, Reservation } from '../../memory';
import { inputAddress, outputAddress } from '../../memory/addresses';
import { kernel } from '../../memory/kernel';
import { needsDistances, type WindowOperator } from '../../planner/physical';
import type { Block, BlockStore } from '../../spill/block-store';
import { GROUP_LENGTH, KEY, PAYLOAD } from '../../spill/merge';
import { RowContainer } from '../../spill/row-container';
import { BOOLEAN, type DataType } from '../../types';
import { Int32Vector, type TextVector } from '../../vectors';
import { Batch } from '../../vectors/batch';
import { BatchBuilder } from '../../vectors/batch-builder';
import type { Step } from '../operator';
import type { Workspace } from '../workspace';
import { BoundCall } from './calls';
import { StoredRows } from './partition';
import { WholePartitions } from './whole-partitions';

/** A gathered partition of up to this many batches and bytes is joined into one batch, for the kernels. */
const MAX_JOINED_BATCHES = 4;
const MAX_JOINED_BYTES = 4 * 2 ** 20;

/**
 * Hive's PTF operator. It takes sorted batches. A partition that lies within a batch is computed in place; one that
 * reaches the batch's end gathers in a row container, which may spill.
 */
export class WindowStep implements Step {
  private readonly store: BlockStore;
  /** Gives the input's columns, then the ORDER BY value and the arguments. A flag for peers is put after them. */
  private readonly prepare: Projection;
  private readonly inputPositions: readonly number[];
  private readonly types: readonly DataType[];
  /** The position of the ORDER BY value, or -1 if no frame needs it. */
  private readonly orderValue: number;
  private readonly calls: readonly BoundCall[];
  /** Holds the states of aggregates while one batch is computed. */
  private readonly memory: Reservation;
  private readonly open: RowContainer;
  private readonly inputArena: Arena;
  private readonly outputArena: Arena;
  /** The sort key of the last row seen, and the length of its partition's part. */
  private last: { readonly key: Buffer; readonly groupLength: number } | undefined;

  constructor(op: WindowOperator, input: readonly Column[], workspace: Workspace) {
    const exprs: Expr[] = [...input];
    const orderValue = needsDistances(op) ? exprs.push(op.orderBy[0].expr) - 1 : -1;
    this.orderValue = orderValue;
    const firstArguments = op.calls.map(({ args }) => exprs.push(...args) - args.length);
    this.memory = workspace.budget.reserve(op.id);
    this.calls = op.calls.map((call, index) => {
      const layout = { startsPeers: exprs.length, orderValue, firstArgument: firstArguments[index] };
      return new BoundCall(call, layout, op.orderBy, workspace.context, this.memory);
    });
    this.store = workspace.store(op.id);
    this.inputArena = workspace.arena();
    this.outputArena = workspace.arena();
    this.prepare = workspace.evaluator(input).projection(exprs);
    this.inputPositions = input.map((_, position) => position);
    this.types = [...exprs.map(({ type }) => type), BOOLEAN];
    this.open = new RowContainer(this.store, this.types);
  }

  *push(keyed: Batch): Generator<Batch> {
    const arena = this.inputArena.reset();
    const { startsPeers, partitionStarts } = this.boundaries(keyed);
    const input = new Batch(keyed.length, keyed.columns.slice(PAYLOAD));
    const batch = this.prepare(input, arena).beside([new Int32Vector(BOOLEAN, startsPeers)]);
    const [first = batch.length, last = batch.length] = [partitionStarts[0], partitionStarts.at(-1)];
    if (first > 0) this.open.add(batch.slice(0, first));
    if (first === batch.length) return;
    yield* this.endPiece();
    if (last > first) {
      const firstRows = partitionStarts.subarray(0, -1);
      kernel.addToAll(outputAddress(firstRows), firstRows.length, -first);
      yield this.computeWhole(batch.slice(first, last), firstRows, this.outputArena.reset());
    }
    this.open.add(batch.slice(last, batch.length));
  }

  /** Computes the partition that has been gathering. */
  *endPiece(): Generator<Batch> {
    const { open, store } = this;
    if (open.length === 0) return;
    const isShort = open.length <= MAX_JOINED_BATCHES * store.batchRows;
    const blocks = open.takeBlocks();
    const isSmall = isShort && blocks.reduce((sum, { bytes }) => sum + bytes, 0) <= MAX_JOINED_BYTES;
    yield* isSmall ? this.computeJoined(blocks) : this.computeStored(blocks);
    store.free(blocks);
  }

  private computeWhole(batch: Batch, firstRows: Int32Array, arena: Arena): Batch {
    const startsPeers = batch.vector(this.types.length - 1) as Int32Vector;
    const measured = this.orderValue >= 0 ? batch.vector(this.orderValue) : undefined;
    const whole = new WholePartitions(firstRows, startsPeers.values, measured, arena);
    const results = this.calls.map((call) => call.onWhole(batch, whole, arena));
    this.memory.release();
    return batch.pick(this.inputPositions).beside(results);
  }

  private *computeJoined(blocks: readonly Block[]): Generator<Batch> {
    const { store, types } = this;
    const arena = this.outputArena.reset();
    const joined = new BatchBuilder(types, arena);
    for (const batch of store.read(blocks, types)) joined.append(batch);
    const output = this.computeWhole(joined.batch(), Int32Array.of(0), arena);
    for (let start = 0; start < output.length; start += store.batchRows) {
      yield output.slice(start, Math.min(output.length, start + store.batchRows));
    }
  }

  private *computeStored(blocks: readonly Block[]): Generator<Batch> {
    const rows = new StoredRows(blocks, this.types, this.store);
    const computers = this.calls.map((call) => call.onStored(rows));
    for (const batch of this.store.read(blocks, this.types)) {
      const arena = this.outputArena.reset();
      yield batch.pick(this.inputPositions).beside(computers.map((compute) => compute(batch.length, arena)));
    }
    rows.release();
  }

  private boundaries(keyed: Batch): { startsPeers: Int32Array; partitionStarts: Int32Array } {
    const keys = keyed.vector(KEY) as TextVector;
    const { bytes, starts, ends } = keys;
    const groupLengths = (keyed.vector(GROUP_LENGTH) as Int32Vector).values;
    const startsPeers = this.inputArena.int32s(keyed.length);
    const found = this.inputArena.int32s(keyed.length + 1);
    const { last } = this;
    const firstKey = bytes.subarray(starts[0], ends[0]);
    const goesOn =
      this.open.length > 0 && last?.key.subarray(0, last.groupLength).equals(firstKey.subarray(0, groupLengths[0]));
    found[0] = 0;
    startsPeers[0] = goesOn && last?.key.equals(firstKey) ? 0 : 1;
    const count = kernel.findGroupStarts(
      ...keys.addresses(),
      inputAddress(groupLengths),
      keyed.length,
      outputAddress(startsPeers),
      outputAddress(found) + 4,
    );
    const end = keyed.length - 1;
    this.last = { key: Buffer.from(bytes.subarray(starts[end], ends[end])), groupLength: groupLengths[end] };
    return { startsPeers, partitionStarts: found.subarray(goesOn ? 1 : 0, count + 1) };
  }
}
