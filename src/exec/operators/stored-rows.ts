import type { Expr } from '../../expr/expr';
import type { ValuesScan } from '../../planner/physical';
import type { Block, BlockStore } from '../../spill/block-store';
import { RowContainer } from '../../spill/row-container';
import type { DataType } from '../../types';
import type { Value } from '../../types/values';
import { Batch } from '../../vectors/batch';
import { atOnce, type Sink, type Source, typesOf } from '../operator';
import type { Workspace } from '../workspace';

export interface CollectedPiece {
  readonly piece: number;
  readonly blocks: readonly Block[];
}

/** Keeps its rows by piece, so that they can be read back in the order that one thread would have given. */
export function collectSink(types: readonly DataType[], store: BlockStore): Sink<CollectedPiece[]> {
  const rows = new RowContainer(store, types);
  const pieces: CollectedPiece[] = [];
  return {
    push: (batch) => void rows.add(batch),
    flush: (piece, pieceEnded) =>
      void (pieceEnded && rows.length > 0 && pieces.push({ piece, blocks: rows.takeBlocks() })),
    finish: () => atOnce(pieces),
  };
}

export function inPieceOrder(byThread: readonly (readonly CollectedPiece[])[]): Block[] {
  return byThread
    .flat()
    .sort((a, b) => a.piece - b.piece)
    .flatMap(({ blocks }) => blocks);
}

export function blocksSource(
  pieces: readonly (readonly Block[])[],
  types: readonly DataType[],
  store: BlockStore,
  isLastRead?: boolean,
): Source {
  return { read: (piece) => store.read(pieces[piece], types, isLastRead) };
}

export function valuesSource({ rows, columns }: ValuesScan, workspace: Workspace): Source {
  const evaluator = workspace.evaluator([]);
  const arena = workspace.arena();
  const evaluate = (expr: Expr): Value =>
    expr.kind === 'literal'
      ? expr.value
      : evaluator.projection([expr])(new Batch(1, []), arena.reset()).vector(0).get(0);
  return {
    *read() {
      for (let at = 0; at < rows.length; at += workspace.batchRows) {
        yield Batch.fromRows(
          typesOf(columns),
          rows.slice(at, at + workspace.batchRows).map((row) => row.map(evaluate)),
        );
      }
    },
  };
}
