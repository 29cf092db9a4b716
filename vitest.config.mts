import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['tests/**/*.test.ts'],
    setupFiles: 'tests/open-heap.ts',
    testTimeout: 60_000,
    maxWorkers: 2,
    env: { TZ: 'UTC', HIVELET_CHECK_MEMORY: '1' },
  },
});
