// Cuts the program into the parts that `bin/launch.js` loads: about one for each folder of the source.
// esbuild reads an import from outside a bundle anew at each use, as in `import_sort.sortSink(…)`. The loader can thus
// wait for that use, and a run pays only for the parts that it touches.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { build } from 'esbuild';
import { bundle } from './bundling.mjs';

/** These run when they are loaded, so nothing else may share their parts. */
const PROGRAMS = ['src/cli/main.ts', 'src/cli/watchdog.ts', 'src/exec/threads/worker.ts', 'src/server/engine/main.ts'];
/** What an I/O thread loads by name (see `src/storage/blocking`). */
const SERVICES = ['src/storage/s3/service/index.ts', 'src/storage/blocking/answering.ts', 'src/metastore/service.ts'];
/** Any other package joins the part that imports it. */
const PACKAGES = ['chalk', 'tmp'];

/** Files that many runs never use, though they use the folder. Each list is a part, named after its first file. */
const SIDE_PARTS = Object.entries({
  catalog: ['transaction record-encoder partitions'],
  'exec/operators': ['sort', 'write script', 'generate unnest'],
  sources: ['warehouse statistics recorded-statistics own-schema'],
  spill: ['external-sort merge radix-sort'],
  vectors: ['combinations sort-key decimal-steps text-results map-keys members places'],
}).flatMap(([folder, lists]) => lists.map((list) => list.split(' ').map((name) => `src/${folder}/${name}.ts`)));

const WHOLE = '*';

/** The module that an import names, unless it is a package without a part. */
function moduleAt(specifier, importer) {
  if (PACKAGES.includes(specifier)) return specifier;
  if (!specifier.startsWith('.')) return undefined;
  const path = posix.join(posix.dirname(importer), specifier);
  return [`${path}.ts`, `${path}/index.ts`].find(existsSync);
}

/** Each import of a value in the source. One that is made by `import()` names the `WHOLE` module. */
async function findImports() {
  const sources = readdirSync('src', { recursive: true })
    .map((file) => `src/${file}`)
    .filter((path) => path.endsWith('.ts') && !path.startsWith('src/kernel/') && path !== 'src/index.ts');
  const { outputFiles } = await build({ entryPoints: sources, outdir: 'src', outbase: 'src', write: false });
  return outputFiles.flatMap(({ path, text }) => {
    const importer = posix.relative('.', path).replace(/\.js$/, '.ts');
    return [...text.matchAll(/(?:^(?:import|export) \{([^}]*)\} from |\bimport\()"(.*?)"/gm)].flatMap(
      ([, list, specifier]) => {
        const module = moduleAt(specifier, importer);
        const names = list === undefined ? [WHOLE] : (list.match(/(?<=^\s*|,\s*)\w+/g) ?? []);
        return module ? [{ importer, module, names }] : [];
      },
    );
  });
}

const imports = await findImports();

/** The source uses `import()` for what few runs need, so that has a part to itself too. */
const loners = new Set([
  ...PROGRAMS,
  ...SERVICES,
  ...PACKAGES,
  ...imports
    .filter(({ names, module }) => names.includes(WHOLE) && !module.endsWith('/index.ts'))
    .map(({ module }) => module),
]);

function partOf(module) {
  if (loners.has(module)) return module;
  const sidePart = SIDE_PARTS.find((modules) => modules.includes(module));
  if (sidePart) return sidePart[0];
  // Every run reads the descriptions of all formats, and must not load their code along with them.
  if (/^src\/formats\/.+\/format\.ts$/.test(module)) return 'src/formats';
  const namesake = module.replace(/\.ts$/, '');
  return existsSync(namesake) ? namesake : posix.dirname(module);
}

/** For each module, the names that other parts import from it. */
function sharedNames() {
  const shared = new Map([...loners].map((module) => [module, new Set([WHOLE])]));
  for (const { importer, module, names } of imports) {
    if (partOf(module) !== partOf(importer)) shared.set(module, new Set([...(shared.get(module) ?? []), ...names]));
  }
  return shared;
}

const comesFromOtherPart = (name, exporter) =>
  imports.some(
    ({ importer, module, names }) =>
      importer === exporter && names.includes(name) && partOf(module) !== partOf(exporter),
  );

/** A part exports an object for each of its shared modules. */
function entryOf(modules) {
  const lines = modules.map(([module, names], index) => {
    const specifier = JSON.stringify(PACKAGES.includes(module) ? module : `./${module}`);
    const target = `module.exports[${JSON.stringify(module)}]`;
    if (names.has(WHOLE)) return `import * as m${index} from ${specifier}; ${target} = m${index};`;
    const source = readFileSync(module, 'utf8');
    const fields = [...names].map((name) =>
      // A variable must be read anew at each use, and a copy of another part's export would load that part.
      source.includes(`export let ${name}`) || comesFromOtherPart(name, module)
        ? `get ${name}() { return m${index}.${name}; }`
        : `${name}: m${index}.${name}`,
    );
    return `import * as m${index} from ${specifier}; ${target} = { ${fields} };`;
  });
  return lines.join('\n');
}

function keepingOthersOut(part) {
  return {
    name: 'other-parts',
    setup(bundler) {
      bundler.onResolve({ filter: /./ }, ({ path, importer }) => {
        const from = posix.relative('.', importer);
        const module = from.startsWith('src/') ? moduleAt(path, from) : undefined;
        const isOther = module !== undefined && partOf(module) !== part;
        return isOther ? { path: `${partOf(module)}#${module}`, external: true } : undefined;
      });
    },
  };
}

/** The loader wants a function, in ASCII. Code that comes from bytecode cannot use `import()` itself. */
async function sourceOf(part, modules) {
  const { outputFiles } = await bundle({
    stdin: { contents: entryOf(modules), resolveDir: '.' },
    plugins: [keepingOthersOut(part)],
    write: false,
    minifyWhitespace: true,
    minifySyntax: true,
    lineLimit: 200,
  });
  const body = outputFiles[0].text
    .replace(/\bimport\(/g, 'importModule(')
    .replace(/[\u0080-\uffff]/g, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
  return `(function (module, require, __dirname, importModule) { ${body}\n})`;
}

/** Gives the name and source of each part. */
export async function bundleParts() {
  const parts = new Map();
  for (const [module, names] of sharedNames()) {
    parts.set(partOf(module), [...(parts.get(partOf(module)) ?? []), [module, names]]);
  }
  return Promise.all([...parts].map(async ([name, modules]) => ({ name, source: await sourceOf(name, modules) })));
}
