// A JSON document, such as an array of objects or a series of indented objects, is turned into JSON Lines as it streams
// by, so that it is never in memory whole and the one reader of JSON Lines does the rest. Only the brackets, strings and
// white space are looked at here. Whether each record is valid JSON is for that reader to say.
import { HiveletError } from '../../errors';
import type { ByteStream } from '../../storage/byte-stream';

const [QUOTE, BACKSLASH, COMMA, SPACE, LINE_FEED] = Buffer.from('"\\, \n');
const [OPEN_BRACE, CLOSE_BRACE, OPEN_BRACKET, CLOSE_BRACKET] = Buffer.from('{}[]');
const BYTE_ORDER_MARK = Buffer.from('\ufeff');

/** Enough to hold the first line of an indented document, or the first object of several that share a line. */
const HEAD_BYTES = 16 * 1024;

/** How a text is laid out, if it starts like JSON. Nothing is consumed, and only the first line is waited for. */
export async function jsonLayoutOf(stream: ByteStream): Promise<'lines' | 'document' | undefined> {
  for (;;) {
    const head = stream.buffered().toString('utf8', 0, HEAD_BYTES).trimStart();
    if (/^[^[{]/.test(head)) return undefined;
    if (stream.ended || stream.bufferedBytes >= HEAD_BYTES || /[\r\n]/.test(head)) return layoutOfHead(head);
    await stream.more();
  }
}

/** `head` has no white space at its start, and holds the first line. */
export function layoutOfHead(head: string): 'lines' | 'document' | undefined {
  if (/^\[\s*([\r\n]|\{\s*("|\}|$)|\]\s*$)/.test(head)) return 'document';
  if (!/^\{\s*("|\}|$)/.test(head)) return undefined;
  const [line] = head.split(/[\r\n]/, 1);
  // Without its strings, the first line shows whether it holds exactly one object.
  const outline = line.replace(/"(?:[^"\\]|\\.)*(?:"|\\?$)/g, '');
  for (let offset = 0, depth = 0; offset < outline.length; offset++) {
    if (outline[offset] === '{') depth++;
    if (outline[offset] === '}' && --depth === 0)
      return /^\s*[,{]/.test(outline.slice(offset + 1)) ? 'document' : 'lines';
  }
  return line === head ? 'lines' : 'document';
}

/** A document's records as JSON Lines. Blank lines keep each on the line where it starts, for messages to point to. */
export async function* documentAsLines(document: AsyncIterable<Uint8Array>, file: string): AsyncIterable<Uint8Array> {
  const framer = new RecordFramer(file);
  for await (const chunk of document) yield framer.convert(chunk);
  framer.finish();
}

class RecordFramer {
  /** How many brackets and braces of the current record are open. It is 0 between records. */
  private depth = 0;
  private isInArray = false;
  private isInString = false;
  private isEscaped = false;
  private line = 1;
  private recordLine = 1;
  private writtenLines = 0;

  constructor(private readonly file: string) {}

  convert(chunk: Uint8Array): Uint8Array {
    // Each byte gives two at most, and blank lines may be owed from earlier chunks.
    const lines = Buffer.allocUnsafe(2 * chunk.length + Math.max(0, this.line - this.writtenLines));
    let length = 0;
    for (let offset = 0; offset < chunk.length; offset++) {
      const byte = chunk[offset];
      if (byte === LINE_FEED) this.line++;
      if (this.depth === 0) {
        if (!this.startsRecord(byte)) continue;
        while (++this.writtenLines < this.line) lines[length++] = LINE_FEED;
      }
      lines[length++] = byte < SPACE && !this.isInString ? SPACE : byte;
      if (this.isInString) this.isInString = this.continuesString(byte);
      else if (byte === QUOTE) this.isInString = true;
      else if (byte === OPEN_BRACE || byte === OPEN_BRACKET) this.depth++;
      else if ((byte === CLOSE_BRACE || byte === CLOSE_BRACKET) && --this.depth === 0) lines[length++] = LINE_FEED;
    }
    return lines.subarray(0, length);
  }

  /** Refuses a document that was cut short, as it may lack records. */
  finish(): void {
    if (this.depth > 0) throw this.error('the JSON object that opens here is never closed', this.recordLine);
    if (this.isInArray) throw this.error('the JSON array is never closed, so the text may have been cut short');
  }

  private continuesString(byte: number): boolean {
    if (byte === LINE_FEED) throw this.error('a JSON string is not closed on its line', this.line - 1);
    const ends = byte === QUOTE && !this.isEscaped;
    this.isEscaped = byte === BACKSLASH && !this.isEscaped;
    return !ends;
  }

  /** Takes a byte that lies between records. */
  private startsRecord(byte: number): boolean {
    this.recordLine = this.line;
    if (byte === OPEN_BRACE) return true;
    if (byte === (this.isInArray ? CLOSE_BRACKET : OPEN_BRACKET)) this.isInArray = !this.isInArray;
    else if (byte > SPACE && byte !== COMMA && !BYTE_ORDER_MARK.includes(byte)) {
      throw this.error('each row must be a JSON object, and what starts here is not one');
    }
    return false;
  }

  private error(message: string, line = this.line): HiveletError {
    return new HiveletError('data', message, { position: { file: this.file, line } });
  }
}
