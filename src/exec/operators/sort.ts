import type { Column, Expr } from '../../expr/expr';
import type { Allocator } from '../../memory';
import type { SortKey } from '../../planner/plan';
import type { Block, BlockStore } from '../../spill/block-store';
import { keyedTypes, Sorter, type TopRanks } from '../../spill/external-sort';
import { type KeyRange, mergeRuns, PAYLOAD, type Run } from '../../spill/merge';
import { BINARY, type DataType, INT } from '../../types';
import { Int32Vector, TextVector, type Vector } from '../../vectors';
import { Batch } from '../../vectors/batch';
import { ASCENDING, SortKeys } from '../../vectors/sort-key';
import { type Sink, type Source, typesOf } from '../operator';
import type { Workspace } from '../workspace';

export interface SortSpec {
  readonly kind: 'sort';
  readonly id: string;
  readonly input: readonly Column[];
  /** The leading keys. Rows that are equal in them go to one thread; without them, rows may be divided anywhere. */
  readonly partitionBy?: readonly Expr[];
  readonly orderBy: readonly SortKey[];
  readonly payload: readonly Expr[];
  readonly topRows?: number;
  readonly topRanks?: TopRanks;
  /** For a join: the positions in `partitionBy` where a NULL matches nothing. */
  readonly nullRejecting?: readonly number[];
}

/** A sorter, and the function that gives it input rows along with their keys. */
function sorterFor(
  spec: SortSpec,
  workspace: Workspace,
  runBytes?: number,
): { sorter: Sorter; add(batch: Batch): void } {
  const { partitionBy = [], orderBy, payload, nullRejecting = [] } = spec;
  const evaluator = workspace.evaluator(spec.input);
  const keyExprs = [...partitionBy, ...orderBy.map((key) => key.expr)];
  const keyPositions = [...keyExprs.keys()];
  const evaluateKeys = evaluator.projection(keyExprs);
  const evaluatePayload = evaluator.projection(payload);
  const sorter = new Sorter(workspace.store(spec.id), keyedTypes(payload.map((expr) => expr.type)), {
    ...spec,
    runBytes,
  });
  const arena = workspace.arena();
  /** Under a limit, the first key alone turns most rows away, and their other keys need not be fetched or encoded. */
  const candidatesOf = (keyed: Batch): Batch => {
    if (!sorter.hasCutoff || partitionBy.length > 0 || orderBy.length < 2) return keyed;
    const firstKeys = new SortKeys([keyed.vector(0)], keyed.length, arena).write([orderBy[0]]).vector();
    return keyed.take(sorter.candidates(firstKeys, arena) as Int32Array, arena);
  };
  return {
    sorter,
    add(input) {
      const batch = candidatesOf(evaluateKeys(input, arena.reset()).beside(evaluatePayload(input, arena).columns));
      if (batch.length === 0) return;
      const values = batch.pick(keyPositions).vectors();
      const keys = new SortKeys(values, batch.length, arena).write(partitionBy.map(() => ASCENDING));
      const partitionLengths = keys.lengths();
      keys.write(orderBy);
      const groupLengths = spec.partitionBy ? partitionLengths : keys.lengths();
      const key = withoutNullKeys(
        keys.vector(),
        groupLengths,
        nullRejecting.map((index) => values[index]),
        arena,
      );
      const keyed = new Batch(batch.length, [key, new Int32Vector(INT, groupLengths)]);
      sorter.add(keyed.beside(batch.columns.slice(keyPositions.length)));
    },
  };
}

export function sortSink(spec: SortSpec, workspace: Workspace): Sink<Run[]> {
  const { sorter, add } = sorterFor(spec, workspace);
  return { push: (batch) => void add(batch), finish: () => sorter.finish() };
}

/** Rows that have been dealt out by their leading keys. Each piece is sorted by one thread, and keeps its sort keys. */
export interface DealtSortSpec {
  readonly kind: 'dealtSort';
  readonly sort: SortSpec;
  readonly pieces: readonly (readonly Block[])[];
}

/** To sort a piece of this size at once is quicker than to merge its runs, though it outgrows the processor's cache. */
const PIECE_RUN_BYTES = 64 * 2 ** 20;

export function dealtSortSource({ sort, pieces }: DealtSortSpec, workspace: Workspace): Source {
  const { sorter, add } = sorterFor(sort, workspace, PIECE_RUN_BYTES);
  const store = workspace.store(sort.id);
  return {
    *read(piece) {
      for (const batch of store.read(pieces[piece], typesOf(sort.input), true)) {
        add(batch);
        yield batch.slice(0, 0);
      }
      yield* sorter.drain();
    },
  };
}

/** Makes the sort key NULL, and so empty and first, wherever one of `parts` is NULL. */
function withoutNullKeys(
  key: TextVector,
  groupLengths: Int32Array,
  parts: readonly Vector[],
  allocator: Allocator,
): TextVector {
  const masks = parts.flatMap(({ nulls }) => (nulls ? [nulls] : []));
  if (masks.length === 0) return key;
  const nulls = allocator.bytes(key.length).fill(0);
  for (const mask of masks) {
    for (let row = 0; row < key.length; row++) {
      if (!mask[row]) continue;
      nulls[row] = 1;
      key.ends[row] = key.starts[row];
      groupLengths[row] = 0;
    }
  }
  return new TextVector(BINARY, key.bytes, key.starts, key.ends, nulls, key.view);
}

export interface SortedSpec {
  readonly kind: 'sorted';
  readonly id: string;
  readonly payload: readonly DataType[];
  readonly runs: readonly Run[];
  readonly ranges: readonly KeyRange[];
  /** Whether the reader wants the sort keys too. */
  readonly keyed: boolean;
}

export function sortedSource({ runs, ranges, payload, keyed }: SortedSpec, store: BlockStore): Source {
  const positions = payload.map((_, index) => PAYLOAD + index);
  return {
    *read(piece) {
      for (const batch of mergeRuns(runs, ranges[piece], store, keyedTypes(payload)))
        yield keyed ? batch : batch.pick(positions);
    },
  };
}
