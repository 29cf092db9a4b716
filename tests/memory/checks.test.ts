// The tests run with HIVELET_CHECK_MEMORY=1. These show that its checks can fail.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Arena } from '../../src/memory';
import { inputAddress, MAX_KERNEL_ADDRESSES, outputAddress, threadMemory } from '../../src/memory/addresses';

test('freed pages are overwritten, and no kernel is given their address', () => {
  const numbers = threadMemory.int32s(100).fill(7);
  expect(inputAddress(numbers)).toBe(numbers.byteOffset);
  threadMemory.free(numbers);
  expect(numbers).not.toContain(7);
  expect(() => inputAddress(numbers)).toThrow('has been freed');
  expect(() => outputAddress(numbers.subarray(50))).toThrow('has been freed');
});

test('pages cannot be freed twice, or from their middle', () => {
  const bytes = threadMemory.bytes(5000);
  expect(() => threadMemory.free(bytes.subarray(1024))).toThrow('no run of pages');
  threadMemory.free(bytes);
  expect(() => threadMemory.free(bytes)).toThrow('no run of pages');
});

test("an arena's arrays are overwritten when it is reset", () => {
  const arena = new Arena(threadMemory);
  const numbers = arena.float64s(10).fill(7);
  arena.reset();
  expect(numbers).not.toContain(7);
  arena.release();
});

test('no kernel takes more addresses than can be staged at once', () => {
  const declarations = readFileSync('dist/kernel.d.ts', 'utf8').split('export function');
  const counts = declarations.map((text) => text.match(/@param \w+ `usize`/g)?.length ?? 0);
  expect(Math.max(...counts)).toBeGreaterThan(5);
  expect(Math.max(...counts)).toBeLessThanOrEqual(MAX_KERNEL_ADDRESSES);
});
