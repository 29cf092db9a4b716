import { HiveletError } from '../../../errors';
import { LIMITS, rowLimitText } from '../../../errors/limits';
import { BIGINT } from '../../../types';
import { Int64Vector, type Vector } from '../../../vectors';
import { Batch, type Flow, rowRange, Selected } from '../../../vectors/batch';
import type { Decompressor } from '../../codecs';
import { damaged, readingFile } from '../../columnar/errors';
import { LazyColumn } from '../../columnar/lazy-column';
import type { FileReader, ReadRequest } from '../../format';
import type { AvroSpec } from '../../spec';
import { clockOf } from '../clock';
import type { RecordSchema } from '../schema/model';
import { type Block, BlockReader } from './blocks';
import type { Header } from './header';
import { Program, StoredColumn } from './program';
import { type Assembler, Resolver } from './resolution';

/** A byte can stand for a NULL in each of a record's fields, so a short run of blocks can make long columns. */
const BATCH_BYTES = 4 * 2 ** 20;

/** A place in a run of blocks. */
interface Position {
  readonly block: number;
  /** How many of that block's rows come before it. */
  readonly row: number;
  readonly byte: number;
}

/** Gives each step of a flow the file's name, for its errors. */
export function* namingFile<Item, Result>(name: string, flow: Generator<Item, Result>): Generator<Item, Result> {
  while (true) {
    const step = readingFile(name, 'Avro', () => flow.next());
    if (step.done) return step.value;
    yield step.value;
  }
}

/** `shared` is the length of a split. */
export class AvroReader implements FileReader {
  private readonly rowLimit = this.request.rowLimit ?? LIMITS.rowBytes;
  private readonly blocks: BlockReader;
  private readonly program: Program;
  private readonly columns: readonly Assembler[];
  /** Where the block of each row of the batch starts in the file, if the query asks. */
  private offsets: Int64Vector | undefined;

  constructor(
    private readonly request: ReadRequest<AvroSpec, number>,
    header: Header,
    decompressor: Decompressor | undefined,
    tableSchema: RecordSchema | undefined,
  ) {
    const { source, memory, arena, file } = request;
    this.blocks = new BlockReader(source, header, decompressor, memory, this.rowLimit);
    const resolver = new Resolver({
      clock: clockOf(header.properties, file.format.table?.readsHybridCalendar),
      castsFreely: !file.format.table,
      bytes: () => this.blocks.bytes,
      allocator: arena,
    });
    const root = new StoredColumn(header.schema);
    this.columns = request.columns.map((column) =>
      column.kind === 'field' ? resolver.field(root, column, tableSchema) : () => this.offsets as Vector,
    );
    this.program = new Program(root, memory);
  }

  read(split: number): Flow {
    return namingFile(this.request.file.name, this.batches(split));
  }

  close(): void {}

  private *batches(split: number): Generator<Batch | Promise<unknown>, void> {
    const { shared: splitBytes = 0, batchRows } = this.request;
    const { program } = this;
    yield* this.blocks.seek(split * splitBytes, (split + 1) * splitBytes);
    for (let run = yield* this.blocks.next(); run.length > 0; run = yield* this.blocks.next()) {
      let position: Position = { block: 0, row: 0, byte: 0 };
      let rowsLeft = run.reduce((sum, { rows }) => sum + rows, 0);
      if (rowsLeft === 0) this.decode(run, position, 0);
      for (let most = batchRows; rowsLeft > 0; ) {
        const rows = Math.max(1, Math.min(rowsLeft, most, Math.floor(BATCH_BYTES / program.bytesFor(1))));
        const next = this.decode(run, position, rows);
        if (program.finish(rows)) {
          [position, rowsLeft, most] = [next, rowsLeft - rows, batchRows];
          yield this.batch(rows);
        } else if (rows === 1 && program.bytesFor(1) > 2 * this.rowLimit) {
          throw new HiveletError('limit', `a row takes more than ${rowLimitText(this.rowLimit)}`);
        } else most = rows;
      }
    }
  }

  /** Fills the stored columns with some rows, and gives the position after them. */
  private decode(run: readonly Block[], from: Position, rows: number): Position {
    const { arena, columns } = this.request;
    this.program.prepare(rows, arena.reset());
    if (columns.some(({ kind }) => kind === 'offset')) this.offsets = new Int64Vector(BIGINT, arena.int64s(rows));
    let { block, row, byte } = from;
    for (let done = 0; block < run.length; block++, row = 0) {
      const { offset, end, rows: blockRows } = run[block];
      const count = Math.min(rows - done, blockRows - row);
      byte = this.program.read(this.blocks.bytes, byte, end, count);
      this.offsets?.values.fill(BigInt(offset), done, done + count);
      done += count;
      row += count;
      if (row < blockRows) break;
      if (byte < end) throw damaged(`the block at byte ${offset} goes on after its last row`);
    }
    return { block, row, byte };
  }

  private batch(length: number): Batch {
    const { arena, file } = this.request;
    const rows = rowRange(0, length, arena);
    const lazily = (assemble: Assembler): Selected =>
      new Selected(new LazyColumn(rows, () => readingFile(file.name, 'Avro', assemble)), rows, arena);
    return new Batch(length, this.columns.map(lazily));
  }
}
