import type { Column } from '../expr/expr';
import { isSequence, rebind } from '../expr/rebind';
import type {
  CommonJoin,
  GroupBy,
  LimitOperator,
  MapJoin,
  Operator,
  PhysicalPlan,
  ReduceSink,
  TableScan,
} from '../planner/physical';
import { setting } from '../settings';
import { type Block, rowsIn } from '../spill/block-store';
import { keyRanges, type Run } from '../spill/merge';
import { piecesOfStates } from './aggregate/group-by';
import { dealtByKeys, dealtForSorting } from './dealing';
import { unite } from './hash/partitions';
import { sortedColumnsOf } from './join/common-join';
import { partitionBitsFor, UNPAIRED_ROWS_PER_PIECE } from './join/map-join';
import { freeSharedTable, planSharedTable } from './join/shared-table';
import { filterForParent, type KeyFilter, keyFilterOf } from './key-filters';
import { typesOf } from './operator';
import { planScan } from './operators/scan-pieces';
import type { SortSpec } from './operators/sort';
import { inPieceOrder } from './operators/stored-rows';
import type { PipeScans } from './pipe-scans';
import { countPruned, prunedByKeys } from './scan-pruning';
import type { ResultOf, RowOperator, SinkSpec } from './stage';
import { andThen, concatenate, type Stream, streamOf, streamOfBlocks } from './stream';
import type { Workspace } from './workspace';

export interface StageRunner {
  readonly workspace: Workspace;
  /** Runs a stream into a sink, frees what the stream held, and gives each thread's result. */
  run<Spec extends SinkSpec>(stream: Stream, sink: Spec): Promise<ResultOf<Spec>[]>;
  /** Plans to read a copy of standard input, unless that is better read as it comes. */
  readonly pipeScans: PipeScans;
}

/** What an operator's reader has to say. */
interface Demand {
  readonly filters: readonly KeyFilter[];
  /** A LIMIT may stop reading before the end. */
  readonly mayStopEarly: boolean;
}

const ALL_ROWS: Demand = { filters: [], mayStopEarly: false };

/**
 * Turns the operator DAG into stages, and runs them. To open an operator is to run whatever must finish before its first
 * row, and to get a stream that will give its rows. Each stage is thus planned knowing how the earlier ones turned out.
 */
export class Scheduler {
  private readonly operators: ReadonlyMap<string, Operator>;
  private readonly readers = new Map<string, number>();
  private readonly forks = new Map<
    string,
    { readonly blocks: readonly Block[]; readonly isSorted: boolean; unread: number }
  >();
  private readonly workspace: Workspace;

  constructor(
    private readonly plan: PhysicalPlan,
    private readonly runner: StageRunner,
  ) {
    this.workspace = runner.workspace;
    this.operators = new Map(plan.operators.map((op) => [op.id, op]));
    for (const id of plan.operators.flatMap((op) => op.parents)) this.readers.set(id, (this.readers.get(id) ?? 0) + 1);
  }

  async open(op: Operator, demand = ALL_ROWS): Promise<Stream> {
    // This `await` empties the call stack, which a long chain of operators would otherwise overflow.
    await undefined;
    const isFork = this.isFork(op);
    const stream = await (isFork ? this.openFork(op) : this.openOperator(op, demand));
    const passesDown = (filter: KeyFilter): boolean =>
      op.parents.some((_, index) => filterForParent(filter, op, this.parentOf(op, index), index));
    return demand.filters
      .filter((filter) => isFork || !passesDown(filter))
      .sort((a, b) => a.selectivity - b.selectivity)
      .reduce((rows, { table, keys }) => andThen(rows, { kind: 'keyFilter', table, keys, input: op.columns }), stream);
  }

  /** Runs a stream to its end, and keeps its rows in order. */
  async collect(stream: Stream, id: string, columns: readonly Column[]): Promise<Block[]> {
    return inPieceOrder(await this.runner.run(stream, { kind: 'collect', id, types: typesOf(columns) }));
  }

  /** Reads blocks once, and frees them. */
  replay(blocks: readonly Block[], op: Operator): Stream {
    return streamOfBlocks(op.id, typesOf(op.columns), blocks, () => this.workspace.store(op.id).free(blocks));
  }

  private isFork({ id }: Operator): boolean {
    return (this.readers.get(id) ?? 0) > 1;
  }

  private parentOf(op: Operator, index = 0): Operator {
    return this.operators.get(op.parents[index]) as Operator;
  }

  private openParent(
    op: Operator,
    { filters, mayStopEarly }: Demand,
    index = 0,
    own: readonly KeyFilter[] = [],
  ): Promise<Stream> {
    const parent = this.parentOf(op, index);
    const inherited = filters.flatMap((filter) => filterForParent(filter, op, parent, index) ?? []);
    const demand = { filters: [...own, ...inherited], mayStopEarly };
    if (parent.kind !== 'scan' || this.isFork(parent)) return this.open(parent, demand);
    // Key filters that wait until after the query's own filter can still tell the scan what to skip.
    const pruned = prunedByKeys(parent, op.kind === 'filter' ? filters : demand.filters, this.workspace.arena());
    countPruned(parent, pruned, this.workspace.statisticsOf(parent.id).skipped);
    return this.open(pruned, demand);
  }

