// What commit b599a6a wrote, and what was written for it, must go on working. `program.txt` is what that commit printed.
import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { describe, expect, test } from 'vitest';
import { scratchFolder } from '../catalog/support';

const FORMATS = ['text', 'parquet', 'orc', 'avro', 'rcfile', 'sequencefile'];
const EVERY_TYPE = [
  'true | -128 | 32767 | 1 | 9223372036854775807 | 1.5 | -2.25E100 | 1234567.89',
  '-1234567890123456789012345678.0123456789 | naïve 🐝 | abc | xy   | bytes | 1969-12-31 | 2024-03-05 06:07:08.123456789',
  '[1,null,3] | {"k":1.5} | {"a":9007199254740993,"b":["p","q"]} | [{"k":"x","v":{7:"1900-01-01 00:00:00.5"}}]',
].join(' | ');
const NULLS = Array(19).fill('NULL').with(3, '2').join(' | ');

function copyOfFixtures() {
  const cwd = scratchFolder();
  cpSync('tests/release', cwd, { recursive: true });
  return cwd;
}

function linesOf(sql) {
  const options = { cwd: copyOfFixtures(), encoding: 'utf8' };
  const output = execFileSync(resolve('bin/hivelet'), ['--format', 'hive', sql], options);
  return output.replaceAll('\t', ' | ').split('\n').slice(0, -1);
}

describe('its warehouse', () => {
  test.each(FORMATS)('a table of every type, stored as %s, is read and added to', (format) => {
    const table = `${format}_types`;
    const read = `select * from ${table} order by i`;
    const lines = linesOf(`${read}; insert into ${table} select * from ${table} where i = 1; ${read}`);
    expect(lines).toEqual([EVERY_TYPE, NULLS, EVERY_TYPE, EVERY_TYPE, NULLS]);
  });

  test.each([
    ['select * from json_rows; select * from csv_rows', ['1 | [1,null,3]', '2 | NULL', '1 | a, "b"']],
    [
      'select * from shop.sales order by id',
      [
        '1 | NULL | 2024-03-01 | a/b',
        '2 | NULL | 2024-03-02 | __HIVE_DEFAULT_PARTITION__',
        '3 | 7.50 | 2024-03-03 | north',
      ],
    ],
    ['select * from shop.regions order by region', ['__HIVE_DEFAULT_PARTITION__ | 1', 'a/b | 1', 'north | 1']],
    ['select id from shop.buckets tablesample (bucket 2 out of 3) order by id', ['1', '4']],
    ['select id from shop.orc_buckets tablesample (bucket 2 out of 3) order by id', ['1', '4']],
    ["show tblproperties text_types ('colour')", ['blue | ']],
    [
      `use shop; alter table sales drop partition (day < '2024-03-03');
       insert into sales partition (day = '2024-03-03', region = 'north') values (4, 1); show partitions sales;
       select sum(total) from sales`,
      ['day=2024-03-03/region=north', 'day=2024-03-04/region=empty', '8.50'],
    ],
    ['drop database shop cascade; show databases', ['default']],
  ])('%s', (sql, expected) => {
    expect(linesOf(sql)).toEqual(expected);
  });
});

test("a program for its library compiles against today's types, and prints the same", () => {
  const cwd = copyOfFixtures();
  const installed = join(cwd, 'node_modules', 'hivelet');
  const tsc = (args, from) => execFileSync(resolve('node_modules/.bin/tsc'), args, { cwd: from, stdio: 'inherit' });
  mkdirSync(join(installed, 'dist'), { recursive: true });
  cpSync('package.json', join(installed, 'package.json'));
  for (const path of ['dist/js', 'dist/kernel.d.ts']) symlinkSync(resolve(path), join(installed, path));
  symlinkSync(resolve('node_modules/@types'), join(cwd, 'node_modules', '@types'));
  tsc(['--declaration', '--emitDeclarationOnly', '--noCheck', '--outDir', join(installed, 'dist', 'types')], '.');
  const compilerOptions = { strict: true, module: 'nodenext', types: ['node'], skipLibCheck: true };
  writeFileSync(join(cwd, 'tsconfig.json'), JSON.stringify({ compilerOptions, files: ['program.mts', 'plugin.mts'] }));
  tsc([], cwd);
  const output = execFileSync(process.execPath, ['program.mjs'], { cwd, encoding: 'utf8' });
  expect(output.replaceAll(cwd, '.')).toBe(readFileSync('tests/release/program.txt', 'utf8'));
});
