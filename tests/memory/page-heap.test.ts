import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createPageTable, PAGE_BYTES, PageHeap } from '../../src/memory/page-heap';

test('runs of pages never overlap, and all come back', () => {
  const heap = new PageHeap(createPageTable(0, 2 ** 22));
  const step = fc.record({ bytes: fc.nat(20 * PAGE_BYTES), owner: fc.nat(1), frees: fc.option(fc.nat(), { freq: 2 }) });
  fc.assert(
    fc.property(fc.array(step, { maxLength: 60, size: 'max' }), (steps) => {
      const live = [];
      for (const { bytes, owner, frees } of steps) {
        if (frees !== null && live.length > 0) heap.free(live.splice(frees % live.length, 1)[0].offset);
        const offset = heap.allocate(bytes, owner);
        expect(live.filter((run) => offset < run.offset + run.bytes && run.offset < offset + bytes)).toEqual([]);
        live.push({ offset, bytes, owner });
      }
      heap.freeAllOf(0);
      const kept = live
        .filter(({ owner }) => owner === 1)
        .map(({ bytes }) => Math.max(1, Math.ceil(bytes / PAGE_BYTES)));
      expect(heap.freeAllOf(1)).toBe(kept.reduce((sum, pages) => sum + pages, 0));
      expect(heap.allocate(2 ** 22, 2)).toBe(0);
      heap.freeAllOf(2);
    }),
    { seed: 5, numRuns: 200 },
  );
});
