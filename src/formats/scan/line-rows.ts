import { Batch } from '../../core/batch';
import { HiveletError } from '../../core/errors';
import type { Value } from '../../core/values';
import type { ReadRequest } from '../format';
import { TypeMisfit } from '../misfit';
import { lineDecoder } from '../serde/lines';
import type { FieldColumn, JsonSpec, OpenCsvSpec, RegexSpec } from '../spec';
import { RowReader } from './row-reader';
import { LF, type Window } from './window';

type Spec = OpenCsvSpec | RegexSpec | JsonSpec;

/** The formats in which a decoder takes one whole line at a time. */
export class LineRows extends RowReader<Spec> {
  private readonly fields: readonly FieldColumn[];
  private readonly decode: (line: string) => Value[] | undefined;

  constructor(request: ReadRequest<Spec>) {
    super(request, { delimiter: LF, quoted: false }, request.file.format);
    this.fields = request.columns.filter((column) => column.kind === 'field');
    this.decode = lineDecoder(request.file.format, request.file, this.fields, request.notice);
  }

  override select(rowCount: number, window: Window): Int32Array {
    const { format } = this.request.file;
    if (format.kind === 'json' && format.bare) this.checkUtf8(rowCount, window);
    return super.select(rowCount, window);
  }

  protected batchOf(rows: Int32Array): Batch {
    const decoded = Array.from(rows, (row) => this.decodeRow(row));
    const kept = decoded.filter((values) => values !== undefined);
    const { columns } = Batch.fromRows(
      this.fields.map(({ type }) => type),
      kept,
      this.arena,
    );
    let field = 0;
    const offsets = (): Batch['columns'][number] =>
      this.offsets.gather(
        rows.filter((_, i) => decoded[i]),
        this.arena,
      );
    return new Batch(
      kept.length,
      this.request.columns.map(({ kind }) => (kind === 'field' ? columns[field++] : offsets())),
    );
  }

  private decodeRow(row: number): Value[] | undefined {
    const { scanner } = this;
    const start = scanner.rowStart(row);
    try {
      return this.decode(scanner.bytes.toString(undefined, start, scanner.rowStart(row + 1) - 1));
    } catch (error) {
      if (!(error instanceof HiveletError)) throw error;
      const details = { ...error.details, position: this.window.positionOf(start) };
      throw error instanceof TypeMisfit
        ? new TypeMisfit(error.misfit, error.message, details)
        : error.withDefaults(details);
    }
  }
}
