import type { Column } from '../../expr/expr';
import { rebind } from '../../expr/rebind';
import { fingerprint } from '../../expr/walk';
import type { Accumulator, AggregateBinding, VectorizedAggregate } from '../../functions/definition';
import type { Allocator, Reservation } from '../../memory';
import { zeroed } from '../../memory/addresses';
import type { GroupBy } from '../../planner/physical';
import type { Block, BlockStore } from '../../spill/block-store';
import { sortedRows } from '../../spill/radix-sort';
import { BINARY, type DataType } from '../../types';
import { gatherInt32s } from '../../vectors';
import { type Batch, rowRange } from '../../vectors/batch';
import { ASCENDING, SortKeys } from '../../vectors/sort-key';
import { GroupTable } from '../hash/group-table';
import { Partitions } from '../hash/partitions';
import type { Workspace } from '../workspace';
import { Bypass } from './bypass';
import { CollectingAccumulator, collectedStateOf } from './collecting-accumulator';
import { FoldAccumulator } from './fold-accumulator';
import { splitAggregate } from './split-aggregate';

const PARTITION_BITS = 6;
/** After this many rounds of partitioning the hash has no bits to spare. */
const MAX_DEPTH = 3;

/** A thread's own table may grow to this. A larger one would miss the processor's cache on every row. */
const PARTIAL_TABLE_BYTES = 48 * 2 ** 20;
/** Rows that bypass the table gather up to this, so that each partition gets a block of a useful size. */
const BYPASS_BYTES = 16 * 2 ** 20;

/** Up to this many groups come out in key order, as they do from Hive's one reducer. */
const SORTED_GROUPS = 8192;

function vectorizedFormOf(binding: AggregateBinding): VectorizedAggregate {
  const { vectorized, collects, result } = binding;
  if (vectorized) return vectorized;
  return collects && result.kind === 'array'
    ? {
        stateTypes: collectedStateOf(result),
        create: (memory) => new CollectingAccumulator(result, collects === 'set', memory),
      }
    : { stateTypes: [BINARY], create: (memory) => new FoldAccumulator(binding, memory) };
}

/**
 * Hash aggregation. When its table may grow no further, it deals the groups' partial states out to partitions and starts
 * afresh. One mechanism thus serves for spilling and for merging the work of several threads.
 */
export class Aggregator {
  /** The columns of a batch of partial states: the keys, then each aggregate's state. */
  readonly stateTypes: readonly DataType[];
  readonly store: BlockStore;
  private readonly aggregates: readonly VectorizedAggregate[];
  private readonly keyPositions: readonly number[];
  private readonly statePositions: readonly (readonly number[])[];
  private readonly memory: Reservation;
  private readonly arena = this.workspace.arena();
  private readonly bypass: Bypass | undefined;
  private table!: GroupTable;
  private accumulators!: readonly Accumulator[];
  private partitions: Partitions | undefined;

  constructor(
    private readonly op: GroupBy,
    private readonly workspace: Workspace,
    /** How many times its rows have been partitioned already. */
    private readonly depth: number,
    /** Whether its states will be merged later in any case, so that it may hand one group over several times. */
    private readonly isPartial = false,
  ) {
    const bindings = op.aggregates.map((call) => rebind('aggregate', call, workspace.context));
    this.aggregates = bindings.map((binding, index) => splitAggregate(vectorizedFormOf(binding), op.aggregates[index]));
    const hasCheapStates = bindings.every(({ vectorized, collects, ordered }) => (vectorized || collects) && !ordered);
    this.bypass = isPartial && hasCheapStates && op.keys.length > 0 ? new Bypass() : undefined;
    const types = op.keys.map((key) => key.type);
    this.keyPositions = types.map((_, position) => position);
    this.statePositions = this.aggregates.map(({ stateTypes }) => stateTypes.map((type) => types.push(type) - 1));
    this.stateTypes = types;
    this.store = workspace.store(op.id);
    this.memory = workspace.budget.reserve(op.id);
    this.reset();
  }

  /** Gives the function that adds a batch of input rows. */
  updater(input: readonly Column[]): (batch: Batch, piece: number) => void {
    const { keys, aggregates } = this.op;
    const evaluator = this.workspace.evaluator(input);
    const exprs = [...keys];
    const positions = aggregates.map(({ args }) => args.map((arg) => exprs.push(arg) - 1));
    const evaluate = evaluator.projection(exprs);
    // Calls often have the same filter, which is then tested once.
    const filterKeys = aggregates.map(({ filter }) => filter && fingerprint(filter));
    const filterOf = filterKeys.map((key) => filterKeys.indexOf(key));
    const filters = aggregates.map(({ filter }, index) =>
      filter && filterOf[index] === index ? evaluator.selector(filter) : undefined,
    );
    return (batch, piece) => {
      const arena = this.arena.reset();
      const values = evaluate(batch, arena);
      const groups = this.groupsOf(values);
      const passing = filters.map((filter) => filter?.(batch, arena));
      this.accumulators.forEach((accumulator, index) => {
        const args = values.pick(positions[index]);
        const rows = passing[filterOf[index]];
        if (!rows) accumulator.update(groups, args.vectors(), piece);
        else if (rows.length > 0)
          accumulator.update(gatherInt32s(groups, rows, arena), args.take(rows, arena).vectors(), piece);
      });
      const isFull = this.isFull();
      if (this.bypass?.count(batch.length, this.table.size, isFull) || isFull) this.dealOut();
    };
  }

