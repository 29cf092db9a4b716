import fc from 'fast-check';
import { expect, test } from 'vitest';
import { copyFromBlock } from '../../src/storage/s3/pages';
import { BlockCache } from '../../src/storage/s3/service/cache';
import { ReadSchedule } from '../../src/storage/s3/service/schedule';

const MIB = 2 ** 20;
const contents = Buffer.from(Uint32Array.from({ length: MIB }, (_, index) => index).buffer);
const object = { client: 0, uri: 's3://lake/x', size: contents.length, etag: 'v1' };

function cacheOf(capacity) {
  const fetched = [];
  const cache = new BlockCache(capacity, async (_, [start, end], receive) => {
    fetched.push([start, end]);
    for (let at = start; at < end; at += 50_001) {
      await undefined;
      receive(contents.subarray(at, Math.min(end, at + 50_001)), at - start);
    }
  });
  async function read([start, end], schedule) {
    const target = Buffer.alloc(end - start);
    for (let at = start; at < end; ) {
      const [block] = cache.demand(object, [at, end]);
      schedule?.noteRead(block);
      const placed = await cache.placed(block);
      // Other requests may evict the block before a reader on another thread has copied it.
      await undefined;
      const stop = Math.min(end, placed.end);
      if (copyFromBlock(cache.shared, placed, at, target.subarray(at - start, stop - start))) at = stop;
    }
    return target;
  }
  return { cache, fetched, read };
}

test('readers get the right bytes from a small cache, whatever was scheduled', async () => {
  const range = fc
    .tuple(fc.nat(object.size - 1), fc.oneof(fc.integer({ min: 1, max: 600 }), fc.integer({ min: 1, max: MIB })))
    .map(([start, length]) => [start, Math.min(object.size, start + length)]);
  const step = fc.record({ ranges: fc.array(range, { maxLength: 4 }), unplanned: range, reads: fc.nat(4) });
  const property = fc.asyncProperty(fc.array(step, { maxLength: 8 }), async (steps) => {
    const { cache, read } = cacheOf(MIB);
    const schedule = new ReadSchedule(
      cache,
      steps.map(({ ranges }) => ({ object, ranges })),
    );
    const queue = steps.entries();
    const thread = async () => {
      for (const [index, { ranges, unplanned, reads }] of queue) {
        await schedule.begin(index);
        for (const wanted of [...ranges.slice(0, reads), unplanned]) {
          expect((await read(wanted, schedule)).equals(contents.subarray(...wanted))).toBe(true);
        }
        schedule.end(index);
      }
    };
    await Promise.all([thread(), thread(), thread()]);
    schedule.close();
  });
  await fc.assert(property, { seed: 18, numRuns: 60 });
});

test('a schedule merges close ranges, fetches each once, and stays within its share of the cache', async () => {
  const { cache, fetched, read } = cacheOf(2 * MIB);
  const starts = Array.from({ length: 16 }, (_, step) => step * 250_000);
  const steps = starts.map((at) => ({
    object,
    ranges: [
      [at + 60_000, at + 100_000],
      [at, at + 50_000],
    ],
  }));
  const schedule = new ReadSchedule(cache, steps);
  await schedule.begin(0);
  await new Promise(setImmediate);
  expect(fetched).toHaveLength(7);
  for (const [index, { ranges }] of steps.entries()) {
    await schedule.begin(index);
    for (const range of ranges) await read(range, schedule);
    schedule.end(index);
  }
  expect(fetched).toEqual(starts.map((at) => [at, at + 100_000]));
});

test('reads that follow one another are fetched in growing blocks', async () => {
  const { fetched, read } = cacheOf(32 * MIB);
  for (let at = 0; at < object.size; at += 4096) await read([at, at + 4096]);
  expect(fetched.length).toBeLessThan(8);
});
