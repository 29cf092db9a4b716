// A hash join. One input is **held**: built into a table. The other is **streamed** past it, and probes it.
import type { Column } from '../../expr/expr';
import type { JoinSide, MapJoin } from '../../planner/physical';
import { type Block, rowsIn } from '../../spill/block-store';
import { BatchBuilder } from '../../vectors/batch-builder';
import { EntryFilter } from '../../vectors/combinations';
import { hashRows } from '../hash/hash-rows';
import { Partitions } from '../hash/partitions';
import { atOnce, type Sink, type Source, type Step, typesOf } from '../operator';
import type { Workspace } from '../workspace';
import { ChunkedJoin, joinMemory, type RereadableRows } from './chunked-join';
import { keyPositionsOf, Prober } from './prober';
import { attach, indexOf, type SharedTable, tableBytes } from './shared-table';

/** Held rows are given to threads in pieces of this many. */
export const UNPAIRED_ROWS_PER_PIECE = 65_536;

export function probeStep(op: MapJoin, shared: SharedTable, workspace: Workspace): Step {
  const table = attach(shared, op, workspace);
  const prober = new Prober(op.pairing, workspace);
  return { push: (batch) => prober.probe(table, batch) };
}

export function unpairedHeldRowsSource(op: MapJoin, shared: SharedTable, workspace: Workspace): Source {
  const table = attach(shared, op, workspace);
  const prober = new Prober(op.pairing, workspace);
  const startOf = (piece: number): number => Math.min(shared.rows, piece * UNPAIRED_ROWS_PER_PIECE);
  return { read: (piece) => prober.unpairedHeldRows(table, startOf(piece), startOf(piece + 1)) };
}

/** Drops, early in the streamed side, rows that a later join will not match. It gives up if it drops too few. */
export function keyFilterStep(
  shared: SharedTable,
  keys: readonly Column[],
  input: readonly Column[],
  workspace: Workspace,
): Step {
  const index = indexOf(shared);
  const positions = keyPositionsOf({ columns: input, keys, unpairedRows: 'none' });
  const arena = workspace.arena();
  const byEntries = new EntryFilter(
    workspace.arena(),
    (entries, scratch) => index.sift([entries], entries.length, scratch).rows,
  );
  let [seen, kept] = [0, 0];
  return {
    push(batch) {
      if (seen > 50_000 && kept > 0.7 * seen) return [batch];
      arena.reset();
      const rows =
        (positions.length === 1 ? byEntries.select(batch.encoded(positions[0]), arena) : undefined) ??
        index.sift(batch.pick(positions).vectors(), batch.length, arena).rows;
      seen += batch.length;
      kept += rows.length;
      return [rows.length < batch.length ? batch.take(rows, arena) : batch];
    },
  };
}

// When the held side does not fit, both sides are dealt out by key, and each partition is joined on its own.

const DEALING_BYTES = 8 * 2 ** 20;

/** Enough partitions that one fits a thread's share of the budget, with its index. */
export function partitionBitsFor(op: MapJoin, held: readonly Block[], { budget }: Workspace): number {
  if (op.pairing.held.keys.length === 0) return 0;
  const share = budget.limit / 8 / budget.terms.threads;
  return Math.max(3, Math.min(9, Math.ceil(Math.log2(tableBytes(held) / share))));
}

export function partitionSink(id: string, side: JoinSide, bits: number, workspace: Workspace): Sink<Block[][]> {
  const memory = workspace.budget.reserve(id);
  const buffer = new BatchBuilder(typesOf(side.columns), memory);
  const partitions = new Partitions(workspace.store(id), { used: 0, count: bits });
  const deal = (): void => {
    const rows = buffer.batch();
    const hashes = hashRows(rows.pick(keyPositionsOf(side)).vectors(), rows.length, memory);
    partitions.deal(hashes, buffer.byteSize, memory, (taken, arena) => rows.take(taken, arena));
    memory.free(hashes);
    buffer.clear();
  };
  return {
    push(batch) {
      buffer.append(batch);
      const bytes = buffer.byteSize + 8 * buffer.length;
      if (bytes > DEALING_BYTES || !memory.canGrow(2 * bytes - memory.size)) deal();
      return undefined;
    },
    finish() {
      deal();
      return atOnce(partitions.blocks);
    },
  };
}

export interface PartitionedJoinSpec {
  readonly kind: 'partitionedJoin';
  readonly op: MapJoin;
  readonly held: readonly (readonly Block[])[];
  readonly streamed: readonly (readonly Block[])[];
}

export function partitionedJoinSource({ op, held, streamed }: PartitionedJoinSpec, workspace: Workspace): Source {
  const store = workspace.store(op.id);
  const memory = joinMemory(workspace.budget, op.id);
  const prober = new Prober(op.pairing, workspace);
  const stored = (blocks: readonly Block[], side: JoinSide): RereadableRows => ({
    length: rowsIn(blocks),
    read: () => store.read(blocks, typesOf(side.columns)),
  });
  return {
    *read(piece) {
      const join = new ChunkedJoin(prober, stored(held[piece], op.pairing.held), memory);
      yield* join.stream(stored(streamed[piece], op.pairing.streamed));
      yield* join.finish();
      store.free(held[piece].concat(streamed[piece]));
    },
  };
}
