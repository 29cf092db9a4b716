import { unlessRefused } from '../errors';
import { type ListedFile, withOpenFile } from '../storage';
import type { Measurement } from '../types/statistics';
import { codeFor, formatOfFile, formatOfSpec } from './registry';
import { text } from './scan/format';
import type { InputFile } from './spec';

/** A pipe may be of any length, so it is taken to be long: it should be the side of a join that streams. */
const PIPE_ROWS = 1e8;
const COMPRESSED_ROW_BYTES = 20;
const PLAIN_ROW_BYTES = 80;

/** What the footer of a file says of it. A file that does not count its own rows gives nothing. */
export function measureFooter(file: ListedFile): Promise<Measurement | undefined> {
  return withOpenFile(file, async (source) => {
    const { bareSpec } = await formatOfFile(source);
    const summary = bareSpec && (await (await codeFor(bareSpec)).inspect?.(source));
    if (!summary?.rows) return undefined;
    return {
      rows: summary.rows,
      bytes: file.size,
      // A fault only costs the planner an estimate. If the statement reads the file, its scan reports the fault.
      column: ({ name }, index) => unlessRefused(() => summary.statisticsOf?.(name, index)),
    };
  });
}

export const isPlainText = ({ format, compression, isPipe }: InputFile): boolean =>
  !isPipe && compression === undefined && formatOfSpec(format) === text;

/** About how many rows the files hold: by their own count, by the size of measured rows, or else by a usual size. */
export function estimateRows(files: readonly InputFile[], measured?: Measurement): number {
  if (files.every(({ rows }) => rows !== undefined)) return files.reduce((sum, { rows = 0 }) => sum + rows, 0);
  if (files[0].isPipe) return files[0].size / PLAIN_ROW_BYTES || PIPE_ROWS;
  const bytes = files.reduce((sum, { size }) => sum + size, 0);
  if (measured?.bytes) return measured.rows * (bytes / measured.bytes);
  return bytes / (isPlainText(files[0]) ? PLAIN_ROW_BYTES : COMPRESSED_ROW_BYTES);
}

export function textBytes(files: readonly InputFile[]): number {
  return files.reduce((sum, { format, size }) => sum + (formatOfSpec(format) === text ? size : 0), 0);
}
