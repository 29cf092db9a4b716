// A map join's table is built once, in the shared heap, by all threads together, and then probed by all of them.
// Building has two phases. In the first, each task copies one column or hashes some blocks. In the second, each links
// the rows of one part of the buckets, so no two threads write to one chain, and every chain is in row order.
import { zeroed } from '../../memory/addresses';
import { heapBuffer } from '../../memory/kernel';
import type { MapJoin } from '../../planner/physical';
import { BlockWriter } from '../../spill/block-format';
import { type Block, bytesIn, isInMemory, rowsIn } from '../../spill/block-store';
import { type Source, typesOf } from '../operator';
import type { Pipeline } from '../stage';
import type { Stream } from '../stream';
import type { Workspace } from '../workspace';
import { JoinIndex, type JoinTable } from './join-table';
import { boundsOfKeys, type KeyBounds } from './key-bounds';
import { keyPositionsOf, Prober } from './prober';

/** Where a join's table lies. */
export interface SharedTable {
  readonly block: Block;
  readonly rows: number;
  /** Where its index lies, followed by its `matched` flags. */
  readonly indexOffset: number;
  readonly keyBounds?: KeyBounds;
}

export interface BuildSpec {
  readonly kind: 'buildTable';
  readonly op: MapJoin;
  readonly table: SharedTable;
  readonly blocks: readonly Block[];
  readonly phase: 'fill' | 'link';
  /** Into how many tasks the hashing is divided, and so is the linking. A power of two. */
  readonly parts: number;
}

/** A smaller table is built before another thread would have woken. */
const ROWS_WORTH_SHARING = 100_000;

const indexBytes = (rows: number, bounds?: KeyBounds): number => 4 * JoinIndex.lengthFor(rows, bounds) + rows;

/** About what the table of these blocks would take. */
export const tableBytes = (blocks: readonly Block[]): number => bytesIn(blocks) + indexBytes(rowsIn(blocks));

export function indexOf({ indexOffset, rows, keyBounds }: SharedTable): JoinIndex {
  return new JoinIndex(new Int32Array(heapBuffer, indexOffset, JoinIndex.lengthFor(rows, keyBounds)), rows, keyBounds);
}

function matchedFlagsOf({ indexOffset, rows, keyBounds }: SharedTable): Uint8Array {
  return new Uint8Array(heapBuffer, indexOffset + indexBytes(rows, keyBounds) - rows, rows);
}

export function attach(shared: SharedTable, op: MapJoin, workspace: Workspace): JoinTable {
  return {
    batch: workspace.store(op.id).get(shared.block, typesOf(op.pairing.held.columns), workspace.arena()),
    index: indexOf(shared),
    matched: matchedFlagsOf(shared),
  };
}

function writerOf(op: MapJoin, blocks: readonly Block[], workspace: Workspace): BlockWriter {
  const { heldTypes, trailer } = new Prober(op.pairing, workspace);
  const [store, arena] = [workspace.store(op.id), workspace.arena()];
  return new BlockWriter([...blocks.map((block) => store.get(block, heldTypes, arena)), trailer], arena);
}

function keyBoundsOf({ id, pairing }: MapJoin, blocks: readonly Block[], workspace: Workspace): KeyBounds | undefined {
  const [position, ...others] = keyPositionsOf(pairing.held);
  if (position === undefined || others.length > 0 || pairing.nullSafe[0]) return undefined;
  const [store, arena] = [workspace.store(id), workspace.arena()];
  return boundsOfKeys(
    blocks.map((block) => store.get(block, typesOf(pairing.held.columns), arena).vector(position)),
    arena,
  );
}

/** Sets room aside for the table, if the budget has it, and gives the tasks that build it and then free the blocks. */
export function planSharedTable(
  op: MapJoin,
  blocks: readonly Block[],
  workspace: Workspace,
): { table: SharedTable; build: Stream } | undefined {
  const { budget } = workspace;
  const [rows, bytes] = [rowsIn(blocks), bytesIn(blocks)];
  const isSmall = bytes < 2 ** 16 && !budget.terms.refuseAll;
  const fits = blocks.every(isInMemory) && bytes < 2 ** 30 && budget.canKeep(Math.max(bytes, indexBytes(rows)));
  if (!isSmall && !fits) return undefined;

  const store = workspace.store(op.id);
  const keyBounds = keyBoundsOf(op, blocks, workspace);
  const table = {
    block: store.allocate(writerOf(op, blocks, workspace)),
    rows,
    indexOffset: budget.allocate(indexBytes(rows, keyBounds), op.id),
    keyBounds,
  };
  indexOf(table).clear();
  zeroed(matchedFlagsOf(table));
  workspace.statisticsOf(op.id).peakBytes += table.block.bytes + indexBytes(rows, keyBounds);

  const isSerial = rows < ROWS_WORTH_SHARING;
  const parts = isSerial ? 1 : 2 ** Math.floor(Math.log2(budget.terms.threads));
  const phase = (name: BuildSpec['phase'], pieces: number): Pipeline => ({
    source: { kind: 'buildTable', op, table, blocks, phase: name, parts },
    pieces,
    steps: [],
    waitsForEarlier: name === 'link',
  });
  const pipelines = [phase('fill', op.pairing.held.columns.length + parts), phase('link', parts)];
  return { table, build: { pipelines, releases: [() => store.free(blocks)], isSerial, isSorted: false } };
}

/** Runs the tasks of one phase. They give no rows. */
export function buildSource({ op, table, blocks, phase, parts }: BuildSpec, workspace: Workspace): Source {
  const index = indexOf(table);
  const [store, arena] = [workspace.store(op.id), workspace.arena()];
  const columnCount = op.pairing.held.columns.length;
  let writer: BlockWriter | undefined;

  const hash = (part: number): void => {
    const prober = new Prober(op.pairing, workspace);
    let firstRow = 0;
    for (const [place, block] of blocks.entries()) {
      if (place % parts === part)
        prober.hashHeldRows(index, store.get(block, prober.heldTypes, arena.reset()), firstRow);
      firstRow += block.rows;
    }
  };

  return {
    read(task) {
      if (phase === 'link') index.link(task, parts, arena.reset());
      else if (task >= columnCount) hash(task - columnCount);
      else {
        writer ??= writerOf(op, blocks, workspace);
        writer.writeTo(store.pagesOf(table.block), (column) => column === task);
      }
      return [];
    },
  };
}

export function freeSharedTable({ block, indexOffset }: SharedTable, { budget }: Workspace): void {
  budget.free(block.offset);
  budget.free(indexOffset);
}
