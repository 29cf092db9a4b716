import { resolve } from 'node:path';
import { describe, expect, test } from 'vitest';
import { lines, printed, workspace } from './cli/harness';

const LIBRARY = JSON.stringify(resolve('dist/js/index.js'));

test('the library makes no heap until an engine opens, and then only one', () => {
  const { shell } = workspace({
    'use.cjs': `let made = 0;
      const { Memory } = WebAssembly;
      WebAssembly.Memory = function (limits) { made++; return new Memory(limits); };
      const { open } = require(${LIBRARY});
      const before = made;
      Promise.all([open(), open()]).then(() => console.log([before, made].join()));`,
  });
  expect(shell('node use.cjs')).toEqual(printed('0,1\n'));
});

describe.skipIf(process.platform !== 'linux')('under ulimit -v', () => {
  const files = { 'a.csv': `n\n${lines(50_000, String)}` };
  const script = "create table t as select n from 'a.csv'; select count(distinct n) as n from t";

  test.each([2, 4, 12, 17])('a script runs with many threads in %i GiB', (gibibytes) => {
    const command = `hivelet --temp --threads 8 --hiveconf hivelet.piece.bytes=4096 "${script}"`;
    expect(workspace(files).shell(`ulimit -v ${gibibytes * 2 ** 20}; ${command}`)).toEqual(printed('n\n50000\n'));
  });

  test('the command says what it needs', () => {
    const stderr = expect.stringContaining('`ulimit -v` allows 512 MiB');
    expect(workspace().shell(`ulimit -v ${2 ** 19}; hivelet 'select 1'`)).toEqual({ stdout: '', stderr, status: 1 });
  });

  test('so does the library', () => {
    const { shell } = workspace({
      'use.cjs': `require(${LIBRARY}).open().catch(({ kind, details }) => console.log(kind, details.hint));`,
    });
    expect(shell(`ulimit -v ${2 ** 22}; node use.cjs`).stdout).toMatch(/^limit .*--disable-wasm-trap-handler/);
  });
});
