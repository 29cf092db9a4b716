import { createHash } from 'node:crypto';
import { constants, deflateRawSync, inflateRawSync } from 'node:zlib';
import fc from 'fast-check';
import { snappyUncompress } from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import { describe, expect, test } from 'vitest';
import { HiveletError } from '../../src/errors';
import { loadCodec, maxCompressedLength } from '../../src/formats/codecs';
import { threadMemory } from '../../src/memory/addresses';

const WRITABLE = [
  'deflate',
  'quickDeflate',
  'zlib',
  'gzip',
  'brotli',
  'zstd',
  'snappy',
  'lz4',
  'hadoopSnappy',
  'hadoopLz4',
] as const;

const rows = Array.from({ length: 40 }, (_, i) => `row ${(i * i) % 17},${'ab'.repeat(((i % 7) * i) % 30)};`);
const sample = Buffer.from(`${rows.join('')}${'-'.repeat(20000)}row 16,row 9,abab;`);

// The sample, as the programs lzop, lz4 and zstd compress it.
const FOREIGN = {
  lzo: 'GHJvdyAwLDt4AAExLGFigQE0QAGkAJkBOSc6AGFiK2IAMTYxZAAxnQA4P5gANeIAMiwwzQE10hUzLDROAjMsIAh4Ae4JMiwgAggDIAfEAynYBC0wBTolAiwnKgAwLCAOkgQxLDt6ADQsNFwCSBkgEnAGIAK8BCp4BTx+ADMsIBVsAD1eATIsIBjUCS54Cyv8CzU4Bz0SBmFiIBRoBytsATHkATdkDiARjA4gAs4OOy0gAAAAAAAAAOYAACAAAAAAAAAA5gAAIAAAAAAAAADmAAAgAAAAAAAAAOYAACAAAAAAAAAA5gAAIAAAAAAAAADmAAAgAAAAAAAAAOYAACAAAAAAAAAA5gAAIAAAAAAAAADmAAAgAAAAAAAABAAAFaw5EAFVOjsRAAA=',
  lz4: 'cHJvdyAwLDsHAEExLGFiCQBCNCxhYgIAAQ8AFTkPAClhYhkALjE2GgAPKAABHzgnAAAPOQASLjIsdAATNa0AHTNVAA4YAA9fAAwETAAvMizDABAO8gAPXgAMKzksTQEPigAJFSwLAC8wLCUBHC8xLB8ACi80LJgAAz4xNiydAQ+XASEPXwEJDyAACy8zLBwACQ9YACYvMix2AiYM3wIJAAMNTwEPhQESLmFi2wEP4QEdDnoADpoDD6QDJw+0AxAvOy0BAP///////////////////////////////////////////////////////////////////////////////////////////////////////1oDa06wcm93IDksYWJhYjs=',
  zstd: 'KLUv/QRYLQYAhAJyb3cgMCw7cm93IDEsYWI0LGFiOTE2ODIxNTM4LDA5NTI5MTEsOy07RKiAbWE/A2ACI1VDZzMSiHIghXIcxaGMgQYqY4KZaCacCbO09jeYToIqKBtzONRBbS6vdCNjxe4s0X1ZB+TrfexBQDVJ1caW9EAabryIf2S/NlfcQp9brIEYKTRpAF2icySpQWzz/0MGkKle+ZlNCdRIB5WuS52/vqtcD4Fi69yFlTDYaq6vPEBHqLArQ58znDkH0qRQepA0mRQAtYte',
};

const repetitive = fc
  .array(fc.tuple(fc.uint8Array({ maxLength: 400, size: 'max' }), fc.nat(40), fc.nat(300)), { maxLength: 8 })
  .map((parts) =>
    Buffer.concat(parts.flatMap(([bytes, period, times]) => [bytes, ...Array(times).fill(bytes.subarray(0, period))])),
  );

function compressed(codec, bytes) {
  const target = Buffer.alloc(maxCompressedLength(bytes.length));
  return target.subarray(0, codec.compress(bytes, target));
}

/** Decompresses into the heap, and checks that the bytes on both sides of the target stay as they were. */
function decompressed(codec, block, capacity) {
  const guard = Buffer.alloc(64, 0xa5);
  const memory = threadMemory.bytes(capacity + 128).fill(0xa5);
  try {
    const length = codec.decompress(block, memory.subarray(64, 64 + capacity));
    return Buffer.from(memory.subarray(64, 64 + length));
  } finally {
    expect(guard.equals(memory.subarray(0, 64)) && guard.equals(memory.subarray(64 + capacity))).toBe(true);
    threadMemory.free(memory);
  }
}

describe.each(WRITABLE)('%s', (name) => {
  test('gives back what it compressed', async () => {
    const codec = await loadCodec(name);
    const examples = [[Buffer.alloc(0)], [Buffer.concat(Array(20).fill(sample))]];
    const roundTrips = (bytes) => decompressed(codec, compressed(codec, bytes), bytes.length).equals(bytes);
    fc.assert(fc.property(repetitive, roundTrips), { seed: 1, numRuns: 60, examples });
    expect(compressed(codec, sample).length).toBeLessThan(sample.length / 10);
  });
});

