// Whatever bytes a file holds, reading it gives rows or a clear error.
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { HiveletError } from '../../src';
import { PRIMITIVES, rowsOf, seeded } from './arbitraries';
import { fieldsOf, readAs, readBare, shown, writeAs } from './files';

const runs = { ...seeded, numRuns: Number(process.env.FUZZ_RUNS ?? 150) };

const fields = fieldsOf(`${PRIMITIVES},bin:binary,list:array<struct<x:int,y:map<string,array<timestamp>>>>`);
const rows = fc.sample(rowsOf(fields), { ...seeded, numRuns: 4 }).flat();

const TOKENS = [
  ...',;|\t\n\r"\'\\ .-+:{}[]0e\0\x01\x02\x03\uFEFFé😀',
  ...[
    '\r\n',
    '""',
    '\\N',
    '\\u',
    'null',
    'true',
    '1,5',
    '1e999',
    '9'.repeat(40),
    '2024-02-30',
    '31/12/1999',
    '__proto__',
  ],
];
const splice = fc.record({
  at: fc.noBias(fc.nat()),
  removed: fc.oneof({ weight: 20, arbitrary: fc.nat(3) }, fc.constant(Number.POSITIVE_INFINITY)),
  added: fc.oneof(
    fc.constantFrom(...TOKENS).map((token) => Buffer.from(token)),
    fc.uint8Array({ maxLength: 2 }),
  ),
});
const overwrite = fc.record({
  at: fc.noBias(fc.nat()),
  removed: fc.constant(1),
  added: fc.noBias(fc.uint8Array({ minLength: 1, maxLength: 1 })),
});

const damaged = (sound, edit = splice) =>
  fc.array(edit, { maxLength: 4 }).map((edits) =>
    edits.reduce((bytes, { at, removed, added }) => {
      const start = at % (bytes.length + 1);
      return Buffer.concat([bytes.subarray(0, start), added, bytes.subarray(start + removed)]);
    }, Buffer.from(sound)),
  );
const noise = fc.array(fc.constantFrom(...TOKENS), { size: 'medium' }).map((tokens) => tokens.join(''));

async function survives(contents, read) {
  let readable = 0;
  const attempt = (bytes) =>
    read(bytes).then(
      () => void readable++,
      (error) => {
        if (!(error instanceof HiveletError)) throw error;
      },
    );
  await fc.assert(fc.asyncProperty(contents, attempt), { ...runs, endOnFailure: true });
  return readable;
}

const CSV =
  'Sales\r\nid;name;price;day;ok\r\n1;"a ""b""\n";1.234,50;2024-01-02;true\r\n2;;-0,25;2024-03-04;FALSE\r\n;;;;\r\n3;x\r\n';
const JSONL =
  '{"a":1,"b":[{"c":"\\u00e9"}],"d":"2024-01-02"}\n{"a":2.50,"b":null,"e":{"f":[[true]]}}\n{"A":12345678901234567890}\n';

test.each([
  ['a.csv', fc.oneof(damaged(CSV), damaged(CSV.replaceAll(';', '\t')), noise)],
  ['a.jsonl', fc.oneof(damaged(JSONL), noise)],
  [
    'a.csv.gz',
    fc.oneof(
      damaged(gzipSync(CSV)),
      damaged(CSV).map((bytes) => gzipSync(bytes)),
    ),
  ],
])('a damaged %s', async (name, contents) => {
  expect(await survives(contents, (bytes) => readBare({ [name]: bytes }))).toBeGreaterThan(0);
});

test('a damaged Parquet file', async () => {
  const sound = await writeAs({ kind: 'parquet' }, fields, rows);
  expect(await survives(damaged(sound, overwrite), (bytes) => readBare({ 'a.parquet': bytes }))).toBeGreaterThan(0);
});

test.each([undefined, 0x5c])('delimited text, with the escape %s, is never an error', async (escapeByte) => {
  const separators = [1, 2, 3, 4, 5, 6, 7, 8];
  const spec = {
    kind: 'text',
    headerLines: 0,
    footerLines: 0,
    separators,
    nullText: '\\N',
    escape: escapeByte,
    properties: new Map(),
    fields,
  };
  const sound = await writeAs(spec, fields, rows, { 'hivelet.text.check.delimiters': 'false' });
  const read = async (bytes) => shown(fields, await readAs(spec, fields, bytes));
  expect(await survives(fc.oneof(damaged(sound), noise), read)).toBe(runs.numRuns);
});
