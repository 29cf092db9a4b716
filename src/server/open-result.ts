import { type Page, pageBytes } from '../wire/pages';
import { Turns } from '../wire/turns';
import type { CallOptions } from './engine-process';
import { noteGarbage } from './garbage';
import { PageQueue } from './page-queue';
import type { Lease } from './pool';

export interface ResultLimits {
  readonly spillDirectory: string;
  /** At most this much of one result is moved to disk to free its engine. */
  readonly maxUnreadBytes: number;
}

/**
 * The rows of a statement that has started. They stay in its engine, which makes them only as the client fetches them.
 * If the pool wants the engine back, the rest are made at once and kept in a queue.
 */
export class OpenResult {
  private readonly queue: PageQueue;
  /** The client and `drain` take turns to call the engine. */
  private readonly turns = new Turns();
  private isDraining = false;
  /** Absent once the engine has been given back. */
  private lease: Lease | undefined;
  /** What the result broke off with. The client hears of it after the rows that came before. */
  private failure: { readonly error: unknown } | undefined;

  constructor(
    lease: Lease,
    private readonly options: CallOptions,
    private readonly limits: ResultLimits,
  ) {
    this.lease = lease;
    this.queue = new PageQueue(limits.spillDirectory);
    lease.onWanted(() => void this.drain());
  }

  /** At least one row and at most `maxRows`, or nothing after the last. */
  async next(maxRows: number): Promise<Page | undefined> {
    const page =
      this.queue.take(maxRows) ?? (await this.turns.take(() => this.queue.take(maxRows) ?? this.read(maxRows)));
    if (!page && this.failure) throw this.failure.error;
    return page;
  }

  /** Makes the remaining rows now, so that the engine can be given back. */
  async drain(): Promise<void> {
    if (this.isDraining) return;
    this.isDraining = true;
    while (this.lease && this.queue.bytesAdded < this.limits.maxUnreadBytes) {
      await this.turns.take(async () => {
        const page = await this.read(Number.POSITIVE_INFINITY);
        try {
          if (page) this.queue.add(page);
        } catch (error) {
          await this.breakOff(error);
        }
      });
    }
    this.lease?.pin();
  }

  /** Abort the signal first, so that no call is left to wait for. */
  close(): Promise<void> {
    return this.turns.take(async () => {
      await this.lease?.engine.closeResult();
      this.release();
      this.queue.clear();
    });
  }

  private async read(maxRows: number): Promise<Page | undefined> {
    try {
      const page = await this.lease?.engine.call('read', { maxRows }, this.options);
      if (page) noteGarbage(pageBytes(page));
      else this.release();
      return page;
    } catch (error) {
      await this.breakOff(error);
      return undefined;
    }
  }

  private async breakOff(error: unknown): Promise<void> {
    this.failure ??= { error };
    await this.lease?.engine.closeResult();
    this.release();
  }

  private release(): void {
    const { lease } = this;
    this.lease = undefined;
    lease?.release();
  }
}
