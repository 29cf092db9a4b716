// `explode`, `posexplode` and `inline` make no values: the items stay in their child vectors, and are only pointed to.
import type { TableBinding } from '../../functions/definition';
import type { Arena } from '../../memory';
import { inputAddress, outputAddress } from '../../memory/addresses';
import { kernel } from '../../memory/kernel';
import { INT } from '../../types';
import { gatherInt32s, Int32Vector, type SpanVector, type StructVector } from '../../vectors';
import { Batch, type BatchColumn } from '../../vectors/batch';
import { ArithmeticOperator } from '../../vectors/decimal-steps';
import { withNulls } from '../../vectors/kernels';
import { type Items, itemsOfSpans } from '../../vectors/nested';
import { valuesAt } from '../../vectors/places';
import type { Workspace } from '../workspace';

/** After a join, every row may point to one long list. The items of at most this many batches are listed at once. */
const LISTED_BATCHES = 8;

export class Unnester {
  private readonly batchRows: number;
  private readonly listArena: Arena;
  private readonly outputArena: Arena;

  constructor(
    private readonly unnests: TableBinding['unnests'],
    /** Whether a row with no items is kept, beside NULLs. */
    private readonly isOuter: boolean,
    workspace: Workspace,
  ) {
    this.batchRows = workspace.batchRows;
    this.listArena = workspace.arena();
    this.outputArena = workspace.arena();
  }

  /** Gives each row of the batch beside each of its items. */
  *unnest(batch: Batch, spans: SpanVector): Generator<Batch> {
    const { batchRows } = this;
    const { length } = batch;
    if (length > 1 && spans.itemCount() > LISTED_BATCHES * batchRows) {
      const half = length >> 1;
      yield* this.unnest(batch.slice(0, half), spans.slice(0, half));
      yield* this.unnest(batch.slice(half, length), spans.slice(half, length));
      return;
    }
    const all = this.list(spans);
    for (let start = 0; start < all.rows.length; start += batchRows) {
      const [rows, places] = [all.rows, all.places].map((numbers) => numbers.subarray(start, start + batchRows));
      const kept = batch.take(rows, this.outputArena.reset());
      const positions = this.unnests === 'positions' ? [this.positionsOf(spans, { rows, places })] : [];
      yield kept.beside([...positions, ...this.itemsAt(spans, places)]);
    }
  }

  private list(spans: SpanVector): Items {
    const arena = this.listArena.reset();
    if (!this.isOuter) return spans.items(arena);
    const [starts, ends] = [arena.int32s(spans.length), arena.int32s(spans.length)];
    const padded = [outputAddress(starts), outputAddress(ends)] as const;
    kernel.padEmptySpans(inputAddress(spans.starts), inputAddress(spans.ends), spans.length, ...padded);
    return itemsOfSpans(starts, ends, arena);
  }

  private itemsAt(spans: SpanVector, places: Int32Array): readonly BatchColumn[] {
    const { encodedChildren } = spans;
    const items =
      this.unnests === 'fields'
        ? (spans.children[0] as StructVector).fields
        : new Batch(encodedChildren[0].length, encodedChildren);
    if (!this.isOuter) return items.take(places, this.outputArena).columns;
    return items.columns.map((_, index) => valuesAt(items.encoded(index), places, this.outputArena));
  }

  private positionsOf({ starts }: SpanVector, { rows, places }: Items): BatchColumn {
    const arena = this.outputArena;
    const { length } = rows;
    const [positions, padding] = [new Int32Vector(INT, arena.int32s(length)), arena.bytes(length)];
    const output = outputAddress(positions.words);
    const isPadded = kernel.flagNowhere(inputAddress(places), length, outputAddress(padding), output) > 0;
    const firsts = inputAddress(gatherInt32s(starts, rows, arena));
    kernel.combineNumbers(ArithmeticOperator.Subtract, positions.kernelLayout, output, firsts, length, output, 0);
    return withNulls(positions, isPadded ? padding : null);
  }
}
