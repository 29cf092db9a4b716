// Compiles `src/kernel` to WebAssembly, along with the declarations by which TypeScript knows it.
import { readdirSync, rmSync, statSync } from 'node:fs';

const SOURCE = 'src/kernel';
const OUTPUT = 'dist/kernel';

const modified = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

export async function compileKernel() {
  const sources = readdirSync(SOURCE, { recursive: true });
  if (sources.every((file) => modified(`${SOURCE}/${file}`) < modified(`${OUTPUT}.d.ts`))) return;
  const { main } = await import('assemblyscript/asc');
  const memory = ['--importMemory', '--sharedMemory', '--maximumMemory', '65536', '--noExportMemory'];
  const code = ['-O3', '--noAssert', '--enable', 'simd,threads', '--runtime', 'stub', '--use', 'abort='];
  const output = ['--outFile', `${OUTPUT}.wasm`, '--bindings', 'raw'];
  const { error } = await main([`${SOURCE}/index.ts`, ...output, ...code, ...memory], { stderr: process.stderr });
  if (error) throw error;
  rmSync(`${OUTPUT}.js`);
}
