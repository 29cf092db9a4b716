// An HTTP/1.1 answer is a head of text lines, an empty line, and a body. The head gives the body's length, or says that
// it comes in chunks, each after a line with its size. With neither, the body ends when the connection does.

export interface AnswerHead {
  readonly status: number;
  /** By their names in lower case. */
  readonly headers: ReadonlyMap<string, string>;
}

export interface Answer extends AnswerHead {
  readonly text: string;
}

/** It is given each part of a body in turn, and must copy what it keeps. */
export type BodyReceiver = (part: Buffer) => void;

const MAX_HEAD_BYTES = 64 * 1024;
const LINE_END = '\r\n';

const malformed = (): Error => Object.assign(new Error('the answer is not HTTP'), { code: 'EPROTO' });

/** Takes one answer apart as its bytes arrive. */
export class AnswerReader {
  /** Whether the connection can carry another request afterwards. */
  keepsAlive = false;
  private awaited: 'head' | 'body' | 'chunk size' | 'chunk' | 'chunk end' | 'trailer' | 'nothing' = 'head';
  /** The start of a head or a line whose end has not come. */
  private unfinished = '';
  private bytesLeft = 0;
  private receive: BodyReceiver = () => undefined;

  constructor(
    private readonly method: 'GET' | 'HEAD',
    private readonly receiverFor: (head: AnswerHead) => BodyReceiver,
  ) {}

  get isComplete(): boolean {
    return this.awaited === 'nothing';
  }

  get endsWithConnection(): boolean {
    return this.awaited === 'body' && this.bytesLeft === Number.POSITIVE_INFINITY;
  }

  push(bytes: Buffer): void {
    let at = 0;
    while (at < bytes.length && !this.isComplete) {
      at = this.awaited === 'body' || this.awaited === 'chunk' ? this.takeBody(bytes, at) : this.takeText(bytes, at);
    }
    // Whatever follows would be taken for the next request's answer.
    if (at < bytes.length) this.keepsAlive = false;
  }

  private takeBody(bytes: Buffer, start: number): number {
    const end = Math.min(bytes.length, start + this.bytesLeft);
    this.receive(bytes.subarray(start, end));
    this.bytesLeft -= end - start;
    if (this.bytesLeft === 0) this.awaited = this.awaited === 'chunk' ? 'chunk end' : 'nothing';
    return end;
  }

  private takeText(bytes: Buffer, start: number): number {
    const isHead = this.awaited === 'head';
    const ending = isHead ? LINE_END + LINE_END : LINE_END;
    // Most heads and lines are far shorter than this, and the body after them need not become text.
    const end = Math.min(bytes.length, start + (isHead ? 2048 : 32));
    const text = this.unfinished + bytes.toString('latin1', start, end);
    const length = text.indexOf(ending);
    if (text.length > MAX_HEAD_BYTES || (isHead && !'HTTP/1.'.startsWith(text.slice(0, 7)))) throw malformed();
    this.unfinished = length < 0 ? text : '';
    if (length < 0) return end;
    if (isHead) this.readHead(text.slice(0, length));
    else this.readChunkLine(text.slice(0, length));
    return end - (text.length - length - ending.length);
  }

  private readHead(text: string): void {
    const [first, ...lines] = text.split(LINE_END);
    const [, minorVersion, code] = /^HTTP\/1\.(\d) (\d{3})\b/.exec(first) ?? [];
    if (code === undefined) throw malformed();
    const status = Number(code);
    // Such an answer only says that the real one will follow.
    if (status < 200) return;
    const headers = new Map<string, string>();
    for (const line of lines) {
      const colon = line.indexOf(':');
      headers.set(line.slice(0, colon).toLowerCase(), line.slice(colon + 1).trim());
    }
    const length = headers.get('content-length');
    if (length !== undefined && !/^\d+$/.test(length)) throw malformed();
    const hasBody = this.method === 'GET' && status !== 204 && status !== 304;
    this.bytesLeft = hasBody ? Number(length ?? Number.POSITIVE_INFINITY) : 0;
    if (hasBody && /chunked$/i.test(headers.get('transfer-encoding') ?? '')) this.awaited = 'chunk size';
    else this.awaited = this.bytesLeft > 0 ? 'body' : 'nothing';
    this.keepsAlive = minorVersion !== '0' && !/close/i.test(headers.get('connection') ?? '');
    this.receive = this.receiverFor({ status, headers });
  }

  private readChunkLine(line: string): void {
    if (this.awaited === 'trailer') {
      if (line === '') this.awaited = 'nothing';
    } else if (this.awaited === 'chunk end') {
      if (line !== '') throw malformed();
      this.awaited = 'chunk size';
    } else {
      if (!/^[\da-f]{1,12}\s*(;|$)/i.test(line)) throw malformed();
      this.bytesLeft = Number.parseInt(line, 16);
      this.awaited = this.bytesLeft > 0 ? 'chunk' : 'trailer';
    }
  }
}
