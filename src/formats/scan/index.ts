import type { FileFormat, ReadRequest } from '../format';
import { lazyTextWriter } from '../serde/lazy';
import { lineWriter } from '../serde/lines';
import { type FormatSpec, type InputFile, type ParquetSpec, STDIN } from '../spec';
import { CsvRows } from './csv-rows';
import { PieceReader } from './file-reader';
import { LazyRows } from './lazy-rows';
import { LineRows } from './line-rows';
import type { RowReader } from './row-reader';
import { StreamReader } from './stream-reader';

type TextSpec = Exclude<FormatSpec, ParquetSpec>;

function divides({ path, compression, encoding, format }: InputFile<TextSpec>): boolean {
  return path !== STDIN && !compression && !encoding && (format.kind === 'csv' || format.footerLines === 0);
}

function rowReaderFor(request: ReadRequest<TextSpec>): RowReader {
  const { kind } = request.file.format;
  return new (kind === 'csv' ? CsvRows : kind === 'text' ? LazyRows : LineRows)(request as never);
}

/** Every format that is made of lines. The kernel finds the rows of them all. */
export const textFormat: FileFormat<TextSpec> = {
  pieces: (file, pieceBytes) => (divides(file) ? Math.ceil(file.size / pieceBytes) : 1),

  open: (request) => new (divides(request.file) ? PieceReader : StreamReader)(request, rowReaderFor(request)),

  writer(spec, fields, context) {
    if (spec.kind === 'csv') throw new Error('a bare file is never written');
    return spec.kind === 'text' ? lazyTextWriter(spec, fields, context) : lineWriter(spec, fields);
  },
};
