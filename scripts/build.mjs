// Compiles the kernel to WebAssembly, bundles the source, and saves the bundle's bytecode.
// `--types` also writes declarations.
import { execFileSync } from 'node:child_process';
import { readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';
import { bytecodePath } from '../bin/launch.js';

const kernelFolder = 'src/kernel';
const kernel = 'dist/kernel.wasm';
const modified = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

async function compileKernel() {
  if (
    readdirSync(kernelFolder, { recursive: true }).every(
      (file) => modified(`${kernelFolder}/${file}`) < modified(kernel),
    )
  )
    return;
  const { main } = await import('assemblyscript/asc');
  const memory = ['--importMemory', '--sharedMemory', '--maximumMemory', '65536', '--noExportMemory'];
  const flags = ['-O3', '--noAssert', '--enable', 'simd,threads', '--runtime', 'stub', '--use', 'abort=', ...memory];
  const { error } = await main([`${kernelFolder}/index.ts`, '--outFile', kernel, ...flags], { stderr: process.stderr });
  if (error) throw error;
}

// Commander loads child_process, and with it all of Node's networking, for a feature that we do not use.
const lazyChildProcess = {
  name: 'lazy-child-process',
  setup(bundler) {
    bundler.onResolve({ filter: /^node:child_process$/ }, ({ importer }) =>
      /[\\/]commander[\\/]/.test(importer) ? { path: 'child_process', namespace: 'lazy' } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: 'lazy' }, () => ({
      contents: "exports.spawn = (...args) => require('child_process').spawn(...args);",
    }));
  },
};

// Chevrotain turns the parser into a prototype, for speed on long inputs. Each of the 90 properties that it then deletes
// from it makes V8 lay the object out anew, which takes longer than parsing any ordinary script.
const plainParserObject = {
  name: 'plain-parser-object',
  setup(bundler) {
    bundler.onLoad({ filter: /to-fast-properties\.js$/ }, () => ({
      contents: 'export function toFastProperties() {}',
    }));
  },
};

// CommonJS starts faster than ES modules. Large packages that few runs need stay outside, to be loaded when used.
const bundling = {
  bundle: true,
  platform: 'node',
  target: 'node20',
  format: 'cjs',
  alias: { 'lodash-es': './scripts/lodash-stand-in.mjs' },
  mainFields: ['module', 'main'],
  plugins: [lazyChildProcess, plainParserObject],
  external: [
    '@viz-js/viz',
    '@xmldom/xmldom',
    'hive-driver',
    'hyparquet*',
    'kerberos',
    'koffi',
    'thrift',
    'tinyglobby',
    'write-file-atomic',
    'xpath',
  ],
  logLevel: 'warning',
};

/** The command line and the workers share one bundle, in the form that `bin/launch.js` loads: an ASCII function. */
async function bundleProgram() {
  const outfile = 'dist/js/hivelet.js';
  const contents = `
    exports.runCommandLine = () => require('./src/cli/main');
    exports.runAsUser = () => require('./src/server/user-process');
    exports.runWorker = () => require('./src/exec/threads/worker');`;
  const options = {
    stdin: { contents, resolveDir: '.' },
    outfile,
    write: false,
    minifyWhitespace: true,
    minifySyntax: true,
  };
  const { outputFiles } = await build({ ...bundling, ...options, lineLimit: 200 });
  const body = outputFiles[0].text
    .replace(/\bimport\(/g, 'importModule(')
    .replace(/[\u0080-\uffff]/g, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
  rmSync(bytecodePath, { force: true });
  writeFileSync(
    outfile,
    `(function (module, require, __dirname, importModule) { const exports = module.exports; ${body}\n})`,
  );
}

await Promise.all([compileKernel(), build({ ...bundling, entryPoints: ['src/index.ts'], outdir: 'dist/js' })]);
await bundleProgram();
execFileSync(process.execPath, ['scripts/save-bytecode.cjs', '--temp', '-S', '-f', 'scripts/warm-up.hql'], {
  stdio: ['ignore', 'ignore', 'inherit'],
});
if (process.argv.includes('--types')) {
  execFileSync('npx', ['tsc', '--declaration', '--emitDeclarationOnly'], { stdio: 'inherit' });
}
