import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { describe, expect, test } from 'vitest';
import { formats } from '../src/formats/registry';

// A folder may import itself and the layers below it, but not its neighbours in a layer.
const layers = [
  ['index.ts', 'cli'],
  ['server', 'remote', 'check', 'diff'],
  ['session'],
  ['exec'],
  ['planner', 'metastore'],
  ['expr', 'sources', 'wire'],
  ['parser', 'functions', 'formats', 'catalog', 'spill'],
  ['vectors', 'casts', 'settings'],
  ['time'],
  ['text', 'memory', 'storage'],
  ['types'],
  ['errors', 'assets', 'kernel'],
];
const root = resolve('src');
const folderOf = (path) => relative(root, path).split(sep)[0];
const layerOf = (folder) => layers.findIndex((layer) => layer.includes(folder));
const files = readdirSync(root, { recursive: true, encoding: 'utf8' })
  .filter((file) => file.endsWith('.ts'))
  .map((file) => join(root, file));

test('every folder has its place in the layout', () => {
  expect(files.map(folderOf).filter((folder) => layerOf(folder) < 0)).toEqual([]);
});

test('imports run one way', () => {
  const imports = files.flatMap((file) =>
    [...readFileSync(file, 'utf8').matchAll(/(?:from|import\(?)\s*'(\.[^']*)'/g)].map(([, target]) => ({
      file: relative(root, file),
      from: folderOf(file),
      to: folderOf(resolve(dirname(file), target)),
    })),
  );
  expect(imports.length).toBeGreaterThan(0);
  expect(imports.filter(({ from, to }) => from !== to && layerOf(to) <= layerOf(from))).toEqual([]);
});

const sources = files.map((file) => ({ name: relative(root, file), text: readFileSync(file, 'utf8') }));

const withoutComments = (text) => text.replace(/^\s*(\/\/.*|\/\*\*[\s\S]*?\*\/)/gm, '');

/** Besides `storage`, only these may use `node:fs`. Each implements a kind of local storage of its own. */
const USES_THE_DISK = [
  // The warehouse's records and its commit rest on locks, atomic renames and fsync.
  'catalog/',
  // Scratch files, which threads share by descriptor.
  'spill/',
  'formats/bare/reject',
  // The descriptors of standard output and standard error.
  'cli/output.ts',
  // The package's own files, which are read before any file system can be chosen.
  'assets/',
  'memory/',
];

test('files are reached through a FileSystem', () => {
  const users = sources.filter(({ text }) => /['"](node:)?fs(\/promises)?['"]/.test(text)).map(({ name }) => name);
  const allowed = ['storage/', ...USES_THE_DISK];
  expect(users.filter((name) => !allowed.some((start) => name.startsWith(start)))).toEqual([]);
  expect(allowed.filter((start) => !users.some((name) => name.startsWith(start)))).toEqual([]);
});

describe('nothing outside formats and its kernels', () => {
  const others = sources.filter(({ name }) => !/^(formats|kernel)\//.test(name));

  test('names a file format', () => {
    // "Text" and "JSON" are everyday words, and results are printed as CSV.
    const names = formats
      .flatMap(({ kinds }) => kinds)
      .filter((kind) => !['text', 'json', 'csv', 'regex'].includes(kind));
    expect(names).toContain('parquet');
    const naming = new RegExp(`(?<![a-z])(${names.join('|')})(?![a-z])`, 'i');
    // Hive chose the names of its settings, and their defaults.
    const ownWords = (text) => withoutComments(text).replace(/'(org\.apache\.hadoop\.)?hive\.[\w.]+'/g, '');
    const quotingHive = ['check/hive-settings.ts', 'check/rules/change-form.ts', 'check/rules/not-transactional.ts'];
    expect(others.filter(({ text }) => naming.test(ownWords(text))).map(({ name }) => name)).toEqual(quotingHive);
  });

  test("imports one format's code", () => {
    // `bare` and `output` serve every format. A cast of text to a number shares the scanner's conversions.
    const reaching = /formats\/(?!bare|output|scan\/conversion)([\w-]+\/|scan')/;
    const names = others.filter(({ text }) => text.match(/from '[^']*'/g)?.some((from) => reaching.test(from)));
    expect(names.map(({ name }) => name)).toEqual([]);
  });
});

test('no two exports share a name, without a reason', () => {
  // The syntax tree mirrors the bound plan, the kernel mirrors its callers, and a protocol or a file format has its own words.
  const hasOwnWords =
    /^(parser\/ast|kernel|wire\/tcli|formats\/(orc|parquet|avro|rcfile|sequence-file|hadoop|lazy-binary))\b/;
  const declaration = /^export (?:abstract |async )?(?:function\*?|const|let|class|interface|type|enum) (\w+)/gm;
  const names = files
    .filter((file) => !hasOwnWords.test(relative(root, file)))
    .flatMap((file) => [...new Set(Array.from(readFileSync(file, 'utf8').matchAll(declaration), ([, name]) => name))]);
  // The library's Column is public, and so keeps its name. An I/O thread finds each `service` by that name.
  expect(names.filter((name, index) => name !== 'service' && names.indexOf(name) !== index)).toEqual(['Column']);
});
