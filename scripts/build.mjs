// Builds `dist`: the kernel, the library, and the program with its bytecode. `--types` also writes declarations.
import { execFileSync } from 'node:child_process';
import { bundle } from './build/bundling.mjs';
import { compileKernel } from './build/kernel.mjs';
import { writePack } from './build/pack.cjs';
import { bundleParts } from './build/parts.mjs';

await compileKernel();
await bundle({ entryPoints: ['src/index.ts'], outdir: 'dist/js' });
writePack('dist/js/program.pack', await bundleParts());
execFileSync(process.execPath, ['scripts/build/save-bytecode.cjs', '--temp', '-S', '-f', 'scripts/build/warm-up.hql'], {
  stdio: ['ignore', 'ignore', 'inherit'],
});
if (process.argv.includes('--types')) {
  execFileSync('npx', ['tsc', '--declaration', '--emitDeclarationOnly'], { stdio: 'inherit' });
}
