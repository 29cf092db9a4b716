// What SequenceFile and RCFile have in common as the files of a table.
import { HiveletError } from '../../errors';
import { LIMITS, rowLimitText } from '../../errors/limits';
import { Batch, type BatchColumn, type ColumnSource, type Flow } from '../../vectors/batch';
import { readingFile } from '../columnar/errors';
import type { ReadRequest } from '../format';
import type { LineSpec } from '../spec';

/** The most that a record, a block or a column of a row group may take, packed or not. It may end in the longest row. */
export function partLimitOf({ rowLimit = LIMITS.rowBytes }: Pick<ReadRequest, 'rowLimit'>): number {
  return 2 * rowLimit;
}

export function checkPartLength(length: number, what: string, request: Pick<ReadRequest, 'rowLimit'>): void {
  if (length <= partLimitOf(request)) return;
  throw new HiveletError(
    'limit',
    `${what} has ${length} bytes, and the limit is ${rowLimitText(partLimitOf(request))}`,
  );
}

export function unsupportedSerde(serde: string, format: string): HiveletError {
  return new HiveletError('unsupported', `the SerDe ${serde} is not supported with ${format}`);
}

/** Names the file in whatever a flow finds wrong with it. */
export function* namingFile<Item, Result>(
  name: string,
  format: string,
  flow: Iterator<Item, Result>,
): Generator<Item, Result> {
  const next = (): IteratorResult<Item, Result> => readingFile(name, format, () => flow.next());
  for (let step = next(); ; step = next()) {
    if (step.done) return step.value;
    yield step.value;
  }
}

export function namingColumn(name: string, format: string, source: ColumnSource): ColumnSource {
  return { gather: (rows, allocator) => readingFile(name, format, () => source.gather(rows, allocator)) };
}

/** Puts the rows' offsets among their fields, wherever they are asked for. */
export function withOffsets({ columns }: ReadRequest, fields: Batch, offsets: () => BatchColumn): Batch {
  let place = 0;
  return new Batch(
    fields.length,
    columns.map(({ kind }) => (kind === 'field' ? fields.columns[place++] : offsets())),
  );
}

/** Hive skips a table's header and footer in files of any format. Such a file is then one split. */
export const skipsRows = ({ headerLines, footerLines }: LineSpec): boolean => headerLines + footerLines > 0;

export function* withoutSkippedRows(spec: LineSpec, read: () => Flow): Flow {
  let end = Number.POSITIVE_INFINITY;
  if (spec.footerLines > 0) {
    end = -spec.footerLines;
    for (const item of read()) {
      if (item instanceof Batch) end += item.length;
      else yield item;
    }
  }
  let row = 0;
  for (const item of read()) {
    if (!(item instanceof Batch)) yield item;
    else {
      const [first, last] = [Math.max(0, spec.headerLines - row), Math.min(item.length, end - row)];
      row += item.length;
      if (first < last) yield item.slice(first, last);
    }
  }
}