test.each(Object.keys(FOREIGN))("%s reads another program's block", async (name) => {
  const block = Buffer.from(FOREIGN[name], 'base64');
  expect(decompressed(await loadCodec(name), block, sample.length + 100).equals(sample)).toBe(true);
});

test('another program reads our Snappy and LZ4', async () => {
  const [snappy, lz4] = [await loadCodec('snappy'), await loadCodec('lz4')];
  const isRead = (bytes) => {
    const output = new Uint8Array(bytes.length);
    snappyUncompress(compressed(snappy, bytes), output);
    return bytes.equals(output) && bytes.equals(compressors.LZ4_RAW(compressed(lz4, bytes), bytes.length));
  };
  fc.assert(
    fc.property(
      repetitive.filter((bytes) => bytes.length > 0),
      isRead,
    ),
    { seed: 2, numRuns: 60 },
  );
});

describe('Deflate agrees with zlib', () => {
  const noise = (seed, length) => createHash('shake128', { outputLength: length }).update(`${seed}`).digest();
  /** Each byte is half as common as the one before, which calls for the longest codes. */
  const skewed = (seed, length) => {
    const words = noise(seed, 4 * length);
    return Buffer.alloc(length).map((_, i) => 7 * Math.clz32(words.readUInt32LE(4 * i)));
  };
  const stretch = fc.oneof(
    repetitive,
    fc.tuple(fc.nat(2), fc.nat(40_000)).map((shape) => noise(...shape)),
    fc.tuple(fc.nat(2), fc.nat(20_000)).map((shape) => Buffer.from(noise(...shape).toString('hex'))),
    fc.tuple(fc.nat(), fc.nat(70_000)).map((shape) => skewed(...shape)),
  );
  const inputs = fc.array(stretch, { maxLength: 4 }).map((stretches) => Buffer.concat(stretches));
  const options = fc.record({
    level: fc.nat(9),
    memLevel: fc.integer({ min: 1, max: 9 }),
    strategy: fc.nat(constants.Z_FIXED),
  });

  test('on what zlib wrote', async () => {
    const codec = await loadCodec('quickDeflate');
    const isRead = (bytes, chosen, spare) =>
      decompressed(codec, deflateRawSync(bytes, chosen), bytes.length + spare).equals(bytes);
    fc.assert(fc.property(inputs, options, fc.nat(400), isRead), { seed: 4, numRuns: 150 });
  });

  test('on what the kernel wrote', async () => {
    const codec = await loadCodec('quickDeflate');
    const isRead = (bytes) => inflateRawSync(compressed(codec, bytes)).equals(bytes);
    const examples = [[Buffer.alloc(65_535)], [noise(0, 65_535)], [Buffer.concat(Array(9).fill(noise(0, 30_000)))]];
    fc.assert(fc.property(inputs, isRead), { seed: 5, numRuns: 150, examples });
  });

  test('on which damaged blocks are refused, and on what the others hold', async () => {
    const codec = await loadCodec('quickDeflate');
    const capacity = 2 * sample.length;
    const outcomeOf = (read) => {
      try {
        return read().toString('latin1');
      } catch {
        return undefined;
      }
    };
    const agrees = (chosen, at, bit) => {
      const block = deflateRawSync(sample, chosen);
      block[at % block.length] ^= 1 << bit;
      const expected = outcomeOf(() => inflateRawSync(block, { maxOutputLength: capacity }));
      return outcomeOf(() => decompressed(codec, block, capacity)) === expected;
    };
    fc.assert(fc.property(options, fc.nat(400), fc.nat(7), agrees), { seed: 6, numRuns: 1000 });
  });
});

describe.each([...WRITABLE, 'lzo'])('damaged %s', (name) => {
  const blockOf = (codec) => (name in FOREIGN ? Buffer.from(FOREIGN[name], 'base64') : compressed(codec, sample));

  test('is refused if it is cut short or too long for its target', async () => {
    const codec = await loadCodec(name);
    expect(() => decompressed(codec, blockOf(codec).subarray(0, -2), sample.length)).toThrow(/corrupt/);
    expect(() => decompressed(codec, blockOf(codec), sample.length - 1)).toThrow(/corrupt/);
  });

  test('never writes outside its target', async () => {
    const codec = await loadCodec(name);
    const block = blockOf(codec);
    const staysInside = (edits) => {
      const damaged = Buffer.from(block);
      for (const [at, byte] of edits) damaged[at] = byte;
      try {
        decompressed(codec, damaged, sample.length);
      } catch (error) {
        if (!(error instanceof HiveletError)) throw error;
      }
    };
    const edits = fc.array(fc.tuple(fc.nat(block.length - 1), fc.nat(255)), { minLength: 1, maxLength: 3 });
    fc.assert(fc.property(edits, staysInside), { seed: 3, numRuns: 300 });
  });
});
