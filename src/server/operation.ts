import { cancellation, HiveletError } from '../errors';
import { ColumnEncoder, type Page, pageBytes } from '../wire/pages';
import { type Response, STATE, toInt64 } from '../wire/tcli';
import type { Fetched } from '../wire/thrift';
import { Turns } from '../wire/turns';
import type { Started } from './engine/messages';
import type { CallOptions } from './engine-process';
import { clientFailureOf } from './failures';
import type { OpenResult } from './open-result';

/** However many rows a client asks for, a fetch ends at about this size. */
const FETCH_BYTES = 4 * 2 ** 20;

/** JDBC asks for the status again as soon as it has it, so the answer waits a little for a change. */
const LONG_POLL_MS = 500;

/** A statement that has got as far as its first rows. One that gives none has no `result`. */
export interface OperationOutcome extends Started {
  readonly result?: OpenResult;
}

/** One statement or metadata call of a client, from its start until it is closed. */
export class Operation {
  private readonly aborter = new AbortController();
  private readonly turns = new Turns();
  private readonly notices: string[] = [];
  private readonly settled: Promise<void>;
  private outcome: OperationOutcome | undefined;
  /** Once set, it answers every fetch: a result that broke off must never look complete. */
  private failure: { readonly error: unknown } | undefined;
  private fetched = 0;
  private exhausted = false;

  constructor(start: (options: CallOptions) => Promise<OperationOutcome>, timeoutMs = 0) {
    const timer = timeoutMs > 0 ? setTimeout(() => this.stop(timedOut(timeoutMs)), timeoutMs) : undefined;
    this.settled = this.turns.take(async () => {
      try {
        this.outcome = await start({ signal: this.aborter.signal, onNotice: (text) => this.notices.push(text) });
        // A write that got as far as its commit has happened, even if a cancellation was on its way.
        if (!this.outcome.result) this.failure = undefined;
      } catch (error) {
        this.failure ??= { error };
      }
      clearTimeout(timer);
    });
  }

  /** Waits for the statement's first rows, or throws what it failed with. */
  async ready(): Promise<OperationOutcome> {
    await this.settled;
    if (this.failure || !this.outcome) throw this.failure?.error;
    return this.outcome;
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
      return { operationState: cancelled ? STATE.cancelled : STATE.error, ...clientFailureOf(error) };
    }
    const { written, result } = this.outcome ?? {};
    const numModifiedRows = written === undefined ? undefined : toInt64(written);
    return { operationState: STATE.finished, hasResultSet: result !== undefined, numModifiedRows };
  }

  /** The next rows. Only a fetch past the last row is empty, and it still has its columns. */
  fetch(maxRows: number, fromStart: boolean): Promise<Fetched> {
    return this.turns.take(async () => {
      const { result, emptyPage } = await this.ready();
      const startRowOffset = this.fetched;
      if (fromStart && startRowOffset > 0) throw new HiveletError('unsupported', 'a result can be read only once');
      try {
        const pages = [emptyPage, ...(await this.nextPages(result, maxRows))];
        return { rowSet: { startRowOffset, pages }, hasMoreRows: !this.exhausted };
      } catch (error) {
        void this.stop(error);
        throw this.failure?.error;
      }
    });
  }

  /** The notices that the client has not seen yet. */
  fetchLog(): Fetched {
    const notices = this.notices.splice(0);
    const lines = new ColumnEncoder({ kind: 'string' });
    for (const notice of notices) lines.add(`note: ${notice}`);
    const page = { rows: notices.length, columns: [lines.finish()] };
    return { rowSet: { startRowOffset: 0, pages: [page] }, hasMoreRows: false };
  }

  /** Ends the statement, and resolves once its engine is free and its scratch files are gone. */
  async stop(error: unknown = cancellation()): Promise<void> {
    const isDone = this.outcome && !this.outcome.result;
    if (!isDone) this.failure ??= { error };
    this.aborter.abort();
    await this.turns.take(() => this.outcome?.result?.close()).catch(clientFailureOf);
  }

  private async nextPages(result: OpenResult | undefined, maxRows: number): Promise<Page[]> {
    const pages: Page[] = [];
    const end = this.fetched + maxRows;
    for (let bytes = 0; !this.exhausted && this.fetched < end && bytes < FETCH_BYTES; ) {
      const page = await result?.next(end - this.fetched);
      this.exhausted = !page;
      if (!page) break;
      pages.push(page);
      this.fetched += page.rows;
      bytes += pageBytes(page);
    }
    return pages;
  }
}

export function timedOut(timeoutMs: number): HiveletError {
  return new HiveletError('limit', `the statement ran past its timeout of ${timeoutMs / 1000} s`);
}
