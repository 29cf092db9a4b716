import type { Block } from '../spill/block-store';
import type { DataType } from '../types';
import type { Pipeline } from './stage';

/** Rows that are ready to flow: pipelines that lack only a sink. */
export interface Stream {
  readonly pipelines: readonly Pipeline[];
  /** Each frees something that the pipelines read, once they have run. */
  readonly releases: readonly (() => void)[];
  /** Whether the pipelines must run on the main thread alone. */
  readonly isSerial: boolean;
  /** Whether the query asked for the order that the rows are in, which must then be kept. */
  readonly isSorted: boolean;
}

const PIECE_BYTES = 256 * 1024;

export function streamOf(source: Pipeline['source'], pieces: number, ...releases: (() => void)[]): Stream {
  return { pipelines: pieces > 0 ? [{ source, pieces, steps: [] }] : [], releases, isSerial: false, isSorted: false };
}

export function streamOfBlocks(
  id: string,
  types: readonly DataType[],
  blocks: readonly Block[],
  release: () => void,
): Stream {
  const pieces: Block[][] = [];
  let bytes = PIECE_BYTES;
  for (const block of blocks) {
    if (bytes >= PIECE_BYTES) {
      pieces.push([]);
      bytes = 0;
    }
    pieces[pieces.length - 1].push(block);
    bytes += block.bytes;
  }
  return streamOf({ kind: 'blocks', id, types, pieces }, pieces.length, release);
}

export function andThen(stream: Stream, step: Pipeline['steps'][number]): Stream {
  return {
    ...stream,
    pipelines: stream.pipelines.map((pipeline) => ({ ...pipeline, steps: [...pipeline.steps, step] })),
  };
}

export function concatenate(streams: readonly Stream[]): Stream {
  return {
    pipelines: streams.flatMap((stream) => stream.pipelines),
    releases: streams.flatMap((stream) => stream.releases),
    isSerial: streams.some((stream) => stream.isSerial),
    isSorted: streams.some((stream) => stream.isSorted),
  };
}
