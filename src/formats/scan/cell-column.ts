import type { Allocator } from '../../memory';
import { zeroed } from '../../memory/addresses';
import { ByteBuilder } from '../../memory/bytes';
import { isText } from '../../types';
import type { Value } from '../../types/values';
import { type NullMask, TextVector, type Vector } from '../../vectors';
import type { ColumnSource } from '../../vectors/batch';
import { builderOf } from '../../vectors/builder';
import { type Converter, completed, converterFor, type PlainSpelling } from './conversion';
import type { Cells, Scanner } from './scanner';

/** How one column's cells are spelt. */
export interface CellSpelling extends PlainSpelling {
  find(rows: Int32Array, allocator: Allocator): Cells;
  /** Whether the kernel may take the cells that look plain. If not, every cell goes to `parse`. */
  readonly plain: boolean;
  /** Text that holds this byte is not plain. */
  readonly escape?: number;
  /** Reads any cell that is not NULL. The places are the scanner's. */
  parse(start: number, end: number, row: number): Value;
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
    const cells = spelling.find(rows, allocator);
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
    return TextVector.packed(type, text.bytes, offsets, nulls, text.view);
  }

  private isOwnValue(start: number, end: number): boolean {
    const { type, escape: escapeByte } = this.spelling;
    const { bytes } = this.scanner;
    if (escapeByte !== undefined) for (let at = start; at < end; at++) if (bytes[at] === escapeByte) return false;
    if (start === end || (type.kind !== 'varchar' && type.kind !== 'char')) return true;
    return end - start <= type.length && (type.kind === 'varchar' || bytes[end - 1] !== 0x20);
  }

  private converted(convert: Converter, rows: Int32Array, cells: Cells, allocator: Allocator): Vector {
    const { scanner, spelling } = this;
    const nulls = this.needsCleaning ? scanner.clean(cells, allocator) : null;
    const converted = convert(scanner.bytes, cells, allocator);
    if (converted.leftovers.length > 0 && !this.needsCleaning) {
      this.needsCleaning = true;
      return this.converted(convert, rows, cells, allocator);
    }
    return completed(converted, nulls, (i) => spelling.parse(cells.starts[i], cells.ends[i], rows[i]), allocator);
  }
}
