import { escapeUri } from '@smithy/core/protocols';
import { Hash } from '@smithy/core/serde';
import { SignatureV4 } from '@smithy/signature-v4';
import { HiveletError } from '../../../errors';
import type { ByteRange } from '../../file-system';
import { bucketAndKeyOf } from '../../s3-uri';
import type { BucketOptions } from '../options';
import { addressOf, configuredEndpoint, configuredRegion, credentialsProvider } from './configuration';
import { attemptsFor, explainFailure, isWrongRegion, Refusal, refusalOf } from './failures';
import {
  type Answer,
  type AnswerHead,
  type BodyReceiver,
  cutShort,
  type ReadOnlyRequest,
  sendRequest,
} from './transport';

/** A URI, and the number of the client that may reach it. */
export interface Place {
  readonly client: number;
  readonly uri: string;
}

/** An object as it was listed. */
export interface ObjectVersion extends Place {
  readonly size: number;
  readonly etag: string;
}

export interface S3Request {
  readonly method: ReadOnlyRequest['method'];
  /** Without one, the request is about the bucket. */
  readonly key?: string;
  readonly query?: Readonly<Record<string, string>>;
  readonly headers?: Readonly<Record<string, string>>;
  /** What takes the body of a success, which otherwise becomes the answer's text. */
  readonly receiverFor?: (head: AnswerHead) => BodyReceiver;
}

/** Makes one attempt, and gives its answer if that is a success. */
export type Send = (request: S3Request) => Promise<Answer>;

const ATTEMPTS = 9;
const FIRST_PAUSE_MS = 50;
const LONGEST_PAUSE_MS = 3000;
const TIMEOUT_MS = 20_000;

const sha256 = Hash.bind(null, 'sha256');

/** Signs requests for one bucket, and repeats those that fail for a passing reason. */
export class BucketClient {
  private readonly credentials = credentialsProvider(this.options);
  private configuration?: Promise<[endpoint: URL | undefined, region: string]>;
  /** Where the server has said that the bucket is. */
  private foundRegion?: string;

  constructor(private readonly options: BucketOptions) {}

  /** Runs `exchange` until it succeeds. It may call `progressed`, after which its failures so far are forgotten. */
  async withRetries<T>(action: string, exchange: (send: Send, progressed: () => void) => Promise<T>): Promise<T> {
    const { options } = this;
    const [endpoint, configured] = await this.configured();
    let mayMove = options.region === undefined;
    for (let attempts = 1; ; attempts++) {
      const region = this.foundRegion ?? configured;
      const { origin, root } = addressOf(options, region, endpoint);
      const send: Send = (request) => this.send(action, request, origin, root, region);
      try {
        return await exchange(send, () => {
          attempts = 1;
        });
      } catch (error) {
        if (mayMove && isWrongRegion(error, region)) [this.foundRegion, mayMove, attempts] = [error.region, false, 0];
        else if (attempts < attemptsFor(error, options.attempts ?? ATTEMPTS)) await backOff(attempts);
        else
          throw explainFailure(error, { action, host: origin.host, region, isAnonymous: !this.credentials, attempts });
      }
    }
  }

  /** Gives `receive` each part of the range, with its offset in it. After a dropped connection, only the rest is asked for. */
  read(object: ObjectVersion, [start, end]: ByteRange, receive: (chunk: Buffer, at: number) => void): Promise<void> {
    const { uri, etag } = object;
    const { key } = bucketAndKeyOf(uri);
    let position = start;
    return this.withRetries(`read ${uri}`, async (send, progressed) => {
      if (position === end) return;
      const headers = { range: `bytes=${position}-${end - 1}`, ...(etag && { 'if-match': etag }) };
      const receiverFor = (head: AnswerHead): BodyReceiver => {
        let offset = offsetOfBody(head, object, position);
        return (part) => {
          const wanted = part.subarray(Math.max(0, position - offset), Math.max(0, end - offset));
          offset += part.length;
          if (wanted.length === 0) return;
          receive(wanted, position - start);
          position += wanted.length;
          progressed();
        };
      };
      await send({ method: 'GET', key, headers, receiverFor }).catch((error) => {
        const status = error instanceof Refusal ? error.status : 0;
        throw [404, 412, 416].includes(status) ? changed(uri, status === 404 ? 'removed' : 'changed') : error;
      });
      if (position < end) throw cutShort();
    });
  }

