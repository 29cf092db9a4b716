import type { Selector } from '../../expr/evaluate';
import { type Column, conjuncts } from '../../expr/expr';
import type { Arena } from '../../memory';
import { outputAddress, zeroed } from '../../memory/addresses';
import { kernel } from '../../memory/kernel';
import type { JoinSide, Pairing } from '../../planner/physical';
import { BOOLEAN, type DataType } from '../../types';
import { ConstantVector, gatherFlags, gatherInt32s, Int32Vector } from '../../vectors';
import { BATCH_ROWS, Batch, type BatchColumn, rowsFlagged } from '../../vectors/batch';
import { combinedNulls, setFlags } from '../../vectors/kernels';
import { findUnequal } from '../hash/equal-rows';
import { typesOf } from '../operator';
import type { Workspace } from '../workspace';
import { Candidates, type Pairs } from './candidates';
import type { JoinIndex, JoinTable } from './join-table';

const positionsIn = (all: readonly Column[], some: readonly Column[]): number[] => {
  const positions = new Map(all.map(({ id }, position) => [id, position]));
  return some.map(({ id }) => positions.get(id) as number);
};

export const keyPositionsOf = (side: JoinSide): number[] => positionsIn(side.columns, side.keys);

const NOTHING = new Batch(0, []);

/** Joins streamed batches with a table of held rows. Every kind of join, by every strategy, comes down to this. */
export class Prober {
  readonly heldTypes: readonly DataType[];
  private readonly heldKeys: readonly number[];
  private readonly streamedKeys: readonly number[];
  /** Where the output's columns are among the streamed side's, the held side's and the mark. */
  private readonly outputPositions: readonly number[];
  private readonly residual: Selector | undefined;
  private readonly batchRows: number;
  private readonly batchArena: Arena;
  private readonly roundArena: Arena;

  constructor(
    readonly pairing: Pairing,
    workspace: Workspace,
  ) {
    const { held, streamed, residual, output, mark } = pairing;
    const both = [...streamed.columns, ...held.columns];
    this.heldTypes = typesOf(held.columns);
    this.heldKeys = keyPositionsOf(held);
    this.streamedKeys = keyPositionsOf(streamed);
    this.outputPositions = positionsIn(mark ? [...both, mark] : both, output);
    this.residual = conjuncts(residual).length > 0 ? workspace.evaluator(both).selector(residual) : undefined;
    this.batchRows = workspace.batchRows;
    this.batchArena = workspace.arena();
    this.roundArena = workspace.arena();
  }

  /** What must follow the held rows in a table. */
  get trailer(): Batch {
    const rows = this.padsStreamedRows ? [this.heldTypes.map(() => null)] : [];
    return Batch.fromRows(this.heldTypes, rows);
  }

  /** A row with a NULL key matches nothing, unless that key is compared by `<=>`. */
  hashHeldRows(index: JoinIndex, held: Batch, firstRow: number): void {
    for (let start = 0; start < held.length; start += BATCH_ROWS) {
      const arena = this.roundArena.reset();
      const rows = held.pick(this.heldKeys).slice(start, Math.min(held.length, start + BATCH_ROWS));
      const keys = rows.vectors();
      const skipped = combinedNulls(
        keys.filter((_, key) => !this.pairing.nullSafe[key]),
        arena,
      );
      index.noteHashes(firstRow + start, index.hashesOf(keys, rows.length, arena), skipped);
    }
  }

  /** Builds a whole index on this thread. */
  buildIndex(index: JoinIndex, held: Batch): void {
    index.clear();
    this.hashHeldRows(index, held.slice(0, index.rows), 0);
    index.link(0, 1, this.roundArena.reset());
  }

  /**
   * When the held rows fill several tables, a batch is probed against each in turn. `matched` then carries what is known
   * of its rows from one to the next, and only the last can tell that a row has no match.
   */
  *probe(table: JoinTable, batch: Batch, matched?: Uint8Array, isLastTable = true): Generator<Batch> {
    const { pairs, streamed } = this.pairing;
    const arena = this.batchArena.reset();
    const flags = matched ?? zeroed(arena.bytes(batch.length));
    const { hashes, rows: sifted } = table.index.sift(batch.pick(this.streamedKeys).vectors(), batch.length, arena);
    const rows = pairs ? sifted : this.unsettledRows(table, batch, hashes, sifted, flags);
    const candidates = new Candidates(table.index, hashes, rows, arena);
    const pads = this.padsStreamedRows && isLastTable;
    let judged = 0;
    do {
      const found = this.matches(table, batch, candidates.next(this.batchRows, false, this.roundArena.reset()));
      this.record(found, table, flags);
      const next = candidates.currentRow;
      if (pads)
        yield* this.pairedRows(table, batch, this.withPadding(found, flags, judged, next ?? batch.length, table));
      else yield* pairs ? this.pairedRows(table, batch, found) : [NOTHING];
      judged = next ?? batch.length;
      if (this.needsOneMatch && next !== undefined && flags[next]) candidates.skipCurrentRow();
    } while (candidates.currentRow !== undefined);
    if (isLastTable && !pairs && streamed.unpairedRows !== 'none') yield this.unpairedRows('streamed', batch, flags);
  }

