import { rowEncoder } from '../../formats/output';
import type { RowEncoding } from '../../formats/output/encoding';
import { ByteBuilder } from '../../memory/bytes';
import type { Block, BlockStore } from '../../spill/block-store';
import type { Field } from '../../types';
import type { Batch } from '../../vectors/batch';
import type { FetchPosition } from '../execution';
import { atOnce, type Pauses, type Sink } from '../operator';
import type { Workspace } from '../workspace';

export interface DeliverSpec {
  readonly kind: 'deliver';
  readonly id: string;
  readonly fields: readonly Field[];
  /** How to turn the rows into text. It is absent if the client wants batches. */
  readonly encoding?: RowEncoding;
}

type Progress = Pick<FetchPosition, 'rowsRead' | 'rowsLimited'>;

/** Some of a piece's result, on its way to the client. */
export interface ResultChunk extends Progress {
  readonly piece: number;
  readonly endsPiece: boolean;
  /** The piece will never end, so the threads that have run ahead of it must not wait for the client. */
  readonly hasFailed?: boolean;
  /** A batch, or the text of its rows. */
  readonly block?: Block;
}

const CHUNK_BYTES = 256 * 1024;

/** A thread waits for the client once it is this many chunks ahead. */
const CHUNKS_AHEAD = 6;

export class DeliverSink implements Sink<void> {
  private readonly store: BlockStore;
  private readonly encode: ((batch: Batch, out: ByteBuilder) => void) | undefined;
  private readonly text = new ByteBuilder();
  private rows = 0;
  private readonly untaken: Promise<void>[] = [];

  constructor(
    { id, fields, encoding }: DeliverSpec,
    workspace: Workspace,
    private readonly progress: Progress,
    private readonly send: (chunk: ResultChunk) => Promise<void>,
  ) {
    this.store = workspace.store(id);
    this.encode = encoding && rowEncoder(encoding, fields);
  }

  push(batch: Batch, piece: number): Pauses | undefined {
    if (!this.encode) return this.deliver(piece, false, this.store.put([batch], 'memory'));
    this.encode(batch, this.text);
    this.rows += batch.length;
    return this.text.length >= CHUNK_BYTES ? this.flush(piece, false) : undefined;
  }

  flush(piece: number, endsPiece: boolean): Pauses {
    const block = this.rows > 0 ? this.store.putBytes(this.text.contents(), this.rows) : undefined;
    this.text.clear();
    this.rows = 0;
    return this.deliver(piece, endsPiece, block);
  }

  finish(): Pauses {
    return atOnce(undefined);
  }

  private *deliver(piece: number, endsPiece: boolean, block: Block | undefined): Pauses {
    const { rowsRead, rowsLimited } = this.progress;
    this.untaken.push(this.send({ piece, endsPiece, block, rowsRead, rowsLimited }));
    if (this.untaken.length >= CHUNKS_AHEAD) yield this.untaken.shift();
  }
}
