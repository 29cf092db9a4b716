import type { ResultRows } from '../../session/connection';
import type { Batch } from '../../vectors/batch';
import { ColumnEncoder, type Page } from '../../wire/pages';

/** However many rows are asked for, a page ends at about this size. The server holds one for each open result. */
const PAGE_BYTES = 128 * 2 ** 10;

/** Cuts a result's batches into pages. */
export class Pager {
  private batch: Batch | undefined;
  private row = 0;

  constructor(private readonly rows: ResultRows) {}

  emptyPage(): Page {
    return { rows: 0, columns: this.newEncoders().map((encoder) => encoder.finish()) };
  }

  /** A page ends with its batch, so a failure in a later batch loses no rows that came before it. */
  async next(maxRows: number): Promise<Page | undefined> {
    const batch = await this.unreadBatch();
    if (!batch) return undefined;
    const encoders = this.newEncoders();
    const vectors = batch.vectors();
    const first = this.row;
    const end = Math.min(batch.length, first + maxRows);
    for (let bytes = 0; this.row < end && bytes < PAGE_BYTES; this.row++) {
      bytes = 0;
      for (let index = 0; index < encoders.length; index++) {
        encoders[index].add(vectors[index].get(this.row));
        bytes += encoders[index].size;
      }
    }
    return { rows: this.row - first, columns: encoders.map((encoder) => encoder.finish()) };
  }

  async close(): Promise<void> {
    await this.rows.cursor.return();
  }

  private newEncoders(): ColumnEncoder[] {
    return this.rows.fields.map(({ type }) => new ColumnEncoder(type));
  }

  private async unreadBatch(): Promise<Batch | undefined> {
    while (this.row === (this.batch?.length ?? 0)) {
      const step = await this.rows.cursor.next();
      if (step.done) return undefined;
      [this.batch, this.row] = [step.value, 0];
    }
    return this.batch;
  }
}
