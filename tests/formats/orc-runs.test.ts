import fc from 'fast-check';
import { expect, test } from 'vitest';
import { loadCodec } from '../../src/formats/codecs';
import { daysFromHybrid, daysToHybrid } from '../../src/formats/columnar/calendar';
import { InputStream } from '../../src/formats/orc/read/input-stream';
import { BitReader, BYTE_RUNS, integerRuns, RunReader, WIDE_VARINTS } from '../../src/formats/orc/read/runs';
import { BitWriter, RunWriter } from '../../src/formats/orc/write/output-stream';
import { kernel } from '../../src/memory/kernel';
import { daysFromCivil } from '../../src/time';
import { seeded } from './arbitraries';
import { newReservation } from './files';

const memory = newReservation();

function streamOf(bytes, { codec = undefined, chunkBytes = 1024 } = {}) {
  const read = (target, position) => target.set(bytes.slice(position, position + target.length));
  return new InputStream({ read, codec, chunkBytes }, { offset: 0, length: bytes.length }, memory);
}

const integersOf = ({ buffer, byteOffset, length }) => [...new BigInt64Array(buffer, byteOffset, length / 8)];
const hex = (text) => Buffer.from(text.replaceAll(' ', ''), 'hex');
const sequence = (length, valueAt) => Array.from({ length }, (_, index) => valueAt(index));
const positionsOf = (mark) => () => mark.shift();

test.each([
  [1, '61 00 07', sequence(100, () => 7)],
  [1, '61 ff 64', sequence(100, (i) => 100 - i)],
  [1, 'fb 02 03 04 07 0b', [2, 3, 4, 7, 11]],
  [2, '0a 27 10', sequence(5, () => 10_000)],
  [2, '5e 03 5c a1 ab 1e de ad be ef', [23_713, 43_806, 57_005, 48_879]],
  [
    2,
    '8e 13 2b 21 07 d0 1e 00 14 70 28 32 3c 46 50 5a 64 6e 78 82 8c 96 a0 aa b4 be fc e8',
    [2030, 2000, 2020, 1_000_000, ...sequence(16, (i) => 2040 + 10 * i)],
  ],
  [2, 'c6 09 02 02 22 42 42 46', [2, 3, 5, 7, 11, 13, 17, 19, 23, 29]],
])("the specification's example of version %i, %s, is read", (version, bytes, values) => {
  const reader = new RunReader(streamOf(hex(bytes)), integerRuns(version, false), memory);
  expect(integersOf(reader.read(values.length, memory)).map(Number)).toEqual(values);
  expect(() => reader.read(1, memory)).toThrow('a stream ends before its last value');
});

test("the specification's examples of bytes and booleans are read", () => {
  const bytes = new RunReader(streamOf(hex('61 00 fe 44 45')), BYTE_RUNS, memory).read(102, memory);
  expect([...bytes]).toEqual([...sequence(100, () => 0), 0x44, 0x45]);
  expect([...new BitReader(streamOf(hex('ff 80')), memory).read(8, 1, memory).flags]).toEqual([1, 0, 0, 0, 0, 0, 0, 0]);
});

const ofWidth = fc
  .integer({ min: 0, max: 63 })
  .chain((bits) => fc.bigInt(-(2n ** BigInt(bits)), 2n ** BigInt(bits) - 1n));

/** Stretches that call for each kind of run: repeats, even and uneven steps, and noise with or without outliers. */
const stretches = fc
  .tuple(fc.nat(4), fc.integer({ min: 1, max: 700 }), ofWidth, ofWidth, fc.integer({ min: 1, max: 400 }))
  .map(([kind, length, first, step, period]) => {
    const noise = (i) => (BigInt(i) * 0x9e3779b97f4a7c15n) % (step || 1n);
    const valueAt = [
      () => first,
      (i) => first + BigInt(i) * step,
      (i) => first + BigInt(i * i) * step,
      (i) => first + noise(i),
      (i) => first + BigInt((i * 7) % 13) + (i % period === period - 1 ? step * step : 0n),
    ][kind];
    return sequence(length, (i) => BigInt.asIntN(64, valueAt(i)));
  });

