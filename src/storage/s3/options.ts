// Hadoop's `fs.s3a.*` settings. What they leave open is decided on the I/O thread, from AWS's own variables and files.
import { HiveletError } from '../../errors';

export interface BucketOptions {
  readonly bucket: string;
  readonly endpoint?: string;
  readonly region?: string;
  readonly isPathStyle?: boolean;
  readonly credentials?: 'anonymous' | S3Keys;
  readonly attempts?: number;
  readonly timeoutMs?: number;
}

export interface S3Keys {
  readonly accessKeyId: string;
  readonly secretAccessKey: string;
  readonly sessionToken?: string;
}

const MILLISECONDS: Readonly<Record<string, number>> = { ms: 1, s: 1000, m: 60_000 };

/** `fs.s3a.bucket.NAME.x` is `fs.s3a.x` for one bucket. No message here shows a value that could be a secret. */
export function bucketOptionsOf(bucket: string, settings: ReadonlyMap<string, string>): BucketOptions {
  const text = (name: string): string | undefined =>
    (settings.get(`fs.s3a.bucket.${bucket}.${name}`) ?? settings.get(`fs.s3a.${name}`))?.trim() || undefined;
  const matching = (name: string, pattern: RegExp, expected: string): RegExpExecArray | undefined => {
    const value = text(name);
    const match = value === undefined ? undefined : pattern.exec(value);
    if (match === null) throw new HiveletError('semantic', `fs.s3a.${name} must be ${expected}, not '${value}'`);
    return match;
  };
  const flag = (name: string): boolean | undefined => {
    const match = matching(name, /^(?:(true)|false)$/i, 'true or false');
    return match && match[1] !== undefined;
  };
  const endpoint = text('endpoint');
  const scheme = flag('connection.ssl.enabled') === false ? 'http' : 'https';
  const retries = matching('retry.limit', /^\d+$/, 'a whole number');
  const timeout = matching('connection.timeout', /^(\d+)\s*(ms|s|m)?$/, 'a time such as 30s');
  return {
    bucket,
    endpoint: endpoint === undefined || endpoint.includes('://') ? endpoint : `${scheme}://${endpoint}`,
    region: text('endpoint.region'),
    isPathStyle: flag('path.style.access'),
    credentials: credentialsOf(text),
    attempts: retries && Number(retries[0]) + 1,
    timeoutMs: timeout && Number(timeout[1]) * MILLISECONDS[timeout[2] ?? 'ms'],
  };
}

function credentialsOf(text: (name: string) => string | undefined): BucketOptions['credentials'] {
  const providers = text('aws.credentials.provider')?.split(',') ?? [];
  const anonymous = providers.findIndex((provider) => /Anonymous(AWS)?CredentialsProvider$/.test(provider.trim()));
  if (anonymous === 0) return 'anonymous';
  const [accessKeyId, secretAccessKey] = [text('access.key'), text('secret.key')];
  if (accessKeyId && secretAccessKey) return { accessKeyId, secretAccessKey, sessionToken: text('session.token') };
  if (accessKeyId || secretAccessKey) {
    throw new HiveletError('semantic', 'fs.s3a.access.key and fs.s3a.secret.key must be set together');
  }
  return anonymous > 0 ? 'anonymous' : undefined;
}
