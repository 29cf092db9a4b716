import type { ColumnMetaData, FileMetaData, RowGroup, SchemaTree } from 'hyparquet';
import type { AsyncPages } from 'hyparquet/src/types.js';
import { HiveletError } from '../../errors';
import { viewOf } from '../../memory/bytes';
import { BIGINT, type DataType, isInteger, sameType, typeName } from '../../types';
import type { Value } from '../../types/values';
import { ConstantVector } from '../../vectors';
import { Batch, type ColumnSource, type Flow, rowRange, Selected } from '../../vectors/batch';
import { builderOf } from '../../vectors/builder';
import type { FileReader, ReadRequest } from '../format';
import type { FieldColumn, ParquetSpec } from '../spec';
import { liesOutside, readBytes, readFooter } from './footer';
import { decoding, type Library } from './library';
import { checkPages } from './pages';
import { type Converter, columnsOf, converterOf, type FileColumn, findMember, typeOf } from './schema';

/** A column of the table that the file has. */
interface Match {
  readonly wanted: FieldColumn;
  readonly column: FileColumn;
  readonly convert: Converter;
}

const constant = (type: DataType, value: Value): ColumnSource => ({
  gather: (rows, allocator) => new ConstantVector(type, value, rows.length, allocator),
});

/** A column's chunk is read and decoded only when a row of it is asked for, and only such rows are converted. */
export class ParquetReader implements FileReader {
  private readonly metadata: FileMetaData;
  private readonly matches: readonly (Match | undefined)[];
  private readonly arena = this.request.arena;

  constructor(
    private readonly library: Library,
    private readonly request: ReadRequest<ParquetSpec>,
  ) {
    this.metadata = readFooter(library, request.source);
    const columns = decoding(request.file.name, () => columnsOf(library, this.metadata));
    this.matches = request.columns.map((wanted) => (wanted.kind === 'field' ? this.match(wanted, columns) : undefined));
  }

  *read(piece: number): Flow {
    const { request, arena } = this;
    const group = this.metadata.row_groups[piece];
    if (this.matches.some((match) => match && this.rulesOut(match, group))) return;
    const sources = request.columns.map((wanted, index) => {
      if (wanted.kind === 'offset') return constant(BIGINT, startOf(this.chunk(group, 0)));
      const match = this.matches[index];
      return match ? this.sourceOf(match, group) : constant(wanted.type, null);
    });
    const rowCount = Number(group.num_rows);
    for (let start = 0; start < rowCount; start += request.batchRows) {
      const rows = rowRange(start, Math.min(start + request.batchRows, rowCount), arena.reset());
      yield new Batch(
        rows.length,
        sources.map((source) => new Selected(source, rows, arena)),
      );
    }
  }

  close(): void {}

  private match(wanted: FieldColumn, columns: readonly FileColumn[]): Match | undefined {
    const { name, format } = this.request.file;
    const column = findMember(columns, wanted.name, format.byPosition ? wanted.index : undefined);
    if (!column) return undefined;
    const stored = typeOf(column.shape);
    // A text vector takes UTF-8 as it is.
    const isUtf8 =
      wanted.type.kind === 'string' && stored.kind === 'string' && column.plain.element.type === 'BYTE_ARRAY';
    const convert = converterOf(column.shape, wanted.type, format.byPosition ?? false);
    if (convert) return { wanted, column, convert: isUtf8 ? (raw): Value => (raw ?? null) as Value : convert };
    const types = `${typeName(stored)}, which cannot be read as ${typeName(wanted.type)}`;
    throw new HiveletError('data', `in ${name}, the column ${column.name} is ${types}`);
  }

  private rulesOut({ wanted, column }: Match, group: RowGroup): boolean {
    const bounds = this.request.bounds.filter(({ index }) => index === wanted.index);
    const stored = typeOf(column.shape);
    if (bounds.length === 0 || !(sameType(stored, wanted.type) || (isInteger(stored) && isInteger(wanted.type))))
      return false;
    return bounds.some((range) => liesOutside(this.chunk(group, column.firstChunk).statistics, stored, range));
  }

  private sourceOf({ wanted, column, convert }: Match, group: RowGroup): ColumnSource {
    let values: ArrayLike<unknown> | undefined;
    return {
      gather: (rows, allocator) =>
        decoding(this.request.file.name, () => {
          values ??= this.decode(column, group);
          const builder = builderOf(wanted.type, allocator);
          builder.reserve(rows.length, 0);
          for (let i = 0; i < rows.length; i++) builder.push(convert(values[rows[i]]));
          return builder.vector();
        }),
    };
  }

  private decode({ plain, leafPaths, firstChunk }: FileColumn, group: RowGroup): ArrayLike<unknown> {
    const { library } = this;
    const rowCount = Number(group.num_rows);
    const leaves = leafPaths.map((path, i) => this.decodeLeaf(path, this.chunk(group, firstChunk + i), rowCount));
    const byPath = new Map(leafPaths.map((path, i) => [path[path.length - 1].path.join('.'), leaves[i]]));
    const values = leaves[0].definitionLevels
      ? library.assembleColumn(plain, byPath, library.DEFAULT_PARSERS, 0, rowCount)
      : library.flatten(leaves[0].data);
    if (values.length < rowCount) throw new Error('a column has fewer values than there are rows');
    return values;
  }

  private decodeLeaf(schemaPath: SchemaTree[], chunk: ColumnMetaData, rowCount: number): AsyncPages {
    const { library, request } = this;
    const [start, length] = [startOf(chunk), Number(chunk.total_compressed_size)];
    if (start < 0 || start + length > request.file.size) throw new Error('a column lies outside the file');
    const view = viewOf(readBytes(request.source, start, length));
    checkPages(library, view, chunk);
    const { element, path } = schemaPath[schemaPath.length - 1];
    return library.readColumn(
      { view, offset: 0 },
      { groupStart: 0, selectStart: 0, selectEnd: rowCount, groupRows: rowCount },
      {
        pathInSchema: path,
        type: chunk.type,
        element,
        schemaPath,
        codec: chunk.codec,
        compressors: library.compressors,
        parsers: { ...library.DEFAULT_PARSERS, timestampFromNanoseconds: (nanos) => nanos },
        utf8: false,
      },
    );
  }

  private chunk(group: RowGroup, index: number): ColumnMetaData {
    const chunk = group.columns.at(index);
    if (chunk?.meta_data && !chunk.file_path) return chunk.meta_data;
    throw new HiveletError(
      'unsupported',
      `${this.request.file.name} has a column that is encrypted or in another file`,
    );
  }
}

function startOf(chunk: ColumnMetaData): number {
  return Number(chunk.dictionary_page_offset || chunk.data_page_offset);
}
