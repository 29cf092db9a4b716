// Builds `dist`: the kernel, the library, and the program with its bytecode. `--types` also writes declarations.
import { execFileSync } from 'node:child_process';
import tmp from 'tmp';
import { bundle } from './build/bundling.mjs';
import { compileKernel } from './build/kernel.mjs';
import { writePack } from './build/pack.cjs';
import { bundleParts } from './build/parts.mjs';

await compileKernel();
await bundle({ entryPoints: ['src/index.ts'], outdir: 'dist/js' });
writePack('dist/js/program.pack', await bundleParts());
const scratch = tmp.dirSync({ unsafeCleanup: true });
const warmUp = ['--temp', '-S', '-f', 'scripts/build/warm-up.hql', '-d', `scratch=${scratch.name}`];
execFileSync(process.execPath, ['scripts/build/save-bytecode.cjs', ...warmUp], {
  stdio: ['ignore', 'ignore', 'inherit'],
});
scratch.removeCallback();
if (process.argv.includes('--types')) {
  execFileSync('npx', ['tsc', '--declaration', '--emitDeclarationOnly'], { stdio: 'inherit' });
}