test('integers are read back from any row group, wherever chunks end', async () => {
  const deflate = await loadCodec('deflate');
  const groupsOfValues = fc.array(
    fc.array(stretches, { maxLength: 3 }).map((parts) => parts.flat()),
    { minLength: 1, maxLength: 3 },
  );
  fc.assert(
    fc.property(
      groupsOfValues,
      fc.constantFrom(undefined, deflate),
      fc.constantFrom(150, 9000),
      (groups, codec, chunkBytes) => {
        const writer = new RunWriter({ codec, chunkBytes, memory }, 'signed');
        for (const group of groups) {
          writer.append(BigInt64Array.from(group));
          writer.mark();
        }
        const stream = streamOf(Buffer.concat(writer.finish()), { codec, chunkBytes });
        const reader = new RunReader(stream, integerRuns(2, true), memory);
        for (const index of [...groups.keys()].toReversed()) {
          const values = groups.slice(index).flat();
          reader.seek(positionsOf(writer.marks[index]));
          const parts = [values.length >> 1, (values.length + 1) >> 1].map((count) => reader.read(count, memory));
          expect(parts.flatMap(integersOf).join()).toBe(values.join());
        }
        memory.release();
      },
    ),
    { ...seeded, numRuns: 200 },
  );
});

const WIDTHS = [...sequence(24, (i) => i + 1), 26, 28, 30, 32, 40, 48, 56, 64];

test('a run of each width holds its numbers with their highest bits first', () => {
  const words = fc.array(fc.bigInt(0n, 2n ** 64n - 1n), { minLength: 1, maxLength: 40, size: 'max' });
  const isRead = (some) =>
    WIDTHS.every((width, code) => {
      const values = some.map((word) => BigInt.asUintN(width, word));
      const bits = values.map((value) => value.toString(2).padStart(width, '0')).join('');
      const bytes = bits.match(/.{1,8}/g).map((byte) => Number.parseInt(byte.padEnd(8, '0'), 2));
      const stream = streamOf(Buffer.of(0x40 | (code << 1), values.length - 1, ...bytes));
      const read = integersOf(new RunReader(stream, integerRuns(2, false), memory).read(values.length, memory));
      memory.release();
      return read.every((value, i) => BigInt.asUintN(64, value) === values[i]);
    });
  fc.assert(fc.property(words, isRead), { ...seeded, numRuns: 40 });
});

const wideOf = (words) =>
  sequence(words.length / 2, (i) => (words[2 * i + 1] << 64n) + BigInt.asUintN(64, words[2 * i]));

function inHeap(words) {
  const array = memory.int64s(words.length);
  array.set(words);
  return array.byteOffset;
}

test('varints of any length are read, in any mixture', () => {
  const wide = fc.bigInt(-(2n ** 127n), 2n ** 127n - 1n);
  const varintOf = (rest) => (rest < 128n ? [Number(rest)] : [Number(rest & 127n) | 128, ...varintOf(rest >> 7n)]);
  const numbers = fc.array(fc.oneof({ arbitrary: ofWidth, weight: 20 }, wide), { maxLength: 300, size: 'max' });
  fc.assert(
    fc.property(numbers, (values) => {
      const bytes = Buffer.from(values.flatMap((value) => varintOf((value << 1n) ^ (value >> 127n))));
      const reader = new RunReader(streamOf(bytes), WIDE_VARINTS, memory);
      const parts = [values.length >> 1, (values.length + 1) >> 1].map((count) => reader.read(count, memory));
      expect(wideOf(parts.flatMap(integersOf))).toEqual(values);
      memory.release();
    }),
    seeded,
  );
});

