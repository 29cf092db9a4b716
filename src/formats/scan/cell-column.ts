import type { ColumnSource } from '../../core/batch';
import type { Allocator } from '../../core/memory';
import type { DataType } from '../../core/types';
import type { Value } from '../../core/values';
import { Float64Vector, Int32Vector, layoutOf, type Vector, type WideValues } from '../../core/vector';
import { builderOf } from '../../core/vector-builder';
import { copyInto, type Scanner } from './scanner';

/** How one column's cells are spelt. */
export interface CellSpelling {
  readonly type: DataType;
  readonly position: number;
  readonly takesRest?: boolean;
  /** Whether the kernel may take the cells that look plain. If not, every cell goes to `parse`. */
  readonly plain: boolean;
  readonly strict: boolean;
  readonly decimalMark: string;
  /** Reads any cell that is not NULL. The addresses are the scanner's. */
  parse(start: number, end: number, row: number): Value;
}

const INTEGER_LIMITS = { tinyint: 2 ** 7, smallint: 2 ** 15, int: 2 ** 31, bigint: 2 ** 63 } as const;

/** Converts located cells, and gives the count of leftovers. Absent for a type that the kernel does not know. */
function kernelConverter({ kernel }: Scanner, spelling: CellSpelling): ((count: number) => number) | undefined {
  const { type, strict, decimalMark } = spelling;
  const numbers = (scale: number, limit: number) => (count: number) =>
    kernel.convertNumbers(count, decimalMark.charCodeAt(0), scale, limit, strict);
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
      return numbers(-1, 0);
    case 'date':
      return kernel.convertDates;
    case 'timestamp':
      return kernel.convertTimestamps;
    default:
      return undefined;
  }
}

/** A column of the scanner's current window, still as text. */
export class CellColumn implements ColumnSource {
  private readonly convert: ((count: number) => number) | undefined;

  constructor(
    private readonly scanner: Scanner,
    private readonly spelling: CellSpelling,
  ) {
    this.convert = spelling.plain ? kernelConverter(scanner, spelling) : undefined;
  }

  gather(rows: Int32Array, allocator: Allocator): Vector {
    const { scanner, spelling } = this;
    const nulls = scanner.locate(rows, spelling.position, spelling.takesRest ?? false, allocator);
    if (this.convert) return this.converted(rows, this.convert(rows.length), nulls, allocator);
    if (spelling.plain && this.areSlices(rows.length))
      return scanner.slices(spelling.type, rows.length, nulls, allocator);

    const { starts, ends } = scanner.cells;
    const builder = builderOf(spelling.type, allocator);
    builder.reserve(rows.length, 0);
    for (let i = 0; i < rows.length; i++) builder.push(nulls?.[i] ? null : spelling.parse(starts[i], ends[i], rows[i]));
    return builder.vector();
  }

  /** Whether the located cells are their own values: no text has to be cut short or stripped of padding. */
  private areSlices(count: number): boolean {
    const { type } = this.spelling;
    if (type.kind !== 'varchar' && type.kind !== 'char') return type.kind === 'string';
    const { bytes, cells } = this.scanner;
    for (let i = 0; i < count; i++) {
      const end = cells.ends[i];
      if (end - cells.starts[i] > type.length || (type.kind === 'char' && bytes[end - 1] === 0x20)) return false;
    }
    return true;
  }

  private converted(rows: Int32Array, leftoverCount: number, mask: Uint8Array | null, allocator: Allocator): Vector {
    const { type, parse } = this.spelling;
    const { starts, ends, leftovers, ints, floats } = this.scanner.cells;
    const count = rows.length;
    const values =
      layoutOf(type) === 'int32'
        ? copyInto(allocator.int32s(count), ints)
        : copyInto(allocator.float64s(count), floats);
    let nulls = mask;
    let wide: WideValues = null;
    for (let at = 0; at < leftoverCount; at++) {
      const i = leftovers[at];
      const value = parse(starts[i], ends[i], rows[i]) as number | bigint | null;
      if (typeof value === 'number') values[i] = value;
      else if (value === null) {
        nulls ??= allocator.bytes(count).fill(0);
        nulls[i] = 1;
      } else {
        wide ??= [];
        wide[i] = value;
        values[i] = Number.NaN;
      }
    }
    if (values instanceof Int32Array) return new Int32Vector(type, values, nulls);
    if (type.kind === 'float') values.set(Float32Array.from(values));
    return new Float64Vector(type, values, nulls, wide);
  }
}