  /** An operator with several children runs once, and each of them reads its stored rows. */
  private async openFork(op: Operator): Promise<Stream> {
    let fork = this.forks.get(op.id);
    if (!fork) {
      const stream = await this.openOperator(op, ALL_ROWS);
      const blocks = await this.collect(stream, op.id, op.columns);
      fork = { blocks, isSorted: stream.isSorted, unread: this.readers.get(op.id) as number };
      this.forks.set(op.id, fork);
    }
    const shared = fork;
    const release = (): void => {
      if (--shared.unread === 0) this.workspace.store(op.id).free(shared.blocks);
    };
    return { ...streamOfBlocks(op.id, typesOf(op.columns), shared.blocks, release), isSorted: shared.isSorted };
  }

  private async openOperator(op: Operator, demand: Demand): Promise<Stream> {
    const countAs = op.id;
    const step = async (rowOp: RowOperator): Promise<Stream> =>
      andThen(await this.openParent(op, demand), {
        kind: 'operator',
        op: rowOp,
        input: this.parentOf(op).columns,
        countAs,
      });
    switch (op.kind) {
      case 'scan':
        return this.openScan(op, demand);
      case 'values':
        return streamOf({ kind: 'values', op, countAs }, 1);
      case 'filter':
      case 'select': {
        const rows = await step(op);
        const exprs = op.kind === 'filter' ? [op.condition] : op.exprs;
        return { ...rows, isSerial: rows.isSerial || exprs.some((expr) => isSequence(expr, this.workspace.context)) };
      }
      case 'expand':
      case 'generate':
        return step(op);
      case 'groupBy':
        return op.mode === 'complete' ? step(op) : this.openGroupBy(op, demand);
      case 'reduceSink':
        return op.isUnsorted
          ? dealtByKeys(await this.openParent(op, ALL_ROWS), op, this.runner)
          : this.openSorted(op, false);
      case 'window': {
        const sorted = await this.openSorted(this.parentOf(op) as ReduceSink, true);
        return andThen(sorted, { kind: 'operator', op, input: this.parentOf(op).columns, countAs });
      }
      case 'mapJoin':
        return this.openMapJoin(op, demand);
      case 'commonJoin':
        return this.openCommonJoin(op);
      case 'limit':
        return this.openLimit(op);
      case 'script': {
        const input = this.parentOf(op).columns;
        const blocks = await this.collect(await this.openParent(op, ALL_ROWS), op.id, input);
        return streamOf({ kind: 'script', op, input, blocks, countAs }, 1, () =>
          this.workspace.store(op.id).free(blocks),
        );
      }
      case 'union':
      case 'fileSink': {
        const branches: Stream[] = [];
        for (const index of op.parents.keys()) branches.push(await this.openParent(op, demand, index));
        return andThen(concatenate(branches), { kind: 'pass', countAs });
      }
    }
  }

  private async openScan(op: TableScan, { mayStopEarly }: Demand): Promise<Stream> {
    const piped = await this.runner.pipeScans.scanOf(op, mayStopEarly);
    const spec = piped ?? (await planScan(op, this.workspace));
    const stream = streamOf({ ...spec, countAs: op.id }, spec.firstPieces[op.files.length]);
    return { ...stream, isSerial: op.sample !== undefined || (piped !== undefined && !piped.spool) };
  }

  /** Opens the second half of a GROUP BY, which merges the partial states that the first half made. */
  private async openGroupBy(op: GroupBy, demand: Demand): Promise<Stream> {
    const shuffle = this.parentOf(op);
    const partial = this.parentOf(shuffle) as GroupBy;
    const filters = demand.filters.flatMap((filter) => filterForParent(filter, op, shuffle, 0) ?? []);
    const input = this.parentOf(partial);
    let rows = await this.openParent(partial, { ...ALL_ROWS, filters });
    if (op.aggregates.some((call) => rebind('aggregate', call, this.workspace.context).ordered)) {
      // All threads read and filter the rows. Only the aggregate itself takes them one after another.
      const blocks = await this.collect(rows, partial.id, input.columns);
      rows = { ...this.replay(blocks, { ...partial, columns: input.columns }), isSerial: true };
    }
    const states = await this.runner.run(rows, { kind: 'groupBy', id: partial.id, op: partial, input: input.columns });
    const pieces = piecesOfStates(partial, states, this.workspace);
    const partialRows = pieces.flat().reduce((sum, block) => sum + block.rows, 0);
    for (const { id } of [partial, shuffle]) this.workspace.statisticsOf(id).rows += partialRows;
    return streamOf({ kind: 'groups', op, pieces, countAs: op.id }, pieces.length);
  }

  private async sort(rows: Stream, spec: Omit<SortSpec, 'kind'>): Promise<{ runs: Run[]; release: () => void }> {
    const runs = (await this.runner.run(rows, { kind: 'sort', ...spec })).flat();
    return { runs, release: () => this.workspace.store(spec.id).free(runs.flat()) };
  }

