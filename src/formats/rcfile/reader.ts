import type { Allocator } from '../../memory';
import { ByteBuilder } from '../../memory/bytes';
import { BIGINT } from '../../types';
import { ConstantVector, gatherInt32s } from '../../vectors';
import { Batch, type ColumnSource, rowRange, Selected } from '../../vectors/batch';
import { damaged } from '../columnar/errors';
import type { Unpacker } from '../compression/unpack';
import type { ReadRequest } from '../format';
import { FileInput, type Reading } from '../hadoop/input';
import { checkPartLength, namingColumn, unsupportedSerde, withOffsets } from '../hadoop/tables';
import { type BinaryCells, binaryColumn, EMPTY_STRING_MARK } from '../lazy-binary/columns';
import { lazyColumn } from '../scan/lazy-rows';
import { type Cells, Scanner } from '../scan/scanner';
import type { FieldColumn, LazyBinarySpec, LazyTextSpec, RcFileSpec } from '../spec';
import { type Chunk, FORMAT, type Layout, parseKey, readGroupLengths } from './groups';

/** The kernel reads whole blocks, a little outside the cells that it is given. */
const PADDING = 128;

export class RcFileReader {
  private readonly input = new FileInput(this.request.source, 0);
  private readonly key = new ByteBuilder(this.request.memory);
  private readonly columns: readonly ColumnReader[];

  constructor(
    private readonly request: ReadRequest<RcFileSpec>,
    private readonly layout: Layout,
    private readonly unpack: Unpacker | undefined,
  ) {
    const { cells: spec, serde } = request.file.format;
    if (!spec) throw unsupportedSerde(serde, FORMAT);
    // A column that was added to the table after the file was written is NULL.
    const stored = { ...spec, fields: spec.fields.slice(0, layout.columnCount) };
    const fields = request.columns.filter((column) => column.kind === 'field');
    this.columns = fields.map((field) => new ColumnReader(request, stored, field));
  }

  *read(split: number): Generator<Batch | Promise<unknown>> {
    const { input, request, layout, columns } = this;
    const { arena, batchRows, source } = request;
    const end = layout.splitStarts[split + 1] ?? source.size;
    for (input.seek(layout.splitStarts[split]); input.offset < end; ) {
      const { offset } = input;
      const rowCount = yield* this.loadGroup();
      for (let done = 0; done < rowCount; done += batchRows) {
        const rows = rowRange(0, Math.min(batchRows, rowCount - done), arena.reset());
        const batch = new Batch(
          rows.length,
          columns.map((column) => column.next(rows, arena)),
        );
        yield withOffsets(request, batch, () => new ConstantVector(BIGINT, offset, rows.length, arena));
      }
    }
  }

  /** Reads the used columns of the next row group, and gives its count of rows. */
  private *loadGroup(): Reading<number> {
    const { input, layout, key } = this;
    const { keyBytes, storedKeyBytes, columnBytes } = yield* readGroupLengths(input, layout.header);
    key.clear();
    yield* this.readPart(storedKeyBytes, keyBytes, key);
    const { rows, chunks } = parseKey(key.contents(), layout.columnCount, columnBytes);
    const start = input.offset;
    for (const column of this.columns) {
      const chunk: Chunk | undefined = chunks[column.index];
      if (!chunk) continue;
      chunk.cellLengths.check(rows, chunk.bytes);
      input.seek(start + chunk.offset);
      yield* this.readPart(chunk.storedBytes, chunk.bytes, column.startChunk(chunk));
    }
    input.seek(start + columnBytes);
    return rows;
  }

  private *readPart(storedBytes: number, bytes: number, out: ByteBuilder): Reading {
    const { input, unpack } = this;
    checkPartLength(Math.max(storedBytes, bytes), 'a part of a row group', this.request);
    yield* input.fill(storedBytes);
    const end = out.length + bytes;
    if (unpack) unpack(input.take(storedBytes), out, bytes);
    else out.binary(input.take(storedBytes));
    if (out.length !== end)
      throw damaged(`the part of a row group before byte ${input.offset} is not as long as it says`);
    out.reserve(PADDING);
  }
}

/** One column of the current row group. */
class ColumnReader {
  readonly index = this.column.index;
  private readonly text = new ByteBuilder(this.request.memory, PADDING);
  /** It indexes nothing, since the key says where the cells lie. It only lends them to the text conversions. */
  private readonly scanner: Scanner | undefined;
  private readonly source: ColumnSource;
  private chunk: Chunk | undefined;
  /** Of the current batch. */
  private cells!: BinaryCells;

  constructor(
    private readonly request: ReadRequest,
    private readonly spec: LazyTextSpec | LazyBinarySpec,
    private readonly column: FieldColumn,
  ) {
    if (spec.kind === 'lazybinary') {
      this.source = namingColumn(
        request.file.name,
        FORMAT,
        binaryColumn(spec, column, () => this.cells),
      );
    } else {
      this.scanner = new Scanner({
        delimiter: spec.separators[0],
        quoted: false,
        nullText: Buffer.from(spec.nullText),
      });
      this.source = lazyColumn(this.scanner, spec, column, (rows, allocator) => this.find(rows, allocator));
    }
  }

  /** Gives where the chunk's bytes are to be appended. */
  startChunk(chunk: Chunk): ByteBuilder {
    this.chunk = chunk;
    this.text.length = PADDING;
    return this.text;
  }

  next(rows: Int32Array, allocator: Allocator): Selected {
    const { bytes, view } = this.text;
    if (this.chunk) {
      this.cells = { bytes, starts: allocator.int32s(rows.length), ends: allocator.int32s(rows.length) };
      this.chunk.cellLengths.next(this.cells.starts, this.cells.ends, PADDING);
      if (this.scanner) [this.scanner.bytes, this.scanner.view] = [bytes, view];
      else this.markBinaryNulls();
    }
    return new Selected(this.source, rows, allocator);
  }

  private find(rows: Int32Array, allocator: Allocator): Cells {
    const { starts, ends } = this.cells;
    return { starts: gatherInt32s(starts, rows, allocator), ends: gatherInt32s(ends, rows, allocator) };
  }

  private markBinaryNulls(): void {
    const { bytes, starts, ends } = this.cells;
    const isString = this.spec.fields[this.index]?.type.kind === 'string';
    for (let row = 0; row < starts.length; row++) {
      const length = ends[row] - starts[row];
      // One byte less makes an empty cell NULL, and the mark an empty string.
      if (length === 0 || (isString && length === 1 && bytes[starts[row]] === EMPTY_STRING_MARK)) ends[row]--;
    }
  }
}
