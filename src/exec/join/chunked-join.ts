import type { MemoryPool, Reservation } from '../../memory';
import { zeroed } from '../../memory/addresses';
import type { Batch } from '../../vectors/batch';
import { BatchBuilder } from '../../vectors/batch-builder';
import { JoinIndex, type JoinTable } from './join-table';
import type { Prober } from './prober';

/** Rows that can be read any number of times. */
export interface RereadableRows {
  readonly length: number;
  read(): Iterable<Batch>;
}

export const rowsOf = (batch: Batch): RereadableRows => ({
  length: batch.length,
  read: () => (batch.length > 0 ? [batch] : []),
});

/** What one join at a time may use. Flags outlive the tables that they are for. */
export interface JoinMemory {
  readonly tables: Reservation;
  readonly flags: Reservation;
}

export const joinMemory = (pool: MemoryPool, holder: string): JoinMemory => ({
  tables: pool.reserve(holder),
  flags: pool.reserve(holder),
});

/**
 * A join whose held rows need not fit in memory. They are loaded a chunk at a time, and the streamed rows are read once
 * for each chunk, so no key is too common for it. If one chunk holds them all, it is loaded only once.
 */
export class ChunkedJoin {
  private readonly matched: Uint8Array;
  private whole: JoinTable | undefined;

  constructor(
    private readonly prober: Prober,
    private readonly held: RereadableRows,
    private readonly memory: JoinMemory,
    private readonly chunkRows = Number.POSITIVE_INFINITY,
  ) {
    this.matched = zeroed(memory.flags.bytes(prober.pairing.held.unpairedRows === 'none' ? 0 : held.length));
  }

  /** May be called many times, each with more of the streamed side. */
  *stream(streamed: RereadableRows): Generator<Batch> {
    if (streamed.length === 0) return;
    if (this.held.length === 0 && this.prober.pairing.streamed.unpairedRows === 'none') return;
    let flags: Uint8Array | undefined;
    for (const { table, isLast } of this.chunks()) {
      if (!isLast) flags ??= zeroed(this.memory.flags.bytes(streamed.length));
      let row = 0;
      for (const batch of streamed.read()) {
        yield* this.prober.probe(table, batch, flags?.subarray(row, row + batch.length), isLast);
        row += batch.length;
      }
    }
    if (flags) this.memory.flags.free(flags);
  }

  *finish(): Generator<Batch> {
    if (this.matched.length > 0) {
      for (const { table } of this.chunks()) yield* this.prober.unpairedHeldRows(table, 0, table.index.rows);
    }
    this.memory.tables.release();
    this.memory.flags.release();
  }

  private *chunks(): Generator<{ table: JoinTable; isLast: boolean }> {
    const { held, prober } = this;
    const memory = this.memory.tables;
    if (!this.whole) {
      memory.release();
      const chunk = new BatchBuilder(prober.heldTypes, memory);
      let start = 0;
      for (const batch of held.read()) {
        chunk.append(batch);
        const isFull =
          chunk.length >= this.chunkRows || !memory.canGrow(2 * chunk.byteSize + 24 * chunk.length - memory.size);
        if (!isFull || start + chunk.length === held.length) continue;
        const rows = chunk.length;
        const table = this.tableOf(chunk, start);
        yield { table, isLast: false };
        memory.free(table.index.heads);
        start += rows;
        chunk.clear();
      }
      const table = this.tableOf(chunk, start);
      if (start > 0) return yield { table, isLast: true };
      this.whole = table;
    }
    yield { table: this.whole, isLast: true };
  }

  private tableOf(chunk: BatchBuilder, start: number): JoinTable {
    const index = new JoinIndex(this.memory.tables.int32s(JoinIndex.lengthFor(chunk.length)), chunk.length);
    chunk.append(this.prober.trailer);
    const batch = chunk.batch();
    this.prober.buildIndex(index, batch);
    return { batch, index, matched: this.matched.subarray(start) };
  }
}