  /** The held rows in a range that the join gives on their own. Only once every streamed row has been probed. */
  *unpairedHeldRows(table: JoinTable, start: number, end: number): Generator<Batch> {
    for (let from = start; from < end && this.pairing.held.unpairedRows !== 'none'; from += this.batchRows) {
      const until = Math.min(end, from + this.batchRows);
      yield this.unpairedRows('held', table.batch.slice(from, until), table.matched.subarray(from, until));
    }
  }

  private get padsStreamedRows(): boolean {
    return this.pairing.pairs && this.pairing.streamed.unpairedRows !== 'none';
  }

  private get needsOneMatch(): boolean {
    return !this.pairing.pairs && this.pairing.held.unpairedRows === 'none';
  }

  /** Where only the fact of a match counts, a row's first candidate usually settles it, however often its key repeats. */
  private unsettledRows(
    table: JoinTable,
    batch: Batch,
    hashes: Int32Array,
    rows: Int32Array,
    flags: Uint8Array,
  ): Int32Array {
    if (!this.needsOneMatch && this.residual) return rows;
    const arena = this.batchArena;
    const first = new Candidates(table.index, hashes, rows, arena).next(rows.length, true, arena);
    const { streamed, held } = this.matches(table, batch, first);
    // A held row that has matched before was marked together with all the others of its key.
    const marked = this.needsOneMatch ? null : gatherFlags(table.matched, held, arena);
    if (this.needsOneMatch) setFlags(flags, streamed);
    else if (marked) setFlags(flags, gatherInt32s(streamed, rowsFlagged(marked, 1, arena), arena));
    return rowsFlagged(flags, 0, arena, first.streamed);
  }

  private matches(table: JoinTable, batch: Batch, candidates: Pairs): Pairs {
    if (candidates.held.length === 0) return candidates;
    const arena = this.roundArena;
    const narrow = ({ streamed, held }: Pairs, kept: Int32Array): Pairs => ({
      streamed: gatherInt32s(streamed, kept, arena),
      held: gatherInt32s(held, kept, arena),
    });
    const unequal = table.index.denseBounds ? null : this.unequalKeys(table, batch, candidates);
    const equal = unequal ? narrow(candidates, rowsFlagged(unequal, 0, arena)) : candidates;
    return this.residual ? narrow(equal, this.residual(this.sideBySide(table, batch, equal), arena)) : equal;
  }

  private unequalKeys(table: JoinTable, batch: Batch, { streamed, held }: Pairs): Uint8Array | null {
    const [streamedKeys, heldKeys] = [batch.pick(this.streamedKeys), table.batch.pick(this.heldKeys)];
    return findUnequal(streamedKeys.vectors(), streamed, heldKeys.vectors(), held, this.roundArena);
  }

  private record({ streamed, held }: Pairs, { matched }: JoinTable, flags: Uint8Array): void {
    if (this.pairing.streamed.unpairedRows !== 'none') setFlags(flags, streamed);
    if (this.pairing.held.unpairedRows !== 'none') setFlags(matched, held);
  }

  /** Pairs each unmatched streamed row from `start` up to `end` with the row of NULLs, keeping the streamed rows' order. */
  private withPadding(found: Pairs, flags: Uint8Array, start: number, end: number, table: JoinTable): Pairs {
    const capacity = found.held.length + end - start;
    const [streamed, held] = [this.roundArena.int32s(capacity), this.roundArena.int32s(capacity)];
    const matched = [
      outputAddress(found.streamed),
      outputAddress(found.held),
      found.held.length,
      outputAddress(flags),
    ] as const;
    const count = kernel.padPairs(
      ...matched,
      start,
      end,
      table.index.rows,
      outputAddress(streamed),
      outputAddress(held),
    );
    return { streamed: streamed.subarray(0, count), held: held.subarray(0, count) };
  }

  private *pairedRows(table: JoinTable, batch: Batch, pairs: Pairs): Generator<Batch> {
    const joined = this.sideBySide(table, batch, pairs).pick(this.outputPositions);
    let at = 0;
    do {
      yield joined.slice(at, Math.min(joined.length, at + this.batchRows));
      at += this.batchRows;
    } while (at < joined.length);
  }

  private sideBySide(table: JoinTable, batch: Batch, { streamed, held }: Pairs): Batch {
    const arena = this.roundArena;
    const left =
      streamed.length === batch.length && kernel.isCounting(outputAddress(streamed), batch.length)
        ? batch
        : batch.take(streamed, arena);
    return left.beside(table.batch.take(held, arena).columns);
  }

  private unpairedRows(side: 'held' | 'streamed', batch: Batch, matched: Uint8Array): Batch {
    const arena = this.roundArena.reset();
    const { held, streamed } = this.pairing;
    const { unpairedRows } = this.pairing[side];
    const rows =
      unpairedRows === 'marked'
        ? batch
        : batch.take(rowsFlagged(matched, unpairedRows === 'matched' ? 1 : 0, arena), arena);
    const nulls = ({ columns }: JoinSide): BatchColumn[] =>
      columns.map(({ type }) => new ConstantVector(type, null, rows.length, arena));
    const columns = side === 'held' ? [...nulls(streamed), ...rows.columns] : [...rows.columns, ...nulls(held)];
    if (unpairedRows === 'marked') columns.push(new Int32Vector(BOOLEAN, Int32Array.from(matched)));
    return new Batch(rows.length, columns).pick(this.outputPositions);
  }
}
