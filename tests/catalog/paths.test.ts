import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Catalog, escapePathName, unescapePathName, Warehouse } from '../../src/catalog';
import { Paths } from '../../src/storage/paths';
import { scratchFolder } from './support';

const mounts = new Map([
  ['hdfs://prod/', '/mnt/all'],
  ['hdfs://prod/data', 'data'],
  ['hdfs:///', '/mnt/default'],
]);
const paths = new Paths({ cwd: '/work', mounts });

test.each([
  ['a/../b.txt', '/work/b.txt'],
  ['/x/y/', '/x/y'],
  ['file:/x', '/x'],
  ['file:///x', '/x'],
  ['hdfs://prod/data/t', '/work/data/t'],
  ['hdfs://prod/database', '/mnt/all/database'],
  ['hdfs:///tmp', '/mnt/default/tmp'],
])('%s is %s', (text, path) => {
  expect(paths.resolve(text)).toBe(path);
});

test('a URI needs a mount, and stays inside it', () => {
  expect(() => paths.resolve('s3a://bucket/t')).toThrow(
    expect.objectContaining({ details: { hint: expect.stringContaining('--mount s3a://bucket=DIR') } }),
  );
  expect(() => paths.resolve('file://host/x')).toThrow('not on this machine');
  expect(() => paths.resolve('hdfs://prod/data/../../x')).toThrow('leads out of the folder');
});

test('the allowed folders hold through links, dangling ones too', () => {
  const root = scratchFolder();
  for (const name of ['open', 'open-not', 'closed']) mkdirSync(join(root, name));
  symlinkSync('../closed', join(root, 'open/link'));
  symlinkSync('../closed/new', join(root, 'open/dangling'));
  const limited = new Paths({ cwd: root, allowed: ['open'] });
  expect(limited.resolve('open/new/file')).toBe(join(root, 'open/new/file'));
  for (const path of ['open-not', 'open/../closed', 'open/link/file', 'open/dangling']) {
    expect(() => limited.resolve(path), path).toThrow('outside the folders');
  }
});

test('the root folder is guarded', () => {
  expect(() => new Catalog(new Warehouse({}), paths).guard('/')).toThrow('it is the root folder');
});

test('an escaped name is one step of a path, and reads back', () => {
  const property = fc.property(fc.oneof(fc.string(), fc.string({ unit: 'binary' })), (text) => {
    expect(escapePathName(text)).not.toMatch(/[/\\=\0]/);
    expect(unescapePathName(escapePathName(text))).toBe(text);
  });
  fc.assert(property, { seed: 1 });
});
