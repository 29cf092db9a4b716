import { evolutionCast } from '../../casts';
import { sameType } from '../../types';
import { ConstantVector } from '../../vectors';
import type { Batch, ColumnSource } from '../../vectors/batch';
import type { ReadRequest } from '../format';
import { lazyCellParser } from '../serde/lazy';
import type { FieldColumn, LazyTextSpec } from '../spec';
import { CellColumn, type CellSpelling } from './cell-column';
import { MultiDelimitScanner } from './multi-delimit';
import { RowReader } from './row-reader';
import type { Scanner } from './scanner';

/** A declared table's delimited text: missing cells are NULL, extra ones are ignored, and nothing is an error. */
export class LazyRows extends RowReader<LazyTextSpec> {
  private readonly sources: readonly ColumnSource[];

  constructor(request: ReadRequest<LazyTextSpec>) {
    const spec = request.file.format;
    const nullText = Buffer.from(spec.nullText);
    const dialect = { delimiter: spec.separators[0], quoted: false, escape: spec.escape, nullText };
    const scanner = spec.longDelimiter ? new MultiDelimitScanner(Buffer.from(spec.longDelimiter), nullText) : undefined;
    super(request, dialect, spec, scanner);
    this.sources = request.columns.map((column) => (column.kind === 'field' ? this.sourceOf(column) : this.offsets));
  }

  protected batchesOf(rows: Int32Array): Batch[] {
    return [this.lazyBatch(this.sources, rows)];
  }

  private sourceOf(column: FieldColumn): ColumnSource {
    const { scanner } = this;
    const spec = this.request.file.format;
    const isLast = column.index === spec.fields.length - 1;
    const takesRest = isLast && spec.properties.get('serialization.last.column.takes.rest')?.toLowerCase() === 'true';
    return lazyColumn(scanner, spec, column, (rows, allocator) =>
      scanner.find(rows, column.index, takesRest, allocator),
    );
  }
}

/** A column of LazySimpleSerDe's cells, which lie in the scanner's bytes. */
export function lazyColumn(
  scanner: Scanner,
  spec: LazyTextSpec,
  { index, type }: FieldColumn,
  find: CellSpelling['find'],
): ColumnSource {
  const stored = spec.fields[index]?.type;
  const convert = stored && evolutionCast(stored, type);
  if (!convert) return { gather: (rows, allocator) => new ConstantVector(type, null, rows.length, allocator) };

  const parseCell = lazyCellParser(spec, stored);
  const isRetyped = !sameType(stored, type);
  const hasOwnSpelling = type.kind === 'timestamp' && spec.properties.has('timestamp.formats');
  return new CellColumn(scanner, {
    type,
    find,
    plain: !isRetyped && !hasOwnSpelling,
    escape: spec.escape,
    parse: (start, end) => {
      const value = parseCell(scanner.bytes.subarray(start, end));
      return isRetyped && value !== null ? convert(value as never) : value;
    },
  });
}
