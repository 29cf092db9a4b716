// How a place in S3 is spelt. Every run may need this much, and so it is kept apart from the client in `./s3`.
import { posix } from 'node:path';
import { HiveletError } from '../errors';

const S3_URI = /^(s3[an]?):\/\/([^/]*)\/?(.*)$/is;
/** A bucket's name becomes part of a host's, so it may hold nothing that would end that. */
const BUCKET_NAME = /^[a-z0-9][\w.-]*$/i;

export const isS3Uri = (path: string): boolean => S3_URI.test(path);

/** As in Hadoop, the key is plain text: `%20` and `+` stand for themselves. */
export function bucketAndKeyOf(uri: string): { bucket: string; key: string } {
  const [, , bucket, key] = S3_URI.exec(uri) as RegExpExecArray;
  return { bucket, key };
}

/** The URI without `.`, `..`, doubled slashes or a last slash, which is how Hadoop reads it. */
export function normalS3Uri(uri: string): string {
  const [, scheme, bucket, key] = S3_URI.exec(uri) as RegExpExecArray;
  if (/[:@]/.test(bucket) && uri.includes('@')) {
    throw new HiveletError('semantic', 'an S3 path cannot hold credentials', {
      hint: 'set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or fs.s3a.access.key and fs.s3a.secret.key',
    });
  }
  if (!BUCKET_NAME.test(bucket)) throw new HiveletError('semantic', `${uri} does not start with the name of a bucket`);
  return `${scheme.toLowerCase()}://${bucket}${posix.resolve('/', key).replace(/\/$/, '')}`;
}

/** Whether `uri` is `folder` or lies under it. Both are normal. The three schemes name the same place. */
export function containsS3Uri(folder: string, uri: string): boolean {
  const placeOf = (text: string): string => `${text.slice(text.indexOf(':'))}/`;
  return placeOf(uri).startsWith(placeOf(folder));
}
