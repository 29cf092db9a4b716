// What the I/O thread does for S3 (see `../../blocking`). `client` makes the requests, `cache` holds the bytes that they
// bring, and `schedule` keeps a scan's requests ahead of its readers.
import { mapConcurrently } from '../../concurrency';
import type { ByteRange } from '../../file-system';
import type { BucketOptions } from '../options';
import type { PlacedBlock, SharedPages } from '../pages';
import { BlockCache } from './cache';
import { BucketClient, type ObjectVersion, type Place } from './client';
import { type FolderListing, listFolder, type ObjectEntry, statObject } from './listing';
import { ReadSchedule, type ScheduledRead } from './schedule';
import { traffic } from './transport';

export interface Traffic {
  requests: number;
  bytes: number;
}

// The cache takes this share of the memory budget, within these bounds.
const CACHE_SHARE = 1 / 8;
const MIN_CACHE_BYTES = 8 * 2 ** 20;
const MAX_CACHE_BYTES = 128 * 2 ** 20;

const clients: BucketClient[] = [];
const clientIds = new Map<string, number>();
const schedules = new Map<number, ReadSchedule>();
let schedulesMade = 0;
let cache: BlockCache;

export const service = {
  /** Loads what any request needs, while the caller is still busy with other things. */
  load(): void {
    require('node:crypto');
  },

  /** Gives the number by which later calls name these options, so that no plan holds a secret. */
  connect(options: BucketOptions, memory: number): number {
    cache ??= new BlockCache(
      Math.min(MAX_CACHE_BYTES, Math.max(MIN_CACHE_BYTES, memory * CACHE_SHARE)),
      (object, range, receive) => clients[object.client].read(object, range, receive),
    );
    // A program that uses the library may change AWS's variables between sessions.
    const key = JSON.stringify([options, Object.entries(process.env).filter(([name]) => name.startsWith('AWS_'))]);
    if (!clientIds.has(key)) clientIds.set(key, clients.push(new BucketClient(options)) - 1);
    return clientIds.get(key) as number;
  },

  stat: ({ client, uri }: Place): Promise<ObjectEntry | 'folder' | undefined> => statObject(clients[client], uri),

  list(folders: readonly Place[], depth: 'entries' | 'tree'): Promise<FolderListing[]> {
    return mapConcurrently(folders, ({ client, uri }) => listFolder(clients[client], uri, depth));
  },

  pages: (): SharedPages => cache.shared,

  /** Gives the block that holds the start of the range. */
  read(object: ObjectVersion, range: ByteRange): Promise<PlacedBlock> {
    const block = cache.demand(object, range)[0];
    for (const schedule of schedules.values()) schedule.noteRead(block);
    return cache.placed(block);
  },

  prefetch(object: ObjectVersion, ranges: readonly ByteRange[]): Promise<PlacedBlock[]> {
    return Promise.all(cache.demandAll(object, ranges).map((block) => cache.placed(block)));
  },

  schedule(steps: readonly (ScheduledRead | undefined)[]): number {
    schedules.set(++schedulesMade, new ReadSchedule(cache, steps));
    return schedulesMade;
  },

  beginStep: async (id: number, step: number): Promise<void> => schedules.get(id)?.begin(step),

  endStep: (id: number, step: number): void => schedules.get(id)?.end(step),

  endSchedule(id: number): void {
    schedules.get(id)?.close();
    schedules.delete(id);
  },

  traffic: (): Traffic => traffic,
};
