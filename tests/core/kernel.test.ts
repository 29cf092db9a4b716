import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { kernel } from '../../src/core/kernel';

// WebAssembly takes a missing argument as 0, so a stale declaration would fail silently.
test("the kernel's declarations have the names and parameter counts of its functions", () => {
  const declarations = [...readFileSync('src/core/kernel-exports.ts', 'utf8').matchAll(/^ {2}(\w+)\(([^)]*)\)/gm)];
  const declared = declarations.map(([, name, parameters]) => [name, parameters.split(':').length - 1]);
  expect(Object.fromEntries(declared)).toEqual(
    Object.fromEntries(Object.entries(kernel).map(([name, code]) => [name, code.length])),
  );
});
