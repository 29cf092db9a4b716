// Text to numbers, a column at a time: the kernel takes the values that are plainly spelt, and a parser the rest.

import type { Allocator } from '../../memory';
import { inputAddress, outputAddress, zeroed } from '../../memory/addresses';
import { kernel } from '../../memory/kernel';
import { localZone } from '../../time/zone';
import { BIGINT, type DataType } from '../../types';
import type { Value } from '../../types/values';
import { allocateFixed, type FixedVector, layoutOf, type NullMask, type Vector } from '../../vectors';
import { resized } from '../../vectors/kernels';
import type { Cells } from './scanner';

export interface PlainSpelling {
  readonly type: DataType;
  /** A number must be spelt as it would print. */
  readonly strict?: boolean;
  readonly decimalMark?: string;
  /** If dates may be spelt as people do, and not only as Hive does: which part of `3/4/2024` comes first. */
  readonly dateOrder?: keyof typeof DATE_SPELLINGS;
}

/** Values, of which those at `leftovers` are still to be filled in. */
export interface Converted {
  readonly values: FixedVector;
  readonly leftovers: Int32Array;
}

export type Converter = (text: Uint8Array, cells: Cells, allocator: Allocator) => Converted;

const INTEGER_LIMITS = { tinyint: 2 ** 7, smallint: 2 ** 15, int: 2 ** 31, bigint: 2 ** 63 } as const;

/** As `kernel/scan/moments.ts` numbers them. 0 is for Hive's alone. */
const DATE_SPELLINGS = { unknown: 1, day: 2, month: 3 } as const;

/** Lists the cells that it cannot read at `leftovers`, and gives their count. */
type Kernel = (
  cells: readonly [text: number, starts: number, ends: number, count: number],
  values: FixedVector,
  leftovers: number,
) => number;

function kernelFor({ type, strict = false, decimalMark = '.', dateOrder }: PlainSpelling): Kernel | undefined {
  const numbers =
    (scale: number, limit: number): Kernel =>
    (cells, { kernelLayout, words }, leftovers) =>
      kernel.convertNumbers(
        ...cells,
        decimalMark.charCodeAt(0),
        scale,
        limit,
        strict,
        kernelLayout,
        outputAddress(words),
        leftovers,
      );
  const dates = dateOrder ? DATE_SPELLINGS[dateOrder] : 0;
  switch (type.kind) {
    case 'tinyint':
    case 'smallint':
    case 'int':
    case 'bigint':
      return numbers(0, INTEGER_LIMITS[type.kind]);
    case 'decimal':
      return numbers(type.scale, 10 ** type.precision);
    case 'float':
    case 'double':
      return numbers(0, Number.POSITIVE_INFINITY);
    case 'boolean':
      return (cells, values, leftovers) => kernel.convertBooleans(...cells, outputAddress(values.words), leftovers);
    case 'date':
      return (cells, values, leftovers) => kernel.convertDates(...cells, dates, outputAddress(values.words), leftovers);
    case 'timestamp':
      return (cells, values, leftovers) =>
        kernel.convertTimestamps(...cells, dates, outputAddress(values.words), leftovers);
    default:
      return undefined;
  }
}

export function converterFor(spelling: PlainSpelling): Converter | undefined {
  const { type } = spelling;
  const convert = kernelFor(spelling);
  if (!convert) return undefined;
  // The kernel reads no number of more than 64 bits, so those of a wider DECIMAL are widened afterwards.
  const isWide = type.kind === 'decimal' && layoutOf(type) === 'int128';
  return (text, { starts, ends }, allocator) => {
    const { length } = starts;
    const values = allocateFixed(isWide ? BIGINT : type, length, allocator);
    const leftovers = allocator.int32s(length);
    const cells = [inputAddress(text), inputAddress(starts), inputAddress(ends)] as const;
    let count = convert([...cells, length], values, outputAddress(leftovers));
    if (count > 0 && type.kind === 'timestamp' && spelling.dateOrder) {
      const unread = kernel.convertZonedTimestamps(
        ...cells,
        count,
        outputAddress(values.words),
        outputAddress(leftovers),
      );
      toLocalTime(values, leftovers.subarray(unread, count));
      count = unread;
    }
    return { values: isWide ? resized(values, type, allocator) : values, leftovers: leftovers.subarray(0, count) };
  };
}

/** Turns these rows' times in UTC into what the local clocks showed. */
function toLocalTime({ words }: FixedVector, rows: Int32Array): void {
  const longs = new BigInt64Array(words.buffer, words.byteOffset, words.byteLength / 8);
  for (const row of rows) {
    const offset = localZone(Math.floor(Number(longs[2 * row + 1]) / 1e6));
    if (offset !== 0) longs[2 * row + 1] += BigInt(offset) * 1_000_000n;
  }
}

/** Has `parse` read the leftovers that are not NULL already. It may add to the mask that it is given. */
export function completed(
  { values, leftovers }: Converted,
  known: NullMask,
  parse: (index: number) => Value,
  allocator: Allocator,
): Vector {
  let nulls = known;
  for (let listed = 0; listed < leftovers.length; listed++) {
    const i = leftovers[listed];
    const value = nulls?.[i] ? null : parse(i);
    values.set(i, value ?? 0);
    if (value !== null) continue;
    nulls ??= zeroed(allocator.bytes(values.length));
    nulls[i] = 1;
  }
  if (values.type.kind === 'float') {
    const floats = values.values as Float64Array;
    for (let i = 0; i < floats.length; i++) floats[i] = Math.fround(floats[i]);
  }
  return nulls ? values.relabelled(values.type, nulls) : values;
}
