import { expect, test } from 'vitest';
import { complete } from '../../src/cli/completion';
import { progressLine } from '../../src/cli/progress';
import { rewritten, stepsOf } from '../../src/cli/testing/expectations';

test.each([
  ['selec', ['select']],
  ['SELEC', ['SELECT']],
  ['select o.order_', ['order_id', 'order_total']],
  ['select `a` from ORDER_I', ['ORDER_Id']],
  ['select `unit p', ['`unit price`']],
  ['select ', []],
])('completes %s', (line, expected) => {
  expect(complete(line, ['order_total', 'order_id', 'order_id', 'unit price'])[0]).toEqual(expected);
});

test('progress is a share of a known size, and an amount of a pipe', () => {
  const half = `${'█'.repeat(15)}${'░'.repeat(15)} 50% of 2.0 MiB read, 1.5 s`;
  expect(progressLine({ done: 2 ** 20, total: 2 ** 21 }, 1500)).toBe(half);
  expect(progressLine({ done: 2048, total: 0 }, 500)).toBe('2.0 KiB read, 0.5 s');
});

test.each([
  ['select 1;', 'select 1;\n--> x'],
  ['select 1; --> old\n-- next\nselect 2;\n', 'select 1;\n--> x\n-- next\nselect 2;\n--> x\n'],
  ['select 1; select 2;\n', 'select 1;\n--> x\nselect 2;\n--> x\n'],
  ['select 1\n;\r\n--> old\r\n', 'select 1\n;\r\n--> x\r\n'],
  ['select 1\n--> old\n', 'select 1\n--> x\n'],
  ['select 1; /* a\n--> b */\n', 'select 1; /* a\n--> b */\n--> x\n'],
  ["select '\n--> text';\n", "select '\n--> text';\n--> x\n"],
])('rewrites the expectations of %j', (text, expected) => {
  const script = { name: 'a', text };
  const steps = stepsOf(script);
  const updated = rewritten(script, steps, new Map(steps.map((step) => [step, ['x']])));
  expect(updated).toBe(expected);
  expect(stepsOf({ name: 'a', text: updated }).map((step) => step.expected)).toEqual(steps.map(() => ['x']));
});
