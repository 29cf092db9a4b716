import { LIMITS } from '../../errors/limits';
import { chunksOf } from '../../storage';
import { ByteStream } from '../../storage/byte-stream';
import type { Flow } from '../../vectors/batch';
import { byteOrderMarkLength, decodedBytes } from '../decode';
import type { FileReader, ReadRequest } from '../format';
import type { RowReader } from './row-reader';
import { CR, checkRowLength, checkUnfinishedRow, countLineEnds, LF, type TextWindow, terminate } from './window';

/** Up to this size, an unfinished row is looked at again after every chunk, so that a slow pipe's rows come at once. */
const EAGER_BYTES = 256 * 1024;

/** Reads what can only be read from the start: a pipe, or a file that is compressed, re-encoded or has a footer. */
export class StreamReader implements FileReader {
  private readonly stream: ByteStream;

  constructor(
    private readonly request: ReadRequest,
    private readonly rows: RowReader,
  ) {
    this.stream =
      request.source.stream ?? new ByteStream(decodedBytes(chunksOf(request.source, EAGER_BYTES), request.file));
  }

  *read(): Flow {
    const { stream, rows } = this;
    const { scanner, dataOffset, footerLines } = rows;
    if (stream.offset < dataOffset) {
      yield stream.fill(dataOffset);
      this.consume(Math.min(dataOffset, stream.bufferedBytes));
    } else if (stream.offset === 0) {
      yield stream.fill(1);
      // A slow pipe's first row may be shorter than a byte order mark, and must not wait for the next.
      if (stream.buffered()[0] > 0x7f) yield stream.fill(3);
      stream.consume(byteOrderMarkLength(stream.buffered()));
    }

    let headerLines = rows.headerLines;
    let reach = this.request.splitBytes;
    while (stream.bufferedBytes > 0 || !stream.ended) {
      const buffered = stream.bufferedBytes;
      const { window, end } = this.load(reach);
      const { rowCount } = scanner.index(scanner.text, end, window.fileEnd !== undefined);
      if (rowCount > 0) checkRowLength(window, scanner.text, scanner.rowStart(1) - 1);
      else checkUnfinishedRow(scanner, window, scanner.text, end);

      // Any of the last rows may turn out to be the footer, so they stay in the stream.
      const selected = rows.select(rowCount, window);
      const ready = Math.max(0, selected.length - footerLines);
      const used = scanner.rowStart(ready < selected.length ? selected[ready] : rowCount) - scanner.text;
      if (used > 0) {
        yield* rows.batches(selected.subarray(Math.min(headerLines, ready), ready), window);
        headerLines = Math.max(0, headerLines - ready);
        this.consume(Math.min(used, buffered));
        yield Promise.resolve();
      } else if (window.fileEnd !== undefined) return;
      else if (reach < buffered) reach *= 4;
      else
        yield buffered < EAGER_BYTES
          ? stream.more()
          : stream.fill(Math.min(4 * buffered, buffered + window.rowLimit / 4));
    }
  }

  close(): void {
    if (!this.request.source.stream) this.stream.close();
    this.rows.release();
  }

  private load(reach: number): { window: TextWindow; end: number } {
    const { stream } = this;
    const { scanner } = this.rows;
    const text = stream.buffered().subarray(0, reach);
    scanner.reserve(text.length);
    scanner.bytes[scanner.text - 1] = LF;
    scanner.bytes.set(text, scanner.text);
    const end = scanner.text + text.length;
    const atEnd = stream.ended && text.length === stream.bufferedBytes;
    const window: TextWindow = {
      shift: stream.offset - scanner.text,
      rowLimit: this.request.rowLimit ?? LIMITS.rowBytes,
      fileEnd: atEnd ? end : undefined,
      positionOf: (at) => ({
        file: this.request.file.name,
        line: stream.lines + 1 + countLineEnds(text.subarray(0, at - scanner.text)),
      }),
    };
    if (atEnd) return { window, end: terminate(scanner, end) };
    // A CR at the edge may be half of a CRLF.
    return { window, end: text.at(-1) === CR ? end - 1 : end };
  }

  private consume(bytes: number): void {
    this.stream.lines += countLineEnds(this.stream.buffered().subarray(0, bytes));
    this.stream.consume(bytes);
  }
}
