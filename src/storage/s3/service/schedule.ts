// A scan says beforehand which ranges each of its steps will read. Its threads take the steps in order, so the blocks are
// fetched in that order too, several at a time, and only so far ahead of the readers that they are sure to be kept.
import { CONCURRENT_REQUESTS } from '../../concurrency';
import type { ByteRange } from '../../file-system';
import { type BlockCache, type CachedBlock, MIN_BLOCK_BYTES, mergedRanges } from './cache';
import type { ObjectVersion } from './client';

export interface ScheduledRead {
  readonly object: ObjectVersion;
  readonly ranges: readonly ByteRange[];
}

interface ClaimedStep {
  /** In the order in which they will be read. */
  readonly blocks: readonly CachedBlock[];
  /** The first block of each range. */
  readonly firsts: readonly CachedBlock[];
}

/** The rest of the cache is for what is being read, and for footers. */
const AHEAD_SHARE = 1 / 3;
/** A scan under a LIMIT may need only its first step, so the allowance starts at this, and doubles with each step. */
const FIRST_ALLOWANCE_BYTES = 8 * 2 ** 20;

export class ReadSchedule {
  private readonly claimed = new Map<number, ClaimedStep>();
  private readonly ended = new Set<number>();
  /** The blocks that are to be started next, and the step whose blocks come after those. */
  private queue: CachedBlock[] = [];
  private nextStep = -1;
  /** The blocks that have been started, and that no reader has come to yet. */
  private readonly unread = new Set<CachedBlock>();
  private unreadBytes = 0;
  private allowance = FIRST_ALLOWANCE_BYTES;
  private requests = 0;
  private hasStopped = false;

  constructor(
    private readonly cache: BlockCache,
    private readonly steps: readonly (ScheduledRead | undefined)[],
  ) {}

  async begin(step: number): Promise<void> {
    // A scan that is run again with wider types starts in the middle.
    if (this.nextStep < 0) this.nextStep = step;
    const firsts = this.claim(step).firsts.slice(0, CONCURRENT_REQUESTS);
    const arrivals = firsts.map((block) => this.cache.start(block));
    this.fetchAhead();
    await Promise.allSettled(arrivals);
  }

  noteRead(block: CachedBlock): void {
    this.forget(block);
    this.fetchAhead();
  }

  end(step: number): void {
    this.release(step);
    this.allowance *= 2;
    this.fetchAhead();
  }

  close(): void {
    this.hasStopped = true;
    for (const step of this.claimed.keys()) this.release(step);
  }

  private claim(step: number): ClaimedStep {
    const read = this.steps[step];
    if (!read) return { blocks: [], firsts: [] };
    const claimed = this.claimed.get(step) ?? this.cover(read);
    this.claimed.set(step, claimed);
    return claimed;
  }

  private cover({ object, ranges }: ScheduledRead): ClaimedStep {
    const { cache } = this;
    // The ranges are columns, which are read side by side. So a block of each must fit at once, and they take turns.
    const share = Math.floor(cache.capacity / 8 / ranges.length);
    const blockBytes = Math.min(cache.blockBytes, Math.max(MIN_BLOCK_BYTES, share));
    const covers = mergedRanges(ranges, object.size).map((range) => cache.cover(object, range, blockBytes));
    const turns = covers.flatMap((blocks) => blocks.map((block, index) => ({ block, turn: index / blocks.length })));
    const blocks = turns.sort((a, b) => a.turn - b.turn).map(({ block }) => block);
    for (const block of blocks) block.claims++;
    return { blocks, firsts: covers.map(([first]) => first) };
  }

  private release(step: number): void {
    for (const block of this.claimed.get(step)?.blocks ?? []) {
      this.forget(block);
      this.cache.release(block);
    }
    this.claimed.delete(step);
    if (step >= this.nextStep) this.ended.add(step);
  }

  private forget(block: CachedBlock): void {
    if (this.unread.delete(block)) this.unreadBytes -= block.end - block.start;
  }

  private fetchAhead(): void {
    const limit = Math.min(this.allowance, this.cache.capacity * AHEAD_SHARE);
    while (!this.hasStopped && this.nextStep >= 0 && this.requests < CONCURRENT_REQUESTS && this.unreadBytes < limit) {
      const block = this.queue.pop();
      if (block) this.fetch(block);
      else if (this.nextStep >= this.steps.length) return;
      else if (this.ended.delete(this.nextStep)) this.nextStep++;
      else this.queue = this.claim(this.nextStep++).blocks.toReversed();
    }
  }

  private fetch(block: CachedBlock): void {
    if (block.claims === 0 || this.unread.has(block)) return;
    this.unread.add(block);
    this.unreadBytes += block.end - block.start;
    this.requests++;
    this.cache.start(block).then(
      () => {
        this.requests--;
        this.fetchAhead();
      },
      // The scan will fail when it comes to this block, if it does.
      () => {
        this.hasStopped = true;
      },
    );
  }
}
