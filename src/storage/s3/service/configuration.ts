// Where a bucket is, and who asks. Hadoop's settings come first, then AWS's variables, then AWS's profile.
import { CONFIG_PREFIX_SEPARATOR, loadConfig, NODE_REGION_CONFIG_FILE_OPTIONS } from '@smithy/core/config';
import { HiveletError } from '../../../errors';
import type { BucketOptions, S3Keys } from '../options';

export interface BucketAddress {
  readonly origin: URL;
  /** What comes before a key's slash. It names the bucket, unless the host does. */
  readonly root: string;
}

/** Where S3 answers, or says where to ask, if no region is known. */
const DEFAULT_REGION = 'us-east-1';
export const REGION_NAME = /^[\w-]+$/;

export async function configuredRegion({ region }: BucketOptions): Promise<string> {
  const found =
    region ??
    (await loadConfig(
      {
        environmentVariableSelector: (env) => env.AWS_REGION || env.AWS_DEFAULT_REGION || undefined,
        configFileSelector: (profile) => profile.region,
        default: DEFAULT_REGION,
      },
      NODE_REGION_CONFIG_FILE_OPTIONS,
    )());
  if (!REGION_NAME.test(found)) throw new HiveletError('semantic', `'${found}' is not the name of an AWS region`);
  return found;
}

/** It gives nothing if the bucket is at AWS's usual address. */
export async function configuredEndpoint({ endpoint }: BucketOptions): Promise<URL | undefined> {
  const text =
    endpoint ??
    (await loadConfig({
      environmentVariableSelector: (env) => env.AWS_ENDPOINT_URL_S3 || env.AWS_ENDPOINT_URL || undefined,
      configFileSelector: (profile, sections) => {
        const services = sections?.[`services${CONFIG_PREFIX_SEPARATOR}${profile.services}`];
        return services?.[`s3${CONFIG_PREFIX_SEPARATOR}endpoint_url`] ?? profile.endpoint_url;
      },
      default: '',
    })());
  if (text === '') return undefined;
  const url = URL.canParse(text) ? new URL(text) : undefined;
  // The text is not shown, since it may hold a password.
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new HiveletError('semantic', 'the S3 endpoint must be a URL such as https://host:9000');
  }
  // Hadoop's default stands for every region.
  return url.host === 's3.amazonaws.com' ? undefined : url;
}

/** AWS prefers the bucket in the host's name, but a name with dots fails its certificate. Other stores prefer a path. */
export function addressOf({ bucket, isPathStyle }: BucketOptions, region: string, endpoint?: URL): BucketAddress {
  const url = endpoint ?? new URL(`https://s3.${region}.amazonaws.com${region.startsWith('cn-') ? '.cn' : ''}`);
  const base = url.pathname.replace(/\/$/, '');
  const isNumeric = /^[\d.]+$|^\[/.test(url.hostname);
  const prefersPath = !/\.amazonaws\.com(\.cn)?$/.test(url.hostname) || !/^[a-z0-9-]+$/.test(bucket);
  if (isNumeric || (isPathStyle ?? prefersPath)) return { origin: new URL(url.origin), root: `${base}/${bucket}` };
  return { origin: new URL(`${url.protocol}//${bucket}.${url.host}`), root: base };
}

/** AWS's chain of providers is slow to load, and is needed only if no keys are given outright. It renews what expires. */
export function credentialsProvider({ credentials }: BucketOptions): (() => Promise<S3Keys>) | undefined {
  if (credentials === 'anonymous') return undefined;
  const { AWS_ACCESS_KEY_ID: accessKeyId, AWS_SECRET_ACCESS_KEY: secretAccessKey, AWS_SESSION_TOKEN } = process.env;
  const keys =
    credentials ??
    (accessKeyId && secretAccessKey && { accessKeyId, secretAccessKey, sessionToken: AWS_SESSION_TOKEN });
  if (keys) return async () => keys;
  const chain: typeof import('@aws-sdk/credential-provider-node') = require('@aws-sdk/credential-provider-node');
  return chain.defaultProvider();
}
