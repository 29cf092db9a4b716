// Text is read a window at a time: the kernel finds the rows and cells of a window, and a `RowReader` for the dialect
// turns them into batches. A plain file is cut into splits by size, and anything else is read from its start.
import { HiveletError } from '../../errors';
import type { QueryContext } from '../../settings';
import type { Field } from '../../types';
import { hasLongDelimiter, longDelimiterReader } from '../bare/long-delimiter';
import { type FileReader, type FormatCode, OPEN_ENDED, type ReadRequest, type SplitRequest } from '../format';
import { lazyTextWriter } from '../serde/lazy';
import { lineWriter } from '../serde/lines';
import type { CsvSpec, TextSpec } from '../spec';
import type { RowWriter } from '../write/rows';
import { CsvRows } from './csv-rows';
import { newOverhangs, type Overhangs, SplitReader } from './file-reader';
import { LazyRows } from './lazy-rows';
import { LineRows } from './line-rows';
import type { RowReader } from './row-reader';
import { StreamReader } from './stream-reader';

function divides({ file: { compression, encoding, isJsonDocument, format }, source }: SplitRequest<TextSpec>): boolean {
  if (source.stream || compression || encoding || isJsonDocument) return false;
  return format.kind === 'csv' ? !hasLongDelimiter(format) : format.footerLines === 0;
}

export function rowReaderFor(request: ReadRequest<TextSpec>): RowReader {
  const { kind } = request.file.format;
  return new (kind === 'csv' ? CsvRows : kind === 'text' ? LazyRows : LineRows)(request as never);
}

export function openText(request: ReadRequest<TextSpec, Overhangs>): FileReader {
  const { format } = request.file;
  if (format.kind === 'csv' && hasLongDelimiter(format)) return longDelimiterReader(request as ReadRequest<CsvSpec>);
  return new (divides(request) ? SplitReader : StreamReader)(request, rowReaderFor(request));
}

export const textCode: FormatCode<TextSpec, Overhangs> = {
  splits(request) {
    const count = divides(request) ? Math.min(OPEN_ENDED, Math.ceil(request.source.size / request.splitBytes)) : 1;
    return { count, shared: count > 1 ? newOverhangs(count) : undefined };
  },

  open: openText,

  writer: (spec, fields, context) => ({ write: textWriter(spec, fields, context), finish: () => undefined }),
};

export function textWriter(spec: TextSpec, fields: readonly Field[], context: QueryContext): RowWriter {
  if (spec.kind === 'csv') throw new Error('a bare file is never written');
  if (spec.lineDelimiter !== undefined) {
    throw new HiveletError(
      'unsupported',
      "line.delim supports only the newline, '\\n', as no other could be read back",
    );
  }
  return (spec.kind === 'text' ? lazyTextWriter(spec, fields, context) : lineWriter(spec, fields)).write;
}
