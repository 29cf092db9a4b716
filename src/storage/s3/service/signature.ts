// AWS's Signature Version 4, for a request without a body. The request is spelled in a canonical way, and the hash of that
// is signed with a key that is derived from the secret key, the day and the region.
import { createHash, createHmac } from 'node:crypto';
import type { S3Keys } from '../options';

export interface UnsignedRequest {
  readonly method: string;
  /** Each step is escaped. */
  readonly path: string;
  /** As `canonicalQuery` spells it. */
  readonly query: string;
  /** Their names are in lower case. */
  readonly headers: Readonly<Record<string, string>>;
}

const ALGORITHM = 'AWS4-HMAC-SHA256';
const HASH_OF_NO_BODY = 'e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855';

export const escapeUri = (text: string): string =>
  encodeURIComponent(text).replace(/[!'()*]/g, (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`);

export function canonicalQuery(query: Readonly<Record<string, string>>): string {
  const names = Object.keys(query).sort();
  return names.map((name) => `${name}=${escapeUri(query[name])}`).join('&');
}

/** The request's headers, with those that sign it. */
export function signedHeaders(
  { method, path, query, headers }: UnsignedRequest,
  { accessKeyId, secretAccessKey, sessionToken }: S3Keys,
  region: string,
  now: Date = new Date(),
): Record<string, string> {
  const time = now.toISOString().replace(/[-:]|\.\d+/g, '');
  const scope = `${time.slice(0, 8)}/${region}/s3/aws4_request`;
  const all: Record<string, string> = { ...headers, 'x-amz-content-sha256': HASH_OF_NO_BODY, 'x-amz-date': time };
  if (sessionToken) all['x-amz-security-token'] = sessionToken;
  const names = Object.keys(all).sort();
  const lines = names.map((name) => `${name}:${all[name].trim().replace(/ +/g, ' ')}\n`).join('');
  const canonical = [method, path, query, lines, names.join(';'), HASH_OF_NO_BODY].join('\n');
  const signed = [ALGORITHM, time, scope, createHash('sha256').update(canonical).digest('hex')].join('\n');
  const signature = createHmac('sha256', signingKey(secretAccessKey, scope)).update(signed).digest('hex');
  all.authorization = `${ALGORITHM} Credential=${accessKeyId}/${scope}, SignedHeaders=${names.join(';')}, Signature=${signature}`;
  return all;
}

let lastKey: { readonly secret: string; readonly scope: string; readonly key: Buffer } | undefined;

function signingKey(secret: string, scope: string): Buffer {
  if (lastKey?.secret !== secret || lastKey.scope !== scope) {
    let key = Buffer.from(`AWS4${secret}`);
    for (const step of scope.split('/')) key = createHmac('sha256', key).update(step).digest();
    lastKey = { secret, scope, key };
  }
  return lastKey.key;
}
