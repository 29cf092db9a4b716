// Whether a chunk is better written as its distinct values and a code for each row, and if so, those.
import type { Allocator } from '../../../memory';
import { outputAddress, zeroed } from '../../../memory/addresses';
import { kernel } from '../../../memory/kernel';
import type { TextVector } from '../../../vectors';

/** As in Hive and Spark. A reader holds a chunk's dictionary for as long as it reads the chunk. */
const MAX_DICTIONARY_BYTES = 2 ** 20;

/** Values are hashed this many at a time, so that few have been hashed in vain when the dictionary overflows. */
const STEP = 4096;

// A sample is some stretches of rows, so it shows both values that repeat in runs and those that repeat far apart.
const STRETCHES = 32;
const STRETCH_ROWS = 256;
const SAMPLE_ROWS = STRETCHES * STRETCH_ROWS;
/** Even as many numbers as a dictionary can hold, drawn evenly, repeat more often in a sample than this allows. */
const DISTINCT_SHARE = 0.99;
const GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2;

export interface Dictionary {
  readonly entries: TextVector;
  /** The row in which each entry first appears. */
  readonly firstRows: Int32Array;
  readonly codes: Int32Array;
  /** Of a code, in bits. */
  readonly width: number;
}

/** Gives nothing unless the entries and codes are smaller than the values. */
export function dictionaryOf(values: TextVector, allocator: Allocator): Dictionary | undefined {
  const { length } = values;
  if (length === 0 || looksDistinct(values, allocator)) return undefined;
  const bytes = values.byteCount();
  const dictionary = build(values, Math.ceil(length * Math.min(0.9, MAX_DICTIONARY_BYTES / bytes)), allocator);
  return dictionary && dictionary.entries.byteCount() + (length * dictionary.width) / 8 < bytes
    ? dictionary
    : undefined;
}

function looksDistinct(values: TextVector, allocator: Allocator): boolean {
  if (values.length < 4 * SAMPLE_ROWS) return false;
  const rows = allocator.int32s(SAMPLE_ROWS);
  const spacing = Math.floor(values.length / STRETCHES);
  for (let stretch = 0; stretch < STRETCHES; stretch++) {
    // Uneven gaps keep the stretches from falling in step with values that come round in a cycle.
    const start = stretch * spacing + Math.floor(((stretch * stretch * GOLDEN_RATIO) % 1) * (spacing - STRETCH_ROWS));
    kernel.countFrom(start, STRETCH_ROWS, outputAddress(rows.subarray(stretch * STRETCH_ROWS)));
  }
  return !build(values.gather(rows, allocator), Math.floor(DISTINCT_SHARE * SAMPLE_ROWS), allocator);
}

function build(values: TextVector, maxEntries: number, allocator: Allocator): Dictionary | undefined {
  const slots = zeroed(allocator.int32s(2 ** Math.ceil(Math.log2(2 * maxEntries + 1))));
  const [codes, rows] = [allocator.int32s(values.length), allocator.int32s(maxEntries)];
  const table = [
    outputAddress(slots),
    slots.length - 1,
    maxEntries,
    outputAddress(codes),
    outputAddress(rows),
  ] as const;
  let count = 0;
  for (let from = 0; from < values.length; from += STEP) {
    const to = Math.min(from + STEP, values.length);
    kernel.hashText(...values.slice(from, to).addresses(), to - from, outputAddress(zeroed(codes.subarray(from, to))));
    count = kernel.buildDictionary(...values.addresses(), from, to, count, ...table);
    if (count < 0) return undefined;
  }
  const firstRows = rows.subarray(0, count);
  const width = Math.max(1, 32 - Math.clz32(count - 1));
  return { entries: values.gather(firstRows, allocator), firstRows, codes, width };
}
