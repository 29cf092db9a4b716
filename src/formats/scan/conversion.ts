// Text to numbers, a column at a time: the kernel takes the values that are plainly spelt, and a parser the rest.

import type { Allocator } from '../../memory';
import { inputAddress, outputAddress, zeroed } from '../../memory/addresses';
import { kernel } from '../../memory/kernel';
import type { DataType } from '../../types';
import type { Value } from '../../types/values';
import { Float64Vector, Int32Vector, layoutOf, type NullMask, type Vector, type WideValues } from '../../vectors';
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
  readonly type: DataType;
  readonly values: Numbers;
  readonly leftovers: Int32Array;
}

export type Converter = (text: Uint8Array, cells: Cells, allocator: Allocator) => Converted;

const INTEGER_LIMITS = { tinyint: 2 ** 7, smallint: 2 ** 15, int: 2 ** 31, bigint: 2 ** 63 } as const;

/** As `kernel/scan/moments.ts` numbers them. 0 is for Hive's alone. */
const DATE_SPELLINGS = { unknown: 1, day: 2, month: 3 } as const;

type Numbers = Int32Array | Float64Array;

/** Lists the cells that it cannot read at `leftovers`, and gives their count. */
type Kernel = (
  cells: readonly [text: number, starts: number, ends: number, count: number],
  values: Numbers,
  leftovers: number,
) => number;

function kernelFor({ type, strict = false, decimalMark = '.', dateOrder }: PlainSpelling): Kernel | undefined {
  const numbers =
    (scale: number, limit: number): Kernel =>
    (cells, values, leftovers) => {
      const [floats, ints] = values instanceof Float64Array ? [outputAddress(values), 0] : [0, outputAddress(values)];
      return kernel.convertNumbers(...cells, decimalMark.charCodeAt(0), scale, limit, strict, floats, ints, leftovers);
    };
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
      return numbers(-1, Number.POSITIVE_INFINITY);
    case 'boolean':
      return (cells, values, leftovers) => kernel.convertBooleans(...cells, outputAddress(values), leftovers);
    case 'date':
      return (cells, values, leftovers) => kernel.convertDates(...cells, dates, outputAddress(values), leftovers);
    case 'timestamp':
      return (cells, values, leftovers) => kernel.convertTimestamps(...cells, dates, outputAddress(values), leftovers);
    default:
      return undefined;
  }
}

export function converterFor(spelling: PlainSpelling): Converter | undefined {
  const { type } = spelling;
  const convert = kernelFor(spelling);
  if (!convert) return undefined;
  return (text, { starts, ends }, allocator) => {
    const { length } = starts;
    const values = layoutOf(type) === 'int32' ? allocator.int32s(length) : allocator.float64s(length);
    const leftovers = allocator.int32s(length);
    const count = convert(
      [inputAddress(text), inputAddress(starts), inputAddress(ends), length],
      values,
      outputAddress(leftovers),
    );
    return { type, values, leftovers: leftovers.subarray(0, count) };
  };
}

/** Has `parse` read the leftovers that are not NULL already. It may add to the mask that it is given. */
export function completed(
  { type, values, leftovers }: Converted,
  known: NullMask,
  parse: (index: number) => Value,
  allocator: Allocator,
): Vector {
  let nulls = known;
  let wide: WideValues = null;
  for (let listed = 0; listed < leftovers.length; listed++) {
    const i = leftovers[listed];
    const value = nulls?.[i] ? null : parse(i);
    values[i] = typeof value === 'bigint' ? Number.NaN : Number(value);
    if (value === null) {
      nulls ??= zeroed(allocator.bytes(values.length));
      nulls[i] = 1;
    } else if (typeof value === 'bigint') {
      wide ??= [];
      wide[i] = value;
    }
  }
  if (values instanceof Int32Array) return new Int32Vector(type, values, nulls);
  if (type.kind === 'float') for (let i = 0; i < values.length; i++) values[i] = Math.fround(values[i]);
  return new Float64Vector(type, values, nulls, wide);
}