test('a decimal is rounded half up to its scale, and is NULL if it then has too many digits', () => {
  const nearPower = fc
    .tuple(fc.bigInt(0n, 21n), fc.bigInt(-1n, 1n), fc.constantFrom(1n, -1n))
    .map(([exponent, offset, sign]) => sign * (10n ** exponent + offset));
  const stored = fc.array(fc.tuple(fc.oneof(ofWidth, nearPower), fc.nat(5)), { minLength: 1, maxLength: 2 });
  fc.assert(
    fc.property(stored, fc.integer({ min: 5, max: 24 }), fc.nat(5), (values, precision, scale) => {
      const expected = values.map(([digits, storedScale]) => {
        const sign = digits < 0n ? -1n : 1n;
        const size = ((2n * sign * digits * 10n ** BigInt(scale)) / 10n ** BigInt(storedScale) + 1n) / 2n;
        return size < 10n ** BigInt(precision) ? sign * size : null;
      });
      const digits = inHeap(values.flatMap(([value]) => [value, value >> 64n]));
      const scales = inHeap(values.map(([, storedScale]) => BigInt(storedScale)));
      const [count, width] = [values.length, precision > 18 ? 16 : 8];
      const [out, flags] = [memory.bytes(width * count), memory.bytes(count)];
      const outputs = [width, out.byteOffset, flags.byteOffset] as const;
      const hasOverflow = kernel.orcRescaleDecimals(digits, scales, count, precision, scale, ...outputs);
      const read = width === 8 ? integersOf(out) : wideOf(integersOf(out));
      expect(read.map((value, i) => (hasOverflow && flags[i] ? null : value))).toEqual(expected);
      memory.release();
    }),
    { ...seeded, numRuns: 3000 },
  );
});

test('integers are narrowed only if all lie in the range', () => {
  const odd = fc.oneof(ofWidth, fc.constantFrom(-101n, -100n, 100n, 101n, 2n ** 32n, 2n ** 32n - 1n));
  fc.assert(
    fc.property(fc.array(fc.bigInt(-100n, 100n), { maxLength: 12 }), odd, fc.nat(12), (others, value, place) => {
      const values = others.toSpliced(place, 0, value);
      const out = memory.int32s(values.length);
      const fits = kernel.orcNarrow(inHeap(values), values.length, -100, 100, out.byteOffset);
      expect(fits ? [...out] : null).toEqual(value >= -100n && value <= 100n ? values.map(Number) : null);
      memory.release();
    }),
    { ...seeded, numRuns: 400 },
  );
});

test('booleans are read back from any row group', () => {
  const runs = fc.array(fc.tuple(fc.nat(1), fc.oneof(fc.nat(3), fc.nat(2000))));
  const bits = runs.map((all) => all.flatMap(([bit, length]) => sequence(length, () => bit)));
  fc.assert(
    fc.property(fc.array(bits, { minLength: 1, maxLength: 4 }), (groups) => {
      const writer = new BitWriter({ codec: undefined, chunkBytes: 64, memory });
      for (const group of groups) {
        writer.append(Uint8Array.from(group), group.length, 1, memory);
        writer.mark();
      }
      const reader = new BitReader(streamOf(Buffer.concat(writer.finish())), memory);
      for (const [index, group] of groups.entries()) {
        if (index % 2 === 1) reader.seek(positionsOf(writer.marks[index]));
        const { flags, unflagged } = reader.read(group.length, 1, memory);
        expect([flags.join(), unflagged]).toEqual([group.join(), group.filter((bit) => bit === 0).length]);
      }
      memory.release();
    }),
    seeded,
  );
});

test('a date keeps its name in the hybrid calendar', () => {
  expect(daysToHybrid(daysFromCivil(1582, 10, 4))).toBe(daysFromCivil(1582, 10, 14));
  expect(daysToHybrid(daysFromCivil(1, 1, 1))).toBe(-719_164);
  const days = sequence(3000, (i) => -720_000 + 191 * i);
  expect(days.map(daysToHybrid).map(daysFromHybrid)).toEqual(days);
});
