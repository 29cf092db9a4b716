import { HiveletError } from '../errors';
import { type ListedFile, readLocalRange, withOpenFile } from '../storage';
import { codeFor, formatOfFile, formatOfSpec } from './registry';
import { text } from './scan/format';
import type { InputFile } from './spec';

const SAMPLE_BYTES = 8192;
/** A pipe may be of any length, so it is taken to be long: it should be the side of a join that streams. */
const PIPE_ROWS = 1e8;
const COMPRESSED_ROW_BYTES = 20;
const PLAIN_ROW_BYTES = 80;

/** How many bytes a row takes in a file that counts its own rows. Any other file gives nothing. */
export function measuredRowBytes(file: ListedFile): Promise<number | undefined> {
  return withOpenFile(file, async (source) => {
    const { bareSpec } = await formatOfFile(source);
    const summary = bareSpec && (await (await codeFor(bareSpec)).inspect?.(source));
    return summary?.rows ? file.size / summary.rows : undefined;
  });
}

/** About how many rows the files hold: by their own count, by a known size of a row, or by the first lines of the largest. */
export function estimateRows(files: readonly InputFile[], rowBytes?: number): number {
  if (files.every(({ rows }) => rows !== undefined)) return files.reduce((sum, { rows = 0 }) => sum + rows, 0);
  if (files[0].isPipe) return files[0].size / PLAIN_ROW_BYTES || PIPE_ROWS;
  const largest = files.reduce((a, b) => (b.size > a.size ? b : a));
  const isCompressed = largest.compression !== undefined || formatOfSpec(largest.format) !== text;
  return (
    files.reduce((sum, { size }) => sum + size, 0) /
    (rowBytes ?? (isCompressed ? COMPRESSED_ROW_BYTES : lineBytes(largest)))
  );
}

export function textBytes(files: readonly InputFile[]): number {
  return files.reduce((sum, { format, size }) => sum + (formatOfSpec(format) === text ? size : 0), 0);
}

function lineBytes(file: InputFile): number {
  try {
    const sample = readLocalRange(file, 0, SAMPLE_BYTES).toString('latin1');
    return Math.max(1, sample.length) / Math.max(1, sample.split('\n').length - 1);
  } catch (error) {
    // The scan will report what is wrong with the file.
    if (error instanceof HiveletError) return PLAIN_ROW_BYTES;
    throw error;
  }
}
