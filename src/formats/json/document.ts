// A JSON document, such as an array of objects or a series of indented objects, is turned into JSON Lines as it streams
// by, so that it is never in memory whole and the one reader of JSON Lines does the rest. Only the brackets, strings and
// white space are looked at here. Whether each record is valid JSON is for that reader to say.
import { HiveletError } from '../../errors';

const [QUOTE, BACKSLASH, COMMA, SPACE, LINE_FEED] = Buffer.from('"\\, \n');
const [OPEN_BRACE, CLOSE_BRACE, OPEN_BRACKET, CLOSE_BRACKET] = Buffer.from('{}[]');
const BYTE_ORDER_MARK = Buffer.from('\ufeff');

/** Whether text that starts so is JSON that does not have one object a line. `head` need not end with a whole line. */
export function startsJsonDocument(head: string): boolean {
  if (/^\s*\[\s*(\{\s*("|\}|$)|\]\s*$|$)/.test(head)) return true;
  const firstLine = /^\s*(\{\s*(?:["}][^\r\n]*)?)(?:[\r\n]|$)/.exec(head);
  if (!firstLine) return false;
  const [, line] = firstLine;
  // Without its strings, a line shows whether its first object ends where the line does.
  const outline = line.replace(/"(?:[^"\\]|\\.)*(?:"|\\?$)/g, '').trim();
  let depth = 0;
  for (let offset = 0; offset < outline.length; offset++) {
    if (outline[offset] === '{') depth++;
    if (outline[offset] === '}' && --depth === 0)
      return /[\r\n]/.test(line) || /^\s*[,{]/.test(outline.slice(offset + 1));
  }
  return /[\r\n]/.test(firstLine[0].trimStart());
}

/** Rewrites a document a chunk at a time, with each record on a line of its own. */
export class JsonDocumentFramer {
  /** How many brackets and braces of the current record are open. It is 0 between records. */
  private depth = 0;
  private isInArray = false;
  private isInString = false;
  private isEscaped = false;
  private line = 1;
  private recordLine = 1;

  constructor(private readonly file: string) {}

  convert(chunk: Uint8Array): Uint8Array {
    // A record takes two bytes or more, and gains one line feed.
    const lines = Buffer.allocUnsafe(Math.ceil(1.5 * chunk.length) + 1);
    let length = 0;
    for (let offset = 0; offset < chunk.length; offset++) {
      const byte = chunk[offset];
      if (byte === LINE_FEED) this.line++;
      if (this.depth === 0 && !this.startsRecord(byte)) continue;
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
