// What went wrong with a request, whether to try again, and how to say it. A server's own message is never shown, since
// one about a signature quotes the key's id and the session's token.
import { parseXML } from '@aws-sdk/xml-builder';
import { HiveletError } from '../../../errors';
import { REGION_NAME } from './configuration';
import type { Answer } from './transport';

/** An answer that is not the one that was asked for. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    /** S3's name for it, such as `NoSuchKey`. The answer to a HEAD has none. */
    readonly code = '',
    /** Where the bucket is, if the server said. */
    readonly region?: string,
  ) {
    super(`HTTP ${status}${code && ` ${code}`}`);
  }
}

export function refusalOf({ status, headers, text }: Answer): Refusal {
  const error = parsedXml(text)?.Error as Record<string, unknown> | undefined;
  const word = (value: unknown): string | undefined =>
    typeof value === 'string' && REGION_NAME.test(value) ? value : undefined;
  const region = word(headers['x-amz-bucket-region']) ?? word(error?.Region);
  return new Refusal(status, word(error?.Code), region);
}

/** A proxy, or a server that is not S3, may answer with anything. */
export function parsedXml(text: string): Record<string, unknown> | undefined {
  try {
    return parseXML(text);
  } catch {
    return undefined;
  }
}

const codeOf = (error: unknown): string => (error instanceof Error && 'code' in error ? String(error.code) : '');

/** A server that is busy recovers. One that is absent or silent rarely does, so it is asked only a few times. */
const FEW_ATTEMPTS = 3;

/** How many times to make a request that fails in this way. */
export function attemptsFor(error: unknown, most: number): number {
  const code = codeOf(error);
  if (error instanceof Refusal) {
    return (error.status >= 500 && error.status !== 501) || error.status === 429 || code === 'RequestTimeout'
      ? most
      : 1;
  }
  if (/^(ECONNRESET|ECONNABORTED|EPIPE|EAI_AGAIN|HPE_\w+)$/.test(code)) return most;
  return /^(ECONNREFUSED|ETIMEDOUT|EHOSTUNREACH|ENETUNREACH)$/.test(code) ? Math.min(most, FEW_ATTEMPTS) : 1;
}

export function isWrongRegion(error: unknown, region: string): error is Refusal & { region: string } {
  const isElsewhere = error instanceof Refusal && error.region !== undefined && error.region !== region;
  return isElsewhere && [301, 307, 400].includes(error.status);
}

export interface FailedRequest {
  /** Such as `read s3://bucket/key`. */
  readonly action: string;
  readonly host: string;
  readonly region: string;
  readonly isAnonymous: boolean;
  readonly attempts: number;
}

const REASONS: Readonly<Record<string, string>> = {
  NoSuchBucket: 'there is no such bucket',
  InvalidAccessKeyId: 'access is denied, since the access key is not known',
  SignatureDoesNotMatch: 'access is denied, since the secret key does not match',
  ExpiredToken: 'access is denied, since the session token has expired',
  InvalidToken: 'access is denied, since the session token is not valid',
  RequestTimeTooSkewed: "access is denied, since this machine's clock is wrong",
  InvalidObjectState: 'it is archived, and must be restored first',
};

export function explainFailure(error: unknown, request: FailedRequest): unknown {
  const { action, host, region, isAnonymous, attempts } = request;
  const failure = (reason: string, hint?: string): HiveletError =>
    new HiveletError('io', `cannot ${action}: ${reason}`, { hint });
  const times = attempts > 1 ? `, in ${attempts} attempts` : '';
  if (error instanceof HiveletError) return error;
  if (!(error instanceof Refusal)) {
    if (codeOf(error) === '') return error;
    const cause = codeOf(error) === 'ECONNRESET' ? 'it was dropped' : (error as Error).message.trim() || codeOf(error);
    return failure(`the connection to ${host} failed${times}: ${cause}`);
  }
  const { status, code, region: home } = error;
  if (Object.hasOwn(REASONS, code)) return failure(REASONS[code]);
  if (status === 301 || status === 307 || isWrongRegion(error, region)) {
    const where =
      home && home !== region ? `in the region ${home}, not ${region}` : `in another region than ${host} serves`;
    return failure(
      `the bucket is ${where}`,
      `set fs.s3a.endpoint.region${home ? `=${home}` : ''}, and check the endpoint`,
    );
  }
  if (status === 401 || status === 403) {
    const hint = isAnonymous ? 'the request was anonymous' : 'the credentials need s3:ListBucket and s3:GetObject';
    return failure('access is denied', hint);
  }
  const isThrottled = status === 429 || code === 'SlowDown';
  return failure(`${host} ${isThrottled ? 'throttled the request with' : 'answered'} ${error.message}${times}`);
}
