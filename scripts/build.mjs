// Compiles the scan kernel to WebAssembly and bundles the three entry points. `--types` also writes declarations.
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, statSync } from 'node:fs';
import { build } from 'esbuild';

const kernelFolder = 'src/formats/kernel';
const kernel = 'dist/scan.wasm';
const modified = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

async function compileKernel() {
  if (!existsSync(kernelFolder)) return;
  if (readdirSync(kernelFolder).every((file) => modified(`${kernelFolder}/${file}`) < modified(kernel))) return;
  const { main } = await import('assemblyscript/asc');
  const flags = ['-O3', '--noAssert', '--enable', 'simd', '--runtime', 'stub', '--use', 'abort='];
  const { error } = await main([`${kernelFolder}/index.ts`, '--outFile', kernel, ...flags], { stderr: process.stderr });
  if (error) throw error;
}

// CommonJS starts faster than ES modules. Large packages that few runs need stay outside, to be loaded when used.
function bundle() {
  const entries = { cli: 'src/cli/main.ts', index: 'src/index.ts', worker: 'src/exec/threads/worker.ts' };
  return build({
    entryPoints: Object.fromEntries(Object.entries(entries).filter(([, path]) => existsSync(path))),
    outdir: 'dist/js',
    bundle: true,
    platform: 'node',
    target: 'node20',
    format: 'cjs',
    alias: { 'lodash-es': './scripts/lodash-stand-in.mjs' },
    mainFields: ['module', 'main'],
    external: [
      '@viz-js/viz',
      '@xmldom/xmldom',
      'hive-driver',
      'hyparquet*',
      'kerberos',
      'koffi',
      'thrift',
      'tinyglobby',
      'xpath',
    ],
    logLevel: 'warning',
  });
}

await Promise.all([compileKernel(), bundle()]);
if (process.argv.includes('--types')) {
  execFileSync('npx', ['tsc', '--declaration', '--emitDeclarationOnly'], { stdio: 'inherit' });
}
