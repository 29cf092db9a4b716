import { closeSync, openSync, readSync } from 'node:fs';
import { explainSystemError, HiveletError, type Position } from '../../errors';
import { LIMITS } from '../../errors/limits';
import type { Flow } from '../../vectors/batch';
import type { FileReader, ReadRequest } from '../format';
import type { RowReader } from './row-reader';
import type { Indexed } from './scanner';
import { CR, checkRowLength, checkUnfinishedRow, countLineEnds, isLineEnd, LF, terminate, type Window } from './window';

/** How far past its end a piece is read at first, in the hope of finishing its last row. */
const LOOKAHEAD = 4096;
const COUNTING_BYTES = 256 * 1024;

/** Reads a file in pieces that any thread may take. A piece holds the rows that start in it. */
export class PieceReader implements FileReader {
  private readonly descriptor: number;
  private readonly dataOffset: number;

  constructor(
    private readonly request: ReadRequest,
    private readonly rows: RowReader,
  ) {
    this.descriptor = this.attempt(() => openSync(request.file.path, 'r'));
    this.dataOffset = rows.dataOffset + this.offsetAfterLines(rows.headerLines);
  }

  *read(piece: number): Flow {
    const { pieceBytes, seams, file } = this.request;
    const { scanner, quoted } = this.rows;
    const offset = this.dataOffset + piece * pieceBytes;
    const length = this.bytesAt(offset, pieceBytes);
    const limit = scanner.text + length;
    let reach = length + LOOKAHEAD;
    let { window, end } = this.load(offset, reach);

    let start = scanner.text;
    while (piece > 0 && start < limit && !isLineEnd(scanner.bytes[start - 1])) start++;
    let found: Indexed | undefined;
    if (quoted && piece > 0) {
      // That line end may lie inside a quoted cell. Index on the guess, then ask where the previous piece really ended.
      found = scanner.indexRegular(start, end);
      const trueStart = scanner.text + seams.overhangInto(piece);
      if (trueStart !== start) [start, found] = [trueStart, undefined];
    }

    let rowCount = 0;
    let next = start;
    while (next < limit) {
      found ??= scanner.index(start, end);
      rowCount = found.rowCount;
      while (rowCount > 0 && scanner.rowStart(rowCount - 1) >= limit) rowCount--;
      next = scanner.rowStart(rowCount);
      if (next >= limit) break;
      // If this row is broken, so may an earlier one be, and that comes first.
      if (found.strayTextAt || window.fileEnd !== undefined) this.rows.select(rowCount, window);
      checkUnfinishedRow(scanner, window, next, end);
      if (window.fileEnd !== undefined) throw new HiveletError('io', `${file.name} shrank while it was being read`);
      reach = Math.min(8 * reach, length + LIMITS.rowBytes + LOOKAHEAD);
      ({ window, end } = this.load(offset, reach));
      [next, found] = [start, undefined];
    }
    if (quoted) seams.setOverhangInto(piece + 1, Math.max(0, next - limit));
    if (rowCount === 0) return;
    checkRowLength(window, scanner.rowStart(rowCount - 1), next - 1);
    yield* this.rows.batches(this.rows.select(rowCount, window), window);
  }

  close(): void {
    closeSync(this.descriptor);
    this.rows.release();
  }

  /** How many of the wanted bytes the file has. */
  private bytesAt(offset: number, wanted: number): number {
    const { file, sizeReaching } = this.request;
    return Math.max(0, Math.min(wanted, (sizeReaching?.(offset + wanted) ?? file.size) - offset));
  }

  private load(offset: number, reach: number): { window: Window; end: number } {
    const { scanner } = this.rows;
    const wanted = this.bytesAt(offset, reach);
    scanner.reserve(wanted);
    scanner.bytes[scanner.text - 1] = LF;
    const before = Math.min(1, offset);
    const end =
      scanner.text - before + this.readAt(scanner.bytes, scanner.text - before, wanted + before, offset - before);
    const atEnd = end - scanner.text < reach;
    const shift = offset - scanner.text;
    const window: Window = { shift, fileEnd: atEnd ? end : undefined, positionOf: (at) => this.positionAt(at + shift) };
    return { window, end: atEnd ? terminate(scanner, end) : end };
  }

  private readAt(buffer: Buffer, at: number, length: number, offset: number): number {
    let total = 0;
    for (let count = 1; count > 0 && total < length; total += count) {
      count = this.attempt(() => readSync(this.descriptor, buffer, at + total, length - total, offset + total));
    }
    return total;
  }

  /** No thread knows which line it is on, so for the rare message the lines are counted from the start. */
  private positionAt(offset: number): Position {
    const buffer = Buffer.allocUnsafe(COUNTING_BYTES + 1);
    let line = 1;
    for (let at = 0; at < offset; at += COUNTING_BYTES) {
      const length = Math.min(COUNTING_BYTES, offset - at);
      const count = this.readAt(buffer, 0, length + 1, at);
      line += countLineEnds(buffer.subarray(0, Math.min(length, count)), count > length ? buffer[length] : undefined);
    }
    return { file: this.request.file.name, line };
  }

  private offsetAfterLines(lines: number): number {
    if (lines === 0) return 0;
    const buffer = Buffer.allocUnsafe(LOOKAHEAD + 1);
    let left = lines;
    for (let offset = 0; offset < this.request.file.size; offset += LOOKAHEAD) {
      const count = this.readAt(buffer.fill(0), 0, LOOKAHEAD + 1, offset);
      for (let at = 0; at < Math.min(count, LOOKAHEAD); at++) {
        const endsLine = buffer[at] === LF || (buffer[at] === CR && buffer[at + 1] !== LF);
        if (endsLine && --left === 0) return offset + at + 1;
      }
    }
    return this.request.file.size;
  }

  private attempt<T>(action: () => T): T {
    try {
      return action();
    } catch (error) {
      throw explainSystemError(error, `read ${this.request.file.name}`);
    }
  }
}
