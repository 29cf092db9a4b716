import { to, zeroed } from '../../core/addresses';
import type { ColumnSource } from '../../core/batch';
import { ByteBuilder } from '../../core/bytes';
import { kernel } from '../../core/kernel';
import type { Allocator } from '../../core/memory';
import { type DataType, isText } from '../../core/types';
import type { Value } from '../../core/values';
import {
  Float64Vector,
  Int32Vector,
  layoutOf,
  type NullMask,
  TextVector,
  type Vector,
  type WideValues,
} from '../../core/vector';
import { builderOf } from '../../core/vector-builder';
import type { Cells, Scanner } from './scanner';

/** How one column's cells are spelt. */
export interface CellSpelling {
  readonly type: DataType;
  readonly position: number;
  readonly takesRest?: boolean;
  /** Whether the kernel may take the cells that look plain. If not, every cell goes to `parse`. */
  readonly plain: boolean;
  /** Text that holds this byte is not plain. */
  readonly escape?: number;
  readonly strict: boolean;
  readonly decimalMark: string;
  /** Reads any cell that is not NULL. The places are the scanner's. */
  parse(start: number, end: number, row: number): Value;
}

// Each thread writes the same values, so none need wait for another.
kernel.fillTables();

const INTEGER_LIMITS = { tinyint: 2 ** 7, smallint: 2 ** 15, int: 2 ** 31, bigint: 2 ** 63 } as const;

type Numbers = Int32Array | Float64Array;

/** Converts the plain ones among some cells, lists the others at `leftovers`, and gives their count. */
type Converter = (text: number, starts: number, ends: number, values: Numbers, leftovers: number) => number;

function converterFor({ type, strict, decimalMark }: CellSpelling): Converter | undefined {
  const numbers =
    (scale: number, limit: number): Converter =>
    (text, starts, ends, values, leftovers) => {
      const [floats, ints] = values instanceof Float64Array ? [to(values), 0] : [0, to(values)];
      return kernel.convertNumbers(
        text,
        starts,
        ends,
        values.length,
        decimalMark.charCodeAt(0),
        scale,
        limit,
        strict,
        floats,
        ints,
        leftovers,
      );
    };
  const words =
    (convert: typeof kernel.convertDates): Converter =>
    (text, starts, ends, values, leftovers) =>
      convert(text, starts, ends, values.length, to(values), leftovers);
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
      return words(kernel.convertBooleans);
    case 'date':
      return words(kernel.convertDates);
    case 'timestamp':
      return words(kernel.convertTimestamps);
    default:
      return undefined;
  }
}

/** A column of the scanner's current window, still as text. */
export class CellColumn implements ColumnSource {
  private readonly convert: Converter | undefined;
  /** Until a cell fails to convert, there is no need to look for quotes and NULLs. */
  private needsCleaning: boolean;

  constructor(
    private readonly scanner: Scanner,
    private readonly spelling: CellSpelling,
  ) {
    this.convert = spelling.plain ? converterFor(spelling) : undefined;
    this.needsCleaning = scanner.hasConvertibleNull;
  }

  gather(rows: Int32Array, allocator: Allocator): Vector {
    const { scanner, spelling } = this;
    const cells = scanner.find(rows, spelling.position, spelling.takesRest ?? false, allocator);
    if (this.convert) return this.converted(this.convert, rows, cells, allocator);

    const { starts, ends } = cells;
    const nulls = scanner.clean(cells, allocator);
    if (spelling.plain && isText(spelling.type)) return this.text(rows, cells, nulls, allocator);
    const builder = builderOf(spelling.type, allocator);
    builder.reserve(rows.length, 0);
    for (let i = 0; i < rows.length; i++) builder.push(nulls?.[i] ? null : spelling.parse(starts[i], ends[i], rows[i]));
    return builder.vector();
  }

  /** Cells are their own values, unless one has to be unescaped, cut short or stripped of padding. */
  private text(rows: Int32Array, { starts, ends }: Cells, nulls: NullMask, allocator: Allocator): TextVector {
    const { scanner } = this;
    const { type, parse, escape: escapeByte } = this.spelling;
    let slices = type.kind === 'string' && escapeByte === undefined ? rows.length : 0;
    while (slices < rows.length && this.isOwnValue(starts[slices], ends[slices])) slices++;
    if (slices === rows.length) return new TextVector(type, scanner.bytes, starts, ends, nulls, scanner.view);

    const text = new ByteBuilder(allocator);
    const offsets = zeroed(allocator.int32s(rows.length + 1));
    for (let i = 0; i < rows.length; i++) {
      if (this.isOwnValue(starts[i], ends[i])) text.slice(scanner, starts[i], ends[i]);
      else text.text(parse(starts[i], ends[i], rows[i]) as string);
      offsets[i + 1] = text.length;
    }
    return new TextVector(type, text.bytes, offsets.subarray(0, -1), offsets.subarray(1), nulls, text.view);
  }

  private isOwnValue(start: number, end: number): boolean {
    const { type, escape: escapeByte } = this.spelling;
    const { bytes } = this.scanner;
    if (escapeByte !== undefined) for (let at = start; at < end; at++) if (bytes[at] === escapeByte) return false;
    if (start === end || (type.kind !== 'varchar' && type.kind !== 'char')) return true;
    return end - start <= type.length && (type.kind === 'varchar' || bytes[end - 1] !== 0x20);
  }

  private converted(convert: Converter, rows: Int32Array, cells: Cells, allocator: Allocator): Vector {
    const { type, parse } = this.spelling;
    const { starts, ends } = cells;
    const values = layoutOf(type) === 'int32' ? allocator.int32s(rows.length) : allocator.float64s(rows.length);
    const leftovers = allocator.int32s(rows.length);
    let nulls = this.needsCleaning ? this.scanner.clean(cells, allocator) : null;
    const leftoverCount = convert(to(this.scanner.bytes), to(starts), to(ends), values, to(leftovers));
    if (leftoverCount > 0 && !this.needsCleaning) {
      this.needsCleaning = true;
      return this.converted(convert, rows, cells, allocator);
    }

    let wide: WideValues = null;
    for (let at = 0; at < leftoverCount; at++) {
      const i = leftovers[at];
      const value = nulls?.[i] ? null : (parse(starts[i], ends[i], rows[i]) as number | bigint | boolean | null);
      values[i] = typeof value === 'bigint' ? Number.NaN : Number(value);
      if (value === null) {
        nulls ??= zeroed(allocator.bytes(rows.length));
        nulls[i] = 1;
      } else if (typeof value === 'bigint') {
        wide ??= [];
        wide[i] = value;
      }
    }
    if (values instanceof Int32Array) return new Int32Vector(type, values, nulls);
    if (type.kind === 'float') values.set(Float32Array.from(values));
    return new Float64Vector(type, values, nulls, wide);
  }
}
