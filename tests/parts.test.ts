import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';

/** Loading one of these would run it. */
const PROGRAMS = /main\.ts$|watchdog\.ts$|worker\.ts$|user-process\.ts$/;

// A part is loaded by whichever statement first needs it, so none may count on another having been loaded before.
test('each part of the program can be the first to load', () => {
  const script = `
    const launcher = require.resolve('./bin/launch.js');
    const names = require(launcher).partNames.filter((name) => !${PROGRAMS}.test(name));
    for (const name of names) {
      delete require.cache[launcher];
      require(launcher).run(name);
    }
    console.log(names.length);`;
  expect(Number(execFileSync(process.execPath, ['-e', script], { encoding: 'utf8' }))).toBeGreaterThan(40);
});