  merge(states: Batch): void {
    this.arena.reset();
    const groups = this.groupsOf(states);
    this.accumulators.forEach((accumulator, index) => {
      accumulator.merge(groups, states.pick(this.statePositions[index]).vectors());
    });
    if (this.isFull()) this.dealOut();
  }

  /** Hands over all partial states: as one block if they are few and `mayStayWhole`, and otherwise by partition. */
  takeStates(mayStayWhole: boolean): { whole: Block[] } | { partitions: Block[][] } {
    const { size } = this.table;
    if (mayStayWhole && !this.partitions && size <= this.store.batchRows) {
      const groups = rowRange(0, size, this.arena.reset());
      return { whole: size === 0 ? [] : [this.store.put([this.statesOf(groups, this.arena)])] };
    }
    return { partitions: this.takePartitions() };
  }

  /** Gives the finished groups, and is then empty. */
  *results(inKeyOrder: boolean): Generator<Batch> {
    if (this.partitions) {
      const inner = new Aggregator(this.op, this.workspace, this.depth + 1);
      for (const blocks of this.takePartitions()) if (blocks.length > 0) yield* inner.finish(blocks, false);
      return;
    }
    const { table, memory, accumulators, arena } = this;
    const size = this.op.keys.length === 0 ? 1 : table.size;
    for (const accumulator of accumulators) accumulator.grow(size);
    const keys = table.keys.batch();
    const order =
      inKeyOrder && size > 1 && size <= SORTED_GROUPS
        ? sortedRows(
            new SortKeys(keys.vectors(), size, memory).write(this.keyPositions.map(() => ASCENDING)).vector(),
            memory,
          )
        : undefined;
    const step = this.store.rowsPerBlock(size, table.keys.byteSize);
    for (let at = 0; at < size; at += step) {
      const groups = order?.subarray(at, at + step) ?? rowRange(at, Math.min(size, at + step), arena.reset());
      yield keys.take(groups, arena).beside(accumulators.map((accumulator) => accumulator.result(groups, arena)));
    }
    this.reset();
  }

  /** Merges stored partial states, which it frees, and gives the finished groups. */
  *finish(blocks: readonly Block[], inKeyOrder: boolean): Generator<Batch> {
    for (const states of this.store.read(blocks, this.stateTypes, true)) {
      this.merge(states);
      yield states.slice(0, 0);
    }
    yield* this.results(inKeyOrder);
  }

  private groupsOf(batch: Batch): Int32Array {
    const { table, arena } = this;
    const keys = batch.pick(this.keyPositions);
    if (keys.columns.length === 0 && table.size > 0) return zeroed(arena.int32s(batch.length));
    const groups = this.bypass?.isOn ? table.addGroups(keys, arena) : table.groupsOf(keys, arena);
    for (const accumulator of this.accumulators) accumulator.grow(table.size);
    return groups;
  }

  /** Arrays double when they are full, so the next batch may need as much again. */
  private isFull(): boolean {
    const { memory, table, depth } = this;
    const canDivide = table.size > 1 && depth <= MAX_DEPTH && (depth === 0 || table.size > this.store.batchRows);
    const maxBytes = this.bypass?.isOn ? BYPASS_BYTES : PARTIAL_TABLE_BYTES;
    return canDivide && ((this.isPartial && memory.size > maxBytes) || !memory.canGrow(memory.size));
  }

  private dealOut(): Partitions {
    const { table, memory } = this;
    this.partitions ??= new Partitions(this.store, { used: this.depth * PARTITION_BITS, count: PARTITION_BITS });
    this.partitions.deal(table.hashes, table.keys.byteSize, memory, (groups, arena) => this.statesOf(groups, arena));
    this.reset();
    return this.partitions;
  }

  private takePartitions(): Block[][] {
    const { blocks } = this.dealOut();
    this.partitions = undefined;
    return blocks;
  }

  private statesOf(groups: Int32Array, allocator: Allocator): Batch {
    const states = this.accumulators.flatMap((accumulator) => accumulator.state(groups, allocator));
    return this.table.keys.batch().take(groups, allocator).beside(states);
  }

  private reset(): void {
    const { memory } = this;
    memory.release();
    this.table = new GroupTable(this.stateTypes.slice(0, this.keyPositions.length), memory);
    this.accumulators = this.aggregates.map(({ create }) => create(memory));
  }
}
