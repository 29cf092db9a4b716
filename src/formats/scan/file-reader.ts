import { HiveletError, type Position } from '../../errors';
import { LIMITS } from '../../errors/limits';
import { readAtOnce } from '../../storage';
import type { Flow } from '../../vectors/batch';
import { byteOrderMarkLength } from '../decode';
import type { FileReader, ReadRequest } from '../format';
import type { TextSpec } from '../spec';
import type { RowReader } from './row-reader';
import type { Indexed } from './scanner';
import {
  CR,
  checkRowLength,
  checkUnfinishedRow,
  countLineEnds,
  isLineEnd,
  LF,
  type TextWindow,
  terminate,
} from './window';

/** How far past its end a split is read at first, in the hope of finishing its last row. */
const LOOKAHEAD = 4096;
const COUNTING_BYTES = 256 * 1024;

/**
 * For each split, how far the last row of the one before reached into it, plus 1; or 0 while that is unknown.
 * A line end may lie inside a quoted cell, so only the reader of the previous split can tell where a split's rows start.
 */
export type Overhangs = Int32Array;

export const newOverhangs = (splits: number): Overhangs => new Int32Array(new SharedArrayBuffer(4 * (splits + 1)));

/** Reads a file in splits that any thread may take. A split holds the rows that start in it. */
export class SplitReader implements FileReader {
  private readonly source = this.request.source;
  private readonly dataOffset: number;

  constructor(
    private readonly request: ReadRequest<TextSpec, Overhangs>,
    private readonly rows: RowReader,
  ) {
    this.dataOffset = rows.dataOffset || this.offsetAfterLines(rows.headerLines) || this.offsetAfterMark();
  }

  *read(split: number): Flow {
    const { splitBytes, file } = this.request;
    const { scanner, quoted } = this.rows;
    const overhangs = quoted ? this.request.shared : undefined;
    const offset = this.dataOffset + split * splitBytes;
    let length = this.bytesAt(offset, splitBytes);
    let reach = length + LOOKAHEAD;
    let { window, end } = this.load(offset, reach);
    // The end of a file that was still being written is found only by reading up to it.
    if (window.fileEnd !== undefined && !Number.isFinite(this.source.size)) {
      length = Math.max(0, Math.min(length, window.fileEnd - scanner.text));
    }
    const limit = scanner.text + length;

    let start = scanner.text;
    while (split > 0 && start < limit && !isLineEnd(scanner.bytes[start - 1])) start++;
    let found: Indexed | undefined;
    if (overhangs && split > 0) {
      // That line end may lie inside a quoted cell. Index on the guess, then ask where the previous split really ended.
      found = scanner.indexRegular(start, end);
      const trueStart = scanner.text + this.request.awaitSlot(overhangs, split) - 1;
      if (trueStart !== start) [start, found] = [trueStart, undefined];
    }

    let rowCount = 0;
    let next = start;
    while (next < limit) {
      found ??= scanner.index(start, end, window.fileEnd !== undefined);
      rowCount = found.rowCount;
      while (rowCount > 0 && scanner.rowStart(rowCount - 1) >= limit) rowCount--;
      next = scanner.rowStart(rowCount);
      if (next >= limit) break;
      // If this row is broken, so may an earlier one be, and that comes first.
      if (found.strayTextAt || window.fileEnd !== undefined) this.rows.select(rowCount, window);
      checkUnfinishedRow(scanner, window, next, end);
      if (window.fileEnd !== undefined) throw new HiveletError('io', `${file.name} shrank while it was being read`);
      reach = Math.min(8 * reach, length + window.rowLimit + LOOKAHEAD);
      ({ window, end } = this.load(offset, reach));
      [next, found] = [start, undefined];
    }
    if (overhangs) {
      Atomics.store(overhangs, split + 1, Math.max(0, next - limit) + 1);
      Atomics.notify(overhangs, split + 1);
    }
    if (rowCount === 0) return;
    checkRowLength(window, scanner.rowStart(rowCount - 1), next - 1);
    yield* this.rows.batches(this.rows.select(rowCount, window), window);
  }

  close(): void {
    this.rows.release();
  }

  /** How many of the wanted bytes the file has. */
  private bytesAt(offset: number, wanted: number): number {
    return Math.max(0, Math.min(wanted, this.source.size - offset));
  }

  private load(offset: number, reach: number): { window: TextWindow; end: number } {
    const { scanner } = this.rows;
    const wanted = this.bytesAt(offset, reach);
    scanner.reserve(wanted);
    scanner.bytes[scanner.text - 1] = LF;
    const before = Math.min(1, offset);
    const end =
      scanner.text - before + this.readAt(scanner.bytes, scanner.text - before, wanted + before, offset - before);
    const atEnd = end - scanner.text < reach;
    const shift = offset - scanner.text;
    const { rowLimit = LIMITS.rowBytes } = this.request;
    const window: TextWindow = {
      shift,
      rowLimit,
      fileEnd: atEnd ? end : undefined,
      positionOf: (at) => this.positionAt(at + shift),
    };
    return { window, end: atEnd ? terminate(scanner, end) : end };
  }

  private readAt(buffer: Buffer, at: number, length: number, offset: number): number {
    return readAtOnce(this.source, offset, buffer.subarray(at, at + length));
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

  private offsetAfterMark(): number {
    const head = Buffer.alloc(3);
    this.readAt(head, 0, head.length, 0);
    return byteOrderMarkLength(head);
  }

  private offsetAfterLines(lines: number): number {
    if (lines === 0) return 0;
    const buffer = Buffer.allocUnsafe(LOOKAHEAD + 1);
    let left = lines;
    for (let offset = 0; offset < this.source.size; offset += LOOKAHEAD) {
      const count = this.readAt(buffer.fill(0), 0, LOOKAHEAD + 1, offset);
      if (count === 0) return offset;
      for (let at = 0; at < Math.min(count, LOOKAHEAD); at++) {
        const endsLine = buffer[at] === LF || (buffer[at] === CR && buffer[at + 1] !== LF);
        if (endsLine && --left === 0) return offset + at + 1;
      }
    }
    return this.source.size;
  }
}
