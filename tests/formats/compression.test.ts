import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { deflateSync, gunzipSync, gzipSync, inflateSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { loadPacker } from '../../src/formats/compression/pack';
import { loadUnpacker, unpacked } from '../../src/formats/compression/unpack';
import { ByteBuilder } from '../../src/memory/bytes';
import { mutations, randomNumbers, sessionWith } from './containers';

const random = randomNumbers(1);
const words = Array.from({ length: 500 }, () =>
  random(2 ** 30)
    .toString(36)
    .slice(random(5)),
);
const lines = (count) =>
  Buffer.from(Array.from({ length: count }, (_, i) => `${i},${words[random(1 + random(500))]}\n`).join(''));
const noise = (length, range) => Buffer.from(Array.from({ length }, () => random(range)));
/** Between them these make a compressor use each of its kinds of block and table. */
const SAMPLES = [
  lines(3),
  lines(200),
  Buffer.concat([lines(40_000), Buffer.alloc(700_000, 'a'), noise(200_000, 256), noise(150_000, 5), lines(20_000)]),
];

const program =
  (name, ...options) =>
  (input) =>
    execFileSync(name, ['-c', ...options], { input, maxBuffer: 2 ** 26 });

const ours = (compression) => async (bytes) => {
  const [pack, out] = [(await loadPacker(compression))(), new ByteBuilder()];
  pack(bytes.subarray(0, 10), out, false);
  pack(bytes.subarray(10), out, true);
  return out.contents();
};

const PACKERS = [
  ['gzip', 'Node', gzipSync],
  ['deflate', 'Node', deflateSync],
  ['bzip2', 'bzip2 -1', program('bzip2', '-1')],
  ['zstd', 'zstd', program('zstd')],
  ['zstd', 'zstd -13 with a small window', program('zstd', '-13', '--zstd=wlog=17')],
  ...['gzip', 'deflate', 'zstd', 'snappy', 'lz4'].map((name) => [name, 'hivelet', ours(name)]),
];

async function streamed(compression, bytes, chunkBytes = 50_000) {
  async function* chunks() {
    for (let at = 0; at < bytes.length; at += chunkBytes) yield bytes.subarray(at, at + chunkBytes);
  }
  const parts = [];
  for await (const part of unpacked(chunks(), compression, 'f')) parts.push(part);
  return Buffer.concat(parts);
}

describe.each(PACKERS)('%s from %s', (compression, maker, pack) => {
  test('unpacks, as it arrives and from memory', async () => {
    const unpack = await loadUnpacker(compression);
    for (const sample of SAMPLES) {
      const [packed, out] = [await pack(sample), new ByteBuilder()];
      expect((await streamed(compression, packed)).equals(sample)).toBe(true);
      unpack(packed, out, sample.length);
      expect(out.contents().equals(sample)).toBe(true);
    }
    const packed = await pack(SAMPLES[1]);
    expect(() => unpack(packed, new ByteBuilder(), 100)).toThrow('more than 100 bytes');
  });

  test('reads streams end to end, wherever the chunks end', async () => {
    const members = [await pack(SAMPLES[0]), await pack(Buffer.alloc(0)), await pack(SAMPLES[1])];
    for (const chunkBytes of [7, members[0].length, 10_000]) {
      const text = await streamed(compression, Buffer.concat(members), chunkBytes);
      expect(text.toString()).toBe(`${SAMPLES[0]}${SAMPLES[1]}`);
    }
  });

  test('names damage, and where there is a checksum gives no wrong text', async () => {
    const packed = await pack(SAMPLES[1]);
    const hasChecksum = maker !== 'hivelet' || compression === 'gzip' || compression === 'deflate';
    await expect(streamed(compression, packed.subarray(0, -3))).rejects.toThrow('f is not a whole');
    for (const damaged of mutations(packed, 200)) {
      const outcome = await streamed(compression, damaged).catch((error) => error);
      if (outcome instanceof Error) expect(outcome.message).toMatch(/^f is not a whole/);
      else if (hasChecksum) expect(outcome.equals(SAMPLES[1])).toBe(true);
    }
  });
});

const CODEC = 'org.apache.hadoop.io.compress';

test.each([
  ['DefaultCodec', '.deflate', inflateSync],
  ['GzipCodec', '.gz', gunzipSync],
  ['ZStandardCodec', '.zst', program('zstd', '-d')],
  ['SnappyCodec', '.snappy', (bytes) => streamed('snappy', bytes)],
  ['Lz4Codec', '.lz4', (bytes) => streamed('lz4', bytes)],
])('%s is written, and read as a table, a bare file and a file with no name', async (codec, extension, unpack) => {
  const text = `n,s\n${lines(100_000)}`;
  const { cwd, run, rows } = await sessionWith({ 'plain/a': text });
  await run(`create external table plain (line string) location 'plain';
    create table buckets (line string) clustered by (line) into 3 buckets location 'buckets';
    create table loaded (line string);
    set hive.exec.compress.output=true;
    set mapreduce.output.fileoutputformat.compress.codec=${CODEC}.BZip2Codec;
    set mapred.output.compression.codec=${CODEC}.${codec};
    from plain insert overwrite directory 'out' select * insert into buckets select * where line = 'n,s';
    load data local inpath 'out' into table loaded`);
  const file = readFileSync(join(cwd, `out/000000_0${extension}`));
  expect(String(await unpack(file)) === text).toBe(true);
  expect(readdirSync(join(cwd, 'buckets')).filter((name) => name.endsWith(extension))).toHaveLength(1);
  expect(await rows('select * from buckets')).toEqual([['n,s']]);
  expect(await rows('select int(count(*)) from loaded')).toEqual([[100_001]]);
  expect(await rows("select int(max(n)) from 'out/*'")).toEqual([[99_999]]);
  expect(await (await sessionWith({ file })).rows("select int(max(n)) from 'file'")).toEqual([[99_999]]);
});

test('every text SerDe reads compressed files, with or without an extension', async () => {
  const bzip2 = program('bzip2');
  const { run, rows } = await sessionWith({
    'json/a.bz2': bzip2('{"s": "x"}\n'),
    'csv/a.zst': program('zstd')('"y"\n'),
    'regex/000000_0': bzip2('<z>\n'),
  });
  const serde = 'row format serde "org.apache.hadoop.hive.serde2';
  await run(`create external table j (s string) ${serde}.JsonSerDe" location 'json';
    create external table c (s string) ${serde}.OpenCSVSerde" location 'csv';
    create external table r (s string) ${serde}.RegexSerDe" with serdeproperties ('input.regex'='<(.)>') location 'regex'`);
  expect(await rows('select * from j, c, r')).toEqual([['x', 'y', 'z']]);
});

test('a codec that cannot be written is refused by name, but only when it would be used', async () => {
  const { run } = await sessionWith({ a: '1\n' });
  await run(`set hive.exec.compress.output=true; set mapred.output.compression.codec=${CODEC}.BZip2Codec;
    create table t (n int); load data local inpath 'a' into table t; select * from t; describe formatted t`);
  await expect(run('insert into t values (1)')).rejects.toThrow(`the codec ${CODEC}.BZip2Codec`);
});
