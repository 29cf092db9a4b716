import { execFileSync } from 'node:child_process';
import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import manifest from '../package.json';
import { folderOf } from './formats/files';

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

// The build reaches into Chevrotain's private fields and files, and the parts rely on how esbuild spells an import.
test.each(['chevrotain', 'esbuild'])('%s is held to one exact version', (name) => {
  expect({ ...manifest.dependencies, ...manifest.devDependencies }[name]).toMatch(/^\d+\.\d+\.\d+$/);
});

test('V8 accepts the saved bytecode, and a small query loads no part or module that it does not need', () => {
  const script = `
    const vm = require('node:vm');
    const { Script } = vm;
    const parts = new Map();
    vm.Script = function (source, options) {
      const script = new Script(source, options);
      if (options) parts.set(options.filename, script.cachedDataRejected);
      return script;
    };
    process.argv = ['node', 'hivelet', 'select 1'];
    process.on('exit', () => require('node:fs').writeSync(1, JSON.stringify([[...parts], process.moduleLoadList])));
    require('./bin/launch.js').run('src/cli/main.ts');`;
  const output = execFileSync(process.execPath, ['-e', script], { encoding: 'utf8' });
  const [parts, modules] = JSON.parse(output.split('\n').at(-1));
  expect(parts).toContainEqual(['src/parser', false]);
  expect(
    parts.filter(([name, rejected]) => rejected || /server|remote|parquet|watchdog|shadow|metastore|s3/.test(name)),
  ).toEqual([]);
  expect(modules.filter((name) => /^NativeModule (child_process|worker_threads|inspector)$/.test(name))).toEqual([]);
});

test('a part that is loaded after the flags of the optimiser have changed still has its bytecode', () => {
  const folder = folderOf({
    'load.js': `
      require('node:v8').setFlagsFromString('--no-turbo-loop-peeling');
      console.log(require(${JSON.stringify(resolve('bin/launch.js'))}).openPart('src/exec').script.cachedDataRejected);`,
  });
  const env = { ...process.env, NODE_OPTIONS: '', FORCE_COLOR: '0' };
  expect(execFileSync(process.execPath, [`${folder}/load.js`], { encoding: 'utf8', env })).toBe('false\n');
});