  private configured(): Promise<[endpoint: URL | undefined, region: string]> {
    this.configuration ??= Promise.all([configuredEndpoint(this.options), configuredRegion(this.options)]);
    return this.configuration;
  }

  private async send(action: string, request: S3Request, origin: URL, root: string, region: string): Promise<Answer> {
    const { method, key, query = {}, receiverFor } = request;
    const path = key === undefined ? root || '/' : `${root}/${key.split('/').map(escapeUri).join('/')}`;
    const search = Object.entries(query)
      .map(([name, value]) => `${name}=${escapeUri(value)}`)
      .join('&');
    const credentials = await this.credentials?.().catch((error) => {
      throw withoutCredentials(action, error);
    });
    const { protocol, hostname, host } = origin;
    const unsigned = { method, protocol, hostname, path, query, headers: { ...request.headers, host } };
    const signer = credentials && new SignatureV4({ service: 's3', region, credentials, sha256, uriEscapePath: false });
    const { headers } = (await signer?.sign(unsigned)) ?? unsigned;
    const timeoutMs = this.options.timeoutMs ?? TIMEOUT_MS;
    const parts: Buffer[] = [];
    let head!: AnswerHead;
    await sendRequest({ method, origin, path: search ? `${path}?${search}` : path, headers, timeoutMs }, (received) => {
      head = received;
      return receiverFor && isSuccess(head) ? receiverFor(head) : (part) => parts.push(part);
    });
    const answer = { ...head, text: parts.length > 0 ? Buffer.concat(parts).toString() : '' };
    if (!isSuccess(answer)) throw refusalOf(answer);
    return answer;
  }
}

const isSuccess = ({ status }: AnswerHead): boolean => status === 200 || status === 206;

/** The pause is random, so that the requests that were throttled together do not come back together. */
function backOff(attempts: number): Promise<void> {
  const longest = Math.min(LONGEST_PAUSE_MS, FIRST_PAUSE_MS * 2 ** (attempts - 1));
  return new Promise((resolve) => setTimeout(resolve, (longest * (1 + Math.random())) / 2));
}

/** Where in the object an answer starts. Not every store heeds `Range` and `If-Match`, so neither is taken on trust. */
function offsetOfBody({ status, headers }: AnswerHead, { uri, size, etag }: ObjectVersion, wanted: number): number {
  const range = /^bytes (\d+)-\d+\/(\d+)?/.exec(headers['content-range'] ?? '');
  const [offset, total] = status === 206 ? [Number(range?.[1]), range?.[2]] : [0, headers['content-length']];
  const bare = (tag: string): string => tag.replace(/^W\/|"/g, '');
  const isSame = Number(total ?? size) === size && (!etag || bare(headers.etag ?? etag) === bare(etag));
  if (isSame && offset <= wanted) return offset;
  if (!isSame) throw changed(uri, 'changed');
  throw new HiveletError('io', `cannot read ${uri}: the server sent other bytes than those that were asked for`);
}

function changed(uri: string, how: string): HiveletError {
  return new HiveletError('io', `${uri} was ${how} while this statement was reading it`, {
    hint: 'another program has overwritten or deleted it; run the statement again',
  });
}

function withoutCredentials(action: string, error: Error): HiveletError {
  // A credential process's failure quotes its command line and its output.
  const isPlain = /\bSSO\b|sso login/.test(error.message);
  return new HiveletError('io', `cannot ${action}: ${isPlain ? error.message : 'no AWS credentials were found'}`, {
    hint: 'set AWS_PROFILE, or AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY; for a public bucket, SET fs.s3a.aws.credentials.provider=org.apache.hadoop.fs.s3a.AnonymousAWSCredentialsProvider',
  });
}
