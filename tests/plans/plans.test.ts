// Each rule of the optimiser has a script that shows what it does to plans, and that their rows are still right.
import { resolve } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { failureLines } from '../../src/cli/testing/report';
import { runTestFile } from '../../src/cli/testing/runner';
import { rules } from '../../src/planner/rules';
import { Host } from '../../src/session/host';
import { readScript } from '../../src/session/script';
import { workspace } from '../cli/harness';

const host = await Host.open({ threads: 1, memory: 64 * 2 ** 20 });
afterAll(() => host.close());

test.each(rules.map(({ name }) => name))('%s', async (name) => {
  const file = `tests/plans/${name}.test.hql`;
  const script = readScript(file, resolve(file));
  expect(script.text).toMatch(new RegExp(`^--> Changed by .*${name}`, 'm'));
  const result = await runTestFile(host, script, {});
  expect(result.mismatches.length, failureLines(result).join('\n')).toBe(0);
});

test('the command names the rules only when it is asked to', () => {
  const { run } = workspace();
  const sql = 'select a, 1 + 2 from (select explode(array(1)) as a) t';
  expect(run('explain', sql).stdout).not.toContain('Changed by');
  expect(run('explain', '--rules', sql).stdout).toContain('Changed by fold-constants');
  expect(JSON.parse(run('explain', '--rules', '--format', 'json', sql).stdout).rules).toContain('fold-constants');
});
