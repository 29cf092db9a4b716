import { cancellation, HiveletError } from '../errors';
import type { Result, Rows, RunOptions } from '../session/connection';
import { asRows } from '../session/tabular';
import type { Field } from '../types';
import type { Batch } from '../vectors/batch';
import { ColumnEncoder } from '../wire/columns';
import { type Response, type RowSet, STATE, toInt64 } from '../wire/tcli';
import { Turns } from '../wire/turns';
import { failureOf } from './failures';

/** However many rows a client asks for, a page ends at about this size. */
const PAGE_BYTES = 4 * 2 ** 20;

/** JDBC asks for the status again as soon as it has it, so the answer waits a little for a change. */
const LONG_POLL_MS = 500;

/** One statement or metadata call of a client, from its start until it is closed. */
export class Operation {
  private readonly aborter = new AbortController();
  private readonly turns = new Turns();
  private readonly notices: string[] = [];
  private readonly settled: Promise<void>;
  private rows: Rows | undefined;
  private written: number | undefined;
  /** Once set, it answers every fetch: a result that broke off must never look complete. */
  private failure: { readonly error: unknown } | undefined;
  /** What the last page left of a batch. */
  private rest: Batch | undefined;
  private fetched = 0;
  private exhausted = false;

  constructor(start: (options: RunOptions) => Promise<Result>, timeoutMs = 0) {
    const timeOut = (): Promise<void> =>
      this.stop(new HiveletError('limit', `the statement ran past its timeout of ${timeoutMs / 1000} s`));
    const timer = timeoutMs > 0 ? setTimeout(timeOut, timeoutMs) : undefined;
    this.settled = this.turns.take(async () => {
      try {
        const result = await start({ signal: this.aborter.signal, onNotice: (text) => this.notices.push(text) });
        this.rows = await asRows(result);
        // A write that got as far as its commit has happened, even if a cancellation was on its way.
        if (result.kind === 'done') [this.written, this.failure] = [result.written, undefined];
      } catch (error) {
        this.failure ??= { error };
      }
      clearTimeout(timer);
    });
  }

  /** Waits for the statement's first rows, or throws what it failed with. */
  async ready(): Promise<Rows> {
    await this.settled;
    if (this.failure || !this.rows) throw this.failure?.error;
    return this.rows;
  }

  async status(): Promise<Response<'GetOperationStatus'>> {
    const running = await new Promise<boolean>((resolve) => {
      const timer = setTimeout(resolve, LONG_POLL_MS, true);
      this.settled.then(() => resolve(false)).finally(() => clearTimeout(timer));
    });
    if (running) return { operationState: STATE.running };
    if (this.failure) {
      const { error } = this.failure;
      const cancelled = error instanceof HiveletError && error.kind === 'cancelled';
      return { operationState: cancelled ? STATE.cancelled : STATE.error, ...failureOf(error) };
    }
    const numModifiedRows = this.written === undefined ? undefined : toInt64(this.written);
    return { operationState: STATE.finished, hasResultSet: this.rows?.fields.length !== 0, numModifiedRows };
  }

  /** The next page. Only one past the last row is empty, and it still has its columns. */
  fetch(maxRows: number, fromStart: boolean): Promise<Response<'FetchResults'>> {
    return this.turns.take(async () => {
      const rows = await this.ready();
      if (fromStart && this.fetched > 0) throw new HiveletError('unsupported', 'a result can be read only once');
      try {
        return { results: await this.nextPage(rows, maxRows), hasMoreRows: !this.exhausted };
      } catch (error) {
        void this.stop(error);
        throw this.failure?.error;
      }
    });
  }

  /** The notices that the client has not seen yet. */
  fetchLog(): Response<'FetchResults'> {
    const lines = new ColumnEncoder({ kind: 'string' });
    for (const notice of this.notices.splice(0)) lines.add(`note: ${notice}`);
    return { results: { startRowOffset: 0, rows: [], columns: [lines.finish()] }, hasMoreRows: false };
  }

  /** Ends the statement, and resolves once its memory and scratch files are freed. */
  async stop(error: unknown = cancellation()): Promise<void> {
    if (this.rows?.fields.length !== 0) this.failure ??= { error };
    this.aborter.abort();
    await this.turns.take(() => this.rows?.cursor.return()).catch(failureOf);
  }

  private async nextPage({ fields, cursor }: Rows, maxRows: number): Promise<RowSet> {
    const columns = fields.map(({ type }: Field) => new ColumnEncoder(type));
    const startRowOffset = this.fetched;
    const hasRoom = (): boolean =>
      this.fetched - startRowOffset < maxRows && columns.reduce((sum, { size }) => sum + size, 0) < PAGE_BYTES;
    while (!this.exhausted && hasRoom()) {
      const batch: Batch | undefined = this.rest ?? (await cursor.next()).value;
      this.exhausted = !batch;
      if (!batch) break;
      const vectors = batch.vectors();
      let row = 0;
      for (; row < batch.length && hasRoom(); row++, this.fetched++) {
        for (let index = 0; index < columns.length; index++) columns[index].add(vectors[index].get(row));
      }
      this.rest = row < batch.length ? batch.slice(row, batch.length) : undefined;
    }
    return { startRowOffset, rows: [], columns: columns.map((column) => column.finish()) };
  }
}
