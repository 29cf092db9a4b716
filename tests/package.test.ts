import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import manifest from '../package.json';
import { lines } from './cli/harness';
import { folderOf } from './formats/files';

test('the packed files are enough to run a query on several threads, from the shell and from a module', () => {
  const query = "select count(*) as n, sum(id) as total from 'a.csv'";
  const folder = folderOf({
    'a.csv': `id,text\n${lines(200_000, (id) => `${id},${'x'.repeat(100)}`)}`,
    'use.mjs': `import { open } from 'hivelet';
      const session = await open({ threads: 2 });
      console.log(await (await session.query("${query}")).toArray());
      await session.close();`,
  });
  const run = (command, args, cwd = folder) => execFileSync(command, args, { cwd, encoding: 'utf8' });
  // Packing runs `prepare`, which would rebuild the program under the other tests, so a copy without scripts is packed.
  const source = folderOf({ 'package.json': JSON.stringify({ ...manifest, scripts: {} }) });
  for (const name of ['bin', 'dist', 'scripts']) cpSync(name, join(source, name), { recursive: true });
  const tarball = run('npm', ['pack', '--silent', '--pack-destination', folder], source).trim();
  const installed = join(folder, 'node_modules', 'hivelet');
  mkdirSync(installed, { recursive: true });
  run('tar', ['xzf', tarball, '--strip-components=1', '-C', installed]);
  symlinkSync(resolve('node_modules'), join(installed, 'node_modules'));

  expect(run(join(installed, 'bin', 'hivelet'), ['--threads', '2', query])).toBe('n,total\n200000,20000100000\n');
  expect(run(process.execPath, ['use.mjs'])).toBe('[ { n: 200000n, total: 20000100000n } ]\n');
});
