import { readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { failureLines } from '../src/cli/testing/report';
import { runTestFile } from '../src/cli/testing/runner';
import { Host } from '../src/session/host';
import { readScript } from '../src/session/script';

// Every way of running a statement must give the rows that its file expects.
const variants = {
  default: {},
  'rules off': { 'hivelet.optimize': 'false' },
  'tiny batches': { 'hivelet.batch.rows': '3', 'hivelet.piece.bytes': '64' },
  'forced spill': { 'hivelet.spill.force': 'true' },
  'common joins, no fetch task': {
    'hive.auto.convert.join': 'false',
    'hive.join.cache.size': '2',
    'hive.join.emit.interval': '1',
    'hive.fetch.task.conversion': 'none',
  },
};

const files = readdirSync('tests/sql', { recursive: true, encoding: 'utf8' })
  .filter((file) => file.endsWith('.test.hql'))
  .sort()
  .map((file) => join('tests/sql', file));

const host = await Host.open({ threads: 2, memory: 256 * 2 ** 20 });
afterAll(() => host.close());

describe.each(files)('%s', (file) => {
  test.each(Object.entries(variants))('%s', async (_, settings) => {
    const result = await runTestFile(host, readScript(file, resolve(file)), { settings: Object.entries(settings) });
    expect(result.steps.length).toBeGreaterThan(0);
    expect(result.mismatches.length, failureLines(result).join('\n')).toBe(0);
  });
});
