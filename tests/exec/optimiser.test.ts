import { spawnSync } from 'node:child_process';
import { createRequire } from 'node:module';
import { expect, test, vi } from 'vitest';
import { allowRestrainingOptimiser, restrainOptimiser } from '../../src/exec/threads/optimiser';

test.runIf(/^2[024]\./.test(process.versions.node))('this version of V8 knows each flag that it is given', () => {
  const setFlags = vi.spyOn(createRequire(import.meta.url)('node:v8'), 'setFlagsFromString').mockReturnValue(undefined);
  allowRestrainingOptimiser();
  restrainOptimiser();
  const [[flags]] = setFlags.mock.calls;
  const { stderr, status } = spawnSync(process.execPath, [...flags.split(' '), '-e', '0'], { encoding: 'utf8' });
  expect([stderr, status]).toEqual(['', 0]);
});
