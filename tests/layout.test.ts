import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { expect, test } from 'vitest';

// A folder may import itself and the layers below it, but not its neighbours in a layer.
const layers = [
  ['index.ts', 'cli'],
  ['server', 'remote'],
  ['session', 'wire'],
  ['exec'],
  ['planner'],
  ['expr', 'sources'],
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
