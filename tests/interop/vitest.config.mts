import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['tests/interop/*.interop.ts'],
    maxWorkers: 2,
    testTimeout: 240_000,
    hookTimeout: 240_000,
    env: { TZ: 'UTC' },
  },
});