  private async openSorted(op: ReduceSink, keyed: boolean): Promise<Stream> {
    const { id, columns, orderBy, topRows, topRanks } = op;
    const spec: SortSpec = {
      kind: 'sort',
      id,
      input: this.parentOf(op).columns,
      payload: columns,
      partitionBy: keyed ? op.partitionBy : undefined,
      orderBy,
      topRows,
      topRanks,
    };
    const rows = await this.openParent(op, ALL_ROWS);
    const dealt = keyed ? await dealtForSorting(rows, spec, this.runner) : undefined;
    if (dealt) return dealt;
    const { runs, release } = await this.sort(rows, spec);
    const ranges = keyRanges(runs);
    const source = { kind: 'sorted', id, payload: typesOf(columns), runs, ranges, keyed, countAs: id } as const;
    return { ...streamOf(source, ranges.length, release), isSorted: true };
  }

  private async openCommonJoin(op: CommonJoin): Promise<Stream> {
    const nullRejecting = op.nullSafe.flatMap((isNullSafe, index) => (isNullSafe ? [] : [index]));
    const sorted = [];
    for (const [tag, input] of op.inputs.entries()) {
      // An input with no reduce sink is in key order already. The sorter notices that, and then only stores the rows.
      const parent = this.parentOf(op, tag);
      const isShuffled = parent.kind === 'reduceSink' && parent.tag !== undefined;
      const rows = isShuffled
        ? andThen(await this.openParent(parent, ALL_ROWS), { kind: 'pass', countAs: parent.id })
        : await this.open(parent);
      const spec = {
        input: parent.columns,
        payload: sortedColumnsOf(input),
        partitionBy: input.keys,
        orderBy: [],
        nullRejecting,
      };
      sorted.push(await this.sort(rows, { ...spec, id: isShuffled ? parent.id : op.id }));
    }
    const runs = sorted.map((input) => input.runs);
    const ranges = keyRanges(runs.flat());
    return streamOf(
      { kind: 'commonJoin', op, runs, ranges, countAs: op.id },
      ranges.length,
      ...sorted.map(({ release }) => release),
    );
  }

  private async openMapJoin(op: MapJoin, demand: Demand): Promise<Stream> {
    const { workspace, runner } = this;
    const { id, pairing } = op;
    const held = await this.collect(
      await this.openParent(op, { ...demand, mayStopEarly: false }, 1),
      id,
      pairing.held.columns,
    );
    // With nothing to match, the other side need not be read, unless the join keeps its unmatched rows.
    const needsMatch = pairing.streamed.unpairedRows === 'none' || pairing.streamed.unpairedRows === 'matched';
    if (rowsIn(held) === 0 && needsMatch && setting(workspace.context, 'hivelet.optimize')) return concatenate([]);
    const shared = planSharedTable(op, held, workspace);
    if (!shared) {
      const bits = partitionBitsFor(op, held, workspace);
      const deal = async (rows: Stream, side: 'held' | 'streamed'): Promise<Block[][]> =>
        unite(await runner.run(rows, { kind: 'partition', id, side: pairing[side], bits }));
      const heldParts = await deal(this.replay(held, { ...op, columns: pairing.held.columns }), 'held');
      const streamedParts = await deal(await this.openParent(op, { ...demand, mayStopEarly: false }), 'streamed');
      return streamOf(
        { kind: 'partitionedJoin', op, held: heldParts, streamed: streamedParts, countAs: id },
        2 ** bits,
      );
    }

    const { table, build } = shared;
    await this.collect(build, id, []);
    const streamed = await this.openParent(op, demand, 0, keyFilterOf(op, table));
    const pieces = pairing.held.unpairedRows === 'none' ? 0 : Math.ceil(table.rows / UNPAIRED_ROWS_PER_PIECE);
    const unpaired = streamOf({ kind: 'unpairedHeldRows', op, table, countAs: id }, pieces, () =>
      freeSharedTable(table, workspace),
    );
    return concatenate([
      andThen(streamed, { kind: 'probe', op, table, countAs: id }),
      { ...unpaired, pipelines: unpaired.pipelines.map((pipeline) => ({ ...pipeline, waitsForEarlier: true })) },
    ]);
  }

  private async openLimit(op: LimitOperator): Promise<Stream> {
    const { id, offset, count } = op;
    const rows = await this.openParent(op, { ...ALL_ROWS, mayStopEarly: true });
    if (this.plan.mode === 'fetch') {
      return { ...andThen(rows, { kind: 'limit', offset, count, endsStage: true, countAs: id }), isSerial: true };
    }
    // Each thread stops once it alone has enough rows. The first of those in piece order are the right ones.
    const enough = andThen(rows, { kind: 'limit', offset: 0, count: offset + count, endsStage: true });
    const blocks = await this.collect(enough, id, op.columns);
    const source = { kind: 'blocks', id, types: typesOf(op.columns), pieces: [blocks] } as const;
    const first = streamOf(source, 1, () => this.workspace.store(id).free(blocks));
    return andThen(first, { kind: 'limit', offset, count, endsStage: false, countAs: id });
  }
}
