// A window function gives each row a value that depends on the other rows of its partition. The rows arrive sorted by
// partition and order, so one partition is computed at a time (`./partition`). A row's **frame** is the run of rows
// that its function sees (`./frames`), and rows that tie under ORDER BY are **peers**.
import type { Projection } from '../../expr/evaluate';
import type { Column, Expr } from '../../expr/expr';
import { rebind } from '../../expr/rebind';
import { functionsOf } from '../../functions/registry';
import type { Arena } from '../../memory';
import { inputAddress, outputAddress } from '../../memory/addresses';
import { kernel } from '../../memory/kernel';
import { needsDistances, type WindowOperator } from '../../planner/physical';
import type { WindowCall } from '../../planner/plan';
import type { BlockStore } from '../../spill/block-store';
import { GROUP_LENGTH, KEY, PAYLOAD } from '../../spill/merge';
import { RowContainer } from '../../spill/row-container';
import { BOOLEAN, type DataType } from '../../types';
import type { Value } from '../../types/values';
import { Int32Vector, type TextVector } from '../../vectors';
import { Batch } from '../../vectors/batch';
import { builderOf, type VectorBuilder } from '../../vectors/builder';
import { type Step, typesOf } from '../operator';
import type { Workspace } from '../workspace';
import { framedAggregate } from './framed-aggregate';
import { type CallLayout, distanceFor, FramedPartition } from './frames';
import { BatchRows, type PartitionRows, StoredRows } from './partition';

type Evaluator = (row: number) => Value;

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
  private readonly openers: readonly ((rows: PartitionRows) => Evaluator)[];
  private readonly open: RowContainer;
  private readonly inputArena: Arena;
  private readonly outputArena: Arena;
  /** The sort key of the last row seen, and the length of its partition's part. */
  private last: { readonly key: Buffer; readonly groupLength: number } | undefined;

  constructor(
    private readonly op: WindowOperator,
    input: readonly Column[],
    workspace: Workspace,
  ) {
    const exprs: Expr[] = [...input];
    const orderValue = needsDistances(op) ? exprs.push(op.orderBy[0].expr) - 1 : -1;
    const firstArguments = op.calls.map(({ args }) => exprs.push(...args) - args.length);
    this.openers = op.calls.map((call, index) => {
      return this.openerOf(
        call,
        { startsPeers: exprs.length, orderValue, firstArgument: firstArguments[index] },
        workspace,
      );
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

    const results = this.newResults();
    for (let index = 0; index + 1 < partitionStarts.length; index++) {
      const rows = new BatchRows(batch, partitionStarts[index], partitionStarts[index + 1] - partitionStarts[index]);
      this.compute(
        this.openers.map((open) => open(rows)),
        0,
        rows.size,
        results,
      );
    }
    yield this.output(batch.slice(first, last), results);
    this.open.add(batch.slice(last, batch.length));
  }

  /** Computes the partition that has been gathering. */
  *endPiece(): Generator<Batch> {
    if (this.open.length === 0) return;
    const blocks = this.open.takeBlocks();
    const rows = new StoredRows(blocks, this.types, this.store);
    const evaluators = this.openers.map((open) => open(rows));
    let start = 0;
    for (const batch of this.store.read(blocks, this.types)) {
      const results = this.newResults();
      this.compute(evaluators, start, start + batch.length, results);
      yield this.output(batch, results);
      start += batch.length;
    }
    rows.release();
    this.store.free(blocks);
  }

  private openerOf(call: WindowCall, layout: CallLayout, { context }: Workspace): (rows: PartitionRows) => Evaluator {
    const distance = layout.orderValue >= 0 ? distanceFor(this.op.orderBy[0]) : undefined;
    const framed = (rows: PartitionRows): FramedPartition => new FramedPartition(rows, layout, call.frame, distance);
    if (functionsOf(context).find(call.name)?.kind === 'window') {
      const binding = rebind('window', call, context);
      return (rows) => binding.open(framed(rows));
    }
    const { fold } = rebind('aggregate', call, context);
    return (rows) => framedAggregate(fold, call.args.length, call.distinct, framed(rows));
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

  private newResults(): VectorBuilder[] {
    const arena = this.outputArena.reset();
    return typesOf(this.op.calls.map(({ column }) => column)).map((type) => builderOf(type, arena));
  }

  private compute(
    evaluators: readonly Evaluator[],
    start: number,
    end: number,
    results: readonly VectorBuilder[],
  ): void {
    for (let call = 0; call < evaluators.length; call++) {
      for (let row = start; row < end; row++) results[call].push(evaluators[call](row));
    }
  }

  private output(batch: Batch, results: readonly VectorBuilder[]): Batch {
    return batch.pick(this.inputPositions).beside(results.map((result) => result.vector()));
  }
}
