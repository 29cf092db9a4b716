// HTTP requests on connections that are kept open. A request has no body, and its method is GET or HEAD, so nothing here
// could change a bucket. Node's own client makes streams for each request and a buffer for each read, which for a
// short query took more of the processor than its rows did.
import { readFileSync } from 'node:fs';
import { connect, isIP, type OnReadOpts, type Socket } from 'node:net';
import type { ConnectionOptions, SecureContext } from 'node:tls';
import { explainSystemError, HiveletError } from '../../../errors';
import { type AnswerHead, AnswerReader, type BodyReceiver } from './answer';

export interface ReadOnlyRequest {
  readonly method: 'GET' | 'HEAD';
  readonly origin: URL;
  /** With its query. It is sent as it is: a URL would take a key's `..` for a step up. */
  readonly path: string;
  readonly headers: Readonly<Record<string, string>>;
  /** How long the server may be silent. */
  readonly timeoutMs: number;
}

export const traffic = { requests: 0, bytes: 0 };

/** Every connection reads into this, since each read is used up before the next. */
const inbox = Buffer.allocUnsafeSlow(256 * 1024);
/** By origin. The last to be used is the least likely to have been closed by the server. */
const idleConnections = new Map<string, Connection[]>();
let secureContext: SecureContext | undefined;

export const cutShort = (): Error => Object.assign(new Error('the answer was cut short'), { code: 'ECONNRESET' });

/** Resolves once the whole body has been received. If `receiverFor` throws, the rest of the answer is not waited for. */
export async function sendRequest(
  request: ReadOnlyRequest,
  receiverFor: (head: AnswerHead) => BodyReceiver,
): Promise<void> {
  const { method, origin } = request;
  const text = textOf(request);
  const reader = new AnswerReader(method, (head) => {
    const receive = receiverFor(head);
    return (part) => {
      traffic.bytes += part.length;
      receive(part);
    };
  });
  const idle = idleAt(origin);
  traffic.requests++;
  return (idle.pop() ?? new Connection(origin, idle)).exchange(text, reader, request.timeoutMs);
}

/** Has so many connections wait for requests that are likely to come, since a handshake takes longer than a request. */
export function connectAhead(origin: URL, count: number): void {
  const idle = idleAt(origin);
  while (idle.length < count) idle.unshift(new Connection(origin, idle));
}

function idleAt({ origin }: URL): Connection[] {
  if (!idleConnections.has(origin)) idleConnections.set(origin, []);
  return idleConnections.get(origin) as Connection[];
}

function textOf({ method, path, headers }: ReadOnlyRequest): string {
  let text = `${method} ${path} HTTP/1.1\r\n`;
  for (const [name, value] of Object.entries(headers)) {
    // A line end would start another header, or another request. The value may be a secret.
    if (/[^ -~]/.test(value)) throw new HiveletError('io', `the ${name} for S3 holds a character that HTTP forbids`);
    text += `${name}: ${value}\r\n`;
  }
  return `${text}\r\n`;
}

class Connection {
  private readonly socket: Socket;
  private current: { reader: AnswerReader; resolve: () => void; reject: (error: unknown) => void } | undefined;

  constructor(
    origin: URL,
    private readonly idle: Connection[],
  ) {
    const socket = openSocket(origin, { buffer: inbox, callback: (length) => this.receive(length) });
    this.socket = socket;
    socket.on('error', (error) => this.close(error));
    socket.on('end', () => this.close(this.current?.reader.endsWithConnection ? undefined : cutShort()));
    socket.on('timeout', () => {
      const silence = new Error(`no answer for ${(socket.timeout as number) / 1000} s`);
      this.close(Object.assign(silence, { code: 'ETIMEDOUT' }));
    });
  }

  exchange(request: string, reader: AnswerReader, timeoutMs: number): Promise<void> {
    return new Promise((resolve, reject) => {
      this.current = { reader, resolve, reject };
      if (this.socket.timeout !== timeoutMs) this.socket.setTimeout(timeoutMs);
      this.socket.write(request, 'latin1');
    });
  }

  /** It gives whether to go on reading. */
  private receive(length: number): boolean {
    const { current } = this;
    try {
      current?.reader.push(inbox.subarray(0, length));
    } catch (error) {
      return this.close(error);
    }
    if (current && !current.reader.isComplete) return true;
    if (!current?.reader.keepsAlive) return this.close();
    this.current = undefined;
    this.idle.push(this);
    current.resolve();
    return true;
  }

  private close(error?: unknown): true {
    const { current, idle } = this;
    this.current = undefined;
    this.socket.destroy();
    if (idle.includes(this)) idle.splice(idle.indexOf(this), 1);
    if (error) current?.reject(error);
    else current?.resolve();
    return true;
  }
}

function openSocket({ protocol, hostname, port }: URL, onread: OnReadOpts): Socket {
  const host = hostname.replace(/^\[|\]$/g, '');
  if (protocol === 'http:') return connect({ host, port: Number(port || 80), onread });
  const tls: typeof import('node:tls') = require('node:tls');
  secureContext ??= trustedCertificates(tls);
  const servername = isIP(host) ? undefined : host;
  return tls.connect({ host, port: Number(port || 443), servername, secureContext, onread } as ConnectionOptions);
}

/** `bin/hivelet` hides NODE_EXTRA_CA_CERTS from Node to start faster, so the file is read here. */
function trustedCertificates({ createSecureContext, rootCertificates }: typeof import('node:tls')): SecureContext {
  const path = process.env.AWS_CA_BUNDLE || process.env.NODE_EXTRA_CA_CERTS;
  if (!path) return createSecureContext();
  try {
    return createSecureContext({ ca: [...rootCertificates, readFileSync(path)] });
  } catch (error) {
    throw explainSystemError(error, `read the certificates in ${path}`);
  }
}
