// A MinIO server on loopback, for the interop tests and the benchmark. hivelet cannot write to S3, so this does the uploads.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { request as httpRequest } from 'node:http';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text as textOf } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';
import { parseXML } from '@aws-sdk/xml-builder';
import { escapeUri } from '@smithy/core/protocols';
import { Hash } from '@smithy/core/serde';
import { SignatureV4 } from '@smithy/signature-v4';

const credentials = { accessKeyId: 'hivelet', secretAccessKey: 'hivelet-secret' };
const UPLOADS_AT_ONCE = 8;

/** Variables under which AWS's libraries reach only this endpoint, and read none of the user's own files. */
export function awsEnvironment(endpoint) {
  return {
    AWS_ENDPOINT_URL: endpoint,
    AWS_ENDPOINT_URL_S3: '',
    AWS_ACCESS_KEY_ID: credentials.accessKeyId,
    AWS_SECRET_ACCESS_KEY: credentials.secretAccessKey,
    AWS_SESSION_TOKEN: '',
    AWS_PROFILE: '',
    AWS_REGION: '',
    AWS_DEFAULT_REGION: '',
    AWS_CONFIG_FILE: '/dev/null',
    AWS_SHARED_CREDENTIALS_FILE: '/dev/null',
    AWS_CONTAINER_CREDENTIALS_RELATIVE_URI: '',
    AWS_CONTAINER_CREDENTIALS_FULL_URI: '',
    AWS_WEB_IDENTITY_TOKEN_FILE: '',
    AWS_EC2_METADATA_DISABLED: 'true',
  };
}

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** Starts the program that $MINIO names, or else `minio`. Objects are named as `bucket/key`. */
export async function startMinio({ region = 'us-east-1' } = {}) {
  const port = await freePort();
  const endpoint = `http://127.0.0.1:${port}`;
  const folder = mkdtempSync(join(tmpdir(), 'hivelet-minio-'));
  const server = spawn(process.env.MINIO ?? 'minio', ['server', '--quiet', '--address', `127.0.0.1:${port}`, folder], {
    stdio: ['ignore', 'ignore', 'inherit'],
    env: {
      HOME: folder,
      MINIO_ROOT_USER: credentials.accessKeyId,
      MINIO_ROOT_PASSWORD: credentials.secretAccessKey,
      MINIO_SITE_REGION: region,
      MINIO_BROWSER: 'off',
      MINIO_UPDATE: 'off',
      PATH: process.env.PATH,
    },
  });
  const stop = () => {
    server.kill('SIGKILL');
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
    process.off('exit', stop);
  };
  process.on('exit', stop);
  await once(server, 'spawn');
  const isReady = () =>
    fetch(`${endpoint}/minio/health/cluster`).then(
      ({ ok }) => ok,
      () => false,
    );
  while (!(await isReady())) {
    if (server.exitCode !== null) throw new Error('MinIO did not start');
    await setTimeout(50);
  }

  const sha256 = Hash.bind(null, 'sha256');
  const signer = new SignatureV4({ service: 's3', region, credentials, sha256, uriEscapePath: false });
  async function request(method, name, body, query = {}) {
    const path = `/${name.split('/').map(escapeUri).join('/')}`;
    const unsigned = { host: `127.0.0.1:${port}`, 'x-amz-content-sha256': 'UNSIGNED-PAYLOAD' };
    const { headers } = await signer.sign({ method, path, query, headers: unsigned });
    const search = Object.entries(query).map(([key, value]) => `${key}=${escapeUri(value)}`);
    const sent = httpRequest(`${endpoint}${path}?${search.join('&')}`, { method, headers }).end(body);
    const [response] = await once(sent, 'response');
    const text = await textOf(response);
    if (response.statusCode >= 300) throw new Error(`${method} ${name}: ${text}`);
    return text;
  }

  const buckets = new Map();
  async function put(name, body) {
    const [bucket] = name.split('/');
    if (!buckets.has(bucket)) buckets.set(bucket, request('PUT', bucket));
    await buckets.get(bucket);
    await request('PUT', name, body);
  }

  /** Takes pairs of a name and its contents, which may be a function that gives them. */
  async function putAll(objects) {
    const queue = [...objects].values();
    const work = async () => {
      for (const [name, body] of queue) await put(name, typeof body === 'function' ? body() : body);
    };
    await Promise.all(Array.from({ length: UPLOADS_AT_ONCE }, work));
  }

  /** Copies all the files under a local folder to `bucket/prefix`. */
  function upload(local, prefix) {
    const files = readdirSync(local, { recursive: true }).filter((file) => statSync(join(local, file)).isFile());
    return putAll(files.map((file) => [`${prefix}/${file}`, () => readFileSync(join(local, file))]));
  }

  /** A line for each object of a bucket, which differs if the object has been written again. */
  async function inventory(bucket, query = {}) {
    const page = parseXML(await request('GET', bucket, undefined, { 'list-type': '2', ...query })).ListBucketResult;
    const lines = [page.Contents ?? []].flat().map(({ Key, ETag, LastModified }) => `${Key} ${ETag} ${LastModified}`);
    if (page.IsTruncated !== 'true') return lines;
    return [...lines, ...(await inventory(bucket, { 'continuation-token': page.NextContinuationToken }))];
  }

  return { port, endpoint, env: awsEnvironment(endpoint), request, put, putAll, upload, inventory, stop };
}
