// The bytes that have been fetched, in a fixed number of shared pages (see `../pages.ts`).
//
// A **block** is a range of one version of an object, and is fetched by one request. An object's blocks never overlap.
// A block is planned first, and takes pages only once it is started. When pages run out, the block that was used longest
// ago gives up its own, and would be fetched again if it were wanted.
import type { ByteRange } from '../../file-system';
import { CACHE_PAGE_BYTES, copyBytes, eachStretch, type PlacedBlock, type SharedPages } from '../pages';
import type { ObjectVersion } from './client';

export interface CachedBlock {
  readonly object: ObjectVersion;
  readonly start: number;
  readonly end: number;
  /** How many steps of schedules will read it. */
  claims: number;
  /** Absent until it is started, and after it is evicted. */
  arrival?: Promise<PlacedBlock>;
}

type Fetch = (object: ObjectVersion, range: ByteRange, receive: (chunk: Buffer, at: number) => void) => Promise<void>;

/** Larger requests would be no faster, and would make a reader wait longer for its first bytes. */
const MAX_BLOCK_BYTES = 4 * 2 ** 20;
/** A request for this much costs no more than one for a byte. It holds most footers, and all of a small file. */
export const MIN_BLOCK_BYTES = 64 * 1024;
/** It is quicker to fetch a gap of this size than to make another request. */
const MERGED_GAP_BYTES = 64 * 1024;

const keyOf = ({ client, etag, size, uri }: ObjectVersion): string => `${client} ${etag} ${size} ${uri}`;

/** The ranges in order, within the object, and joined where they are close. */
export function mergedRanges(ranges: readonly ByteRange[], size: number): ByteRange[] {
  const merged: [number, number][] = [];
  for (const range of ranges.toSorted((a, b) => a[0] - b[0])) {
    const [start, end] = [Math.max(0, range[0]), Math.min(size, range[1])];
    const last = merged.at(-1);
    if (!(start < end)) continue;
    if (last && start - last[1] <= MERGED_GAP_BYTES) last[1] = Math.max(last[1], end);
    else merged.push([start, end]);
  }
  return merged;
}

export class BlockCache {
  readonly shared: SharedPages;
  readonly blockBytes: number;
  /** The blocks of each object, in order. */
  private readonly blocks = new Map<string, CachedBlock[]>();
  /** The blocks that have arrived, with the one that was used longest ago first. */
  private readonly arrived = new Map<CachedBlock, PlacedBlock>();
  /** The last to be freed is the first to be taken, so that memory which is never needed is never touched. */
  private readonly freePages: number[];
  private waitingForPages: (() => void)[] = [];
  private placements = 0;

  constructor(
    readonly capacity: number,
    private readonly fetch: Fetch,
  ) {
    const pages = Math.floor(capacity / CACHE_PAGE_BYTES);
    this.shared = {
      bytes: new Uint8Array(new SharedArrayBuffer(pages * CACHE_PAGE_BYTES)),
      owners: new Int32Array(new SharedArrayBuffer(4 * pages)),
    };
    this.freePages = Array.from({ length: pages }, (_, index) => pages - 1 - index);
    this.blockBytes = Math.min(MAX_BLOCK_BYTES, Math.floor(capacity / 16));
  }

  /** The blocks that hold a range. Those that are lacking are planned, with up to `blockBytes` each, but not started. */
  cover(object: ObjectVersion, [start, end]: ByteRange, blockBytes: number = this.blockBytes): CachedBlock[] {
    const blocks = this.blocks.get(keyOf(object)) ?? [];
    this.blocks.set(keyOf(object), blocks);
    const first = blocks.findLastIndex((block) => block.end <= start) + 1;
    let index = first;
    for (let position = start; position < end; position = blocks[index++].end) {
      if (blocks[index]?.start <= position) continue;
      const gap = Math.min(end, blocks[index]?.start ?? end) - position;
      const length = Math.ceil(gap / Math.ceil(gap / blockBytes));
      blocks.splice(index, 0, { object, start: position, end: position + length, claims: 0 });
    }
    return blocks.slice(first, index);
  }

  /** Starts the first blocks of a range that a reader is waiting for. It gives at least one. */
  demand(object: ObjectVersion, range: ByteRange): CachedBlock[] {
    const blocks = this.cover(object, this.widened(object, range));
    // A schedule may have fallen behind this reader, as it does where one step is larger than the cache.
    const last = blocks[blocks.length - 1];
    const following = this.blockAt(object, last.end);
    for (const block of last.claims > 0 && following?.claims ? [...blocks, following] : blocks) this.start(block);
    return blocks.filter(({ end }) => end > range[0]);
  }

