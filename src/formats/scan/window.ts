import { HiveletError, type Position } from '../../errors';
import { rowLimitText } from '../../errors/limits';
import type { Scanner } from './scanner';

export const LF = 10;
export const CR = 13;

/** The text that is in a scanner now, and where it lies in its file. */
export interface TextWindow {
  /** Add it to a place to get an offset in the file. */
  readonly shift: number;
  /** The place after the last byte of the file, if the window reaches that far. */
  readonly fileEnd: number | undefined;
  /** The bytes of the longest row that may be read. */
  readonly rowLimit: number;
  positionOf(place: number): Position;
}

export const isLineEnd = (byte: number): boolean => byte === LF || byte === CR;

/** Counts LF, CRLF and a CR on its own. A CR at the very end counts only if `next` does not pair with it. */
export function countLineEnds(bytes: Buffer, next?: number): number {
  let count = 0;
  for (let at = bytes.indexOf(LF); at >= 0; at = bytes.indexOf(LF, at + 1)) count++;
  for (let at = bytes.indexOf(CR); at >= 0; at = bytes.indexOf(CR, at + 1)) {
    if ((bytes[at + 1] ?? next) !== LF) count++;
  }
  return count;
}

/** Gives a last row that lacks its line end one, and gives the window's new end. */
export function terminate({ bytes }: Scanner, end: number): number {
  if (isLineEnd(bytes[end - 1])) return end;
  bytes[end] = LF;
  return end + 1;
}

/** Refuses a row that runs from `start` past `end`, unless more text could finish it. This spoils the index. */
export function checkUnfinishedRow(scanner: Scanner, window: TextWindow, start: number, end: number): void {
  scanner.checkQuotes(window, start, end);
  checkRowLength(window, start, end);
}

export function checkRowLength(window: TextWindow, start: number, end: number): void {
  if (end - start > window.rowLimit) {
    throw new HiveletError('limit', `the row is longer than the limit of ${rowLimitText(window.rowLimit)}`, {
      position: window.positionOf(start),
    });
  }
}