  /** As much of the ranges as is sure to fit. */
  demandAll(object: ObjectVersion, ranges: readonly ByteRange[]): CachedBlock[] {
    let room = 2 * this.blockBytes;
    return mergedRanges(ranges, object.size).flatMap(([start, end]) => {
      const length = Math.min(room, end - start);
      room -= length;
      return length > 0 ? this.demand(object, [start, start + length]) : [];
    });
  }

  /** A read that nobody planned is probably one of several. It is of a footer, or it goes on from the last and should grow. */
  private widened(object: ObjectVersion, [start, end]: ByteRange): ByteRange {
    const { size } = object;
    const limit = Math.min(size, start + 2 * this.blockBytes);
    const known = this.blockAt(object, start);
    if (known && known.end >= end) return [start, end];
    if (size <= 2 * MIN_BLOCK_BYTES) return [0, size];
    if (start >= size - MIN_BLOCK_BYTES) return [size - MIN_BLOCK_BYTES, size];
    const before = known ?? this.blockAt(object, start - 1);
    const isPlanned = before?.claims && this.blockAt(object, before.end)?.claims;
    const reach = before && !isPlanned ? before.end + 4 * (before.end - before.start) : start + CACHE_PAGE_BYTES;
    return [start, Math.min(limit, Math.max(end, reach))];
  }

  /** Waits for a block, and counts it as used. */
  async placed(block: CachedBlock): Promise<PlacedBlock> {
    const placed = await this.start(block);
    if (this.arrived.delete(block)) this.arrived.set(block, placed);
    return placed;
  }

  start(block: CachedBlock): Promise<PlacedBlock> {
    if (!block.arrival) {
      block.arrival = this.load(block);
      // A claimed block keeps its failure for its reader, who may come later.
      block.arrival.catch(() => block.claims === 0 && this.drop(block));
    }
    return block.arrival;
  }

  /** Ends one claim. A scan reads its bytes once, so the last claim frees them. */
  release(block: CachedBlock): void {
    if (--block.claims > 0) return;
    const dropUnclaimed = (): unknown => block.claims === 0 && this.drop(block);
    if (block.arrival && !this.arrived.has(block)) block.arrival.then(dropUnclaimed, dropUnclaimed);
    // Another reader of the file will want its footer.
    else if (!block.arrival || block.end - block.start > MIN_BLOCK_BYTES) this.drop(block);
  }

  private blockAt(object: ObjectVersion, offset: number): CachedBlock | undefined {
    return this.blocks.get(keyOf(object))?.find(({ start, end }) => start <= offset && offset < end);
  }

  private async load(block: CachedBlock): Promise<PlacedBlock> {
    const { object, start, end } = block;
    const count = Math.ceil((end - start) / CACHE_PAGE_BYTES);
    while (this.freePages.length < count) {
      const [oldest] = this.arrived.keys();
      if (oldest) this.drop(oldest);
      else await new Promise<void>((wake) => this.waitingForPages.push(wake));
    }
    const placed = { id: ++this.placements, start, end, pages: this.freePages.splice(-count).reverse() };
    try {
      await this.fetch(object, [start, end], (chunk, at) =>
        eachStretch(placed.pages, at, chunk.length, (address, done, length) =>
          copyBytes(chunk.subarray(done, done + length), this.shared.bytes, address),
        ),
      );
      Atomics.store(this.shared.owners, placed.pages[0], placed.id);
      this.arrived.set(block, placed);
      return placed;
    } catch (error) {
      this.free(placed);
      throw error;
    } finally {
      for (const wake of this.waitingForPages.splice(0)) wake();
    }
  }

  /** Takes a block's pages, and forgets it unless a step is yet to read it. */
  private drop(block: CachedBlock): void {
    const placed = this.arrived.get(block);
    if (placed) this.free(placed);
    this.arrived.delete(block);
    block.arrival = undefined;
    if (block.claims > 0) return;
    const key = keyOf(block.object);
    const others = this.blocks.get(key)?.filter((other) => other !== block) ?? [];
    if (others.length > 0) this.blocks.set(key, others);
    else this.blocks.delete(key);
  }

  private free({ pages }: PlacedBlock): void {
    Atomics.store(this.shared.owners, pages[0], 0);
    this.freePages.push(...pages.toReversed());
  }
}
