// Serves a folder as every bucket, and appends each request to a log. A bucket's name may choose a fault. It is a process
// of its own, since the thread under test blocks.
import { appendFileSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';

const [root, log] = process.argv.slice(2);
const PAGE_KEYS = 3;
const asked = new Set();

const statOf = (key) => statSync(join(root, key), { throwIfNoEntry: false });
const etagOf = (key) => `"${statOf(key).mtimeMs}"`;
/** A file's name cannot end in a slash, or hold two. */
const keyOf = (file) => file.replaceAll('∕', '/');
const encoded = (key) => encodeURIComponent(key).replaceAll('%20', '+');

function listing({ prefix, delimiter, 'continuation-token': token = '0' }) {
  const files = readdirSync(root, { recursive: true }).filter((file) => statOf(file).isFile());
  const entries = files.sort().flatMap((file) => {
    const key = keyOf(file);
    if (!key.startsWith(prefix)) return [];
    const slash = delimiter ? key.indexOf('/', prefix.length) : -1;
    if (slash >= 0) return `<CommonPrefixes><Prefix>${encoded(key.slice(0, slash + 1))}</Prefix></CommonPrefixes>`;
    return `<Contents><Key>${encoded(key)}</Key><Size>${statOf(file).size}</Size><ETag>${etagOf(file)}</ETag></Contents>`;
  });
  const [all, end] = [[...new Set(entries)], Number(token) + PAGE_KEYS];
  const more = `<IsTruncated>${end < all.length}</IsTruncated><NextContinuationToken>${end}</NextContinuationToken>`;
  return `<ListBucketResult><EncodingType>url</EncodingType>${more}${all.slice(token, end).join('')}</ListBucketResult>`;
}

const server = createServer(({ method, url, headers }, response) => {
  const [path, search] = url.split('?');
  const [, bucket, ...steps] = path.split('/').map(decodeURIComponent);
  const key = steps.join('/');
  const [, accessKey, region] = /Credential=([^/]*)\/\d+\/([^/]*)/.exec(headers.authorization) ?? [];
  const token = headers['x-amz-security-token'];
  const query = Object.fromEntries(new URLSearchParams(search));
  appendFileSync(log, `${JSON.stringify({ method, key, prefix: query.prefix, accessKey, token, region })}\n`);
  const refuse = (status, code, more) =>
    response.writeHead(status, more).end(`<Error><Code>${code}</Code><Message>${accessKey} ${token}</Message></Error>`);

  if (bucket === 'denied') return refuse(403, 'AccessDenied');
  if (bucket === 'absent') return refuse(404, 'NoSuchBucket');
  if (bucket === 'throttled') return refuse(503, 'SlowDown');
  if (bucket === 'website') return response.end('<html>Welcome</html>');
  if (bucket === 'irish' && region !== 'eu-west-1') return refuse(301, 'Moved', { 'x-amz-bucket-region': 'eu-west-1' });
  if (bucket === 'flaky' && !asked.has(url)) return asked.add(url) && refuse(500, 'InternalError');
  if (key === '') return response.end(listing(query));
  if (!statOf(key)?.isFile()) return refuse(404, 'NoSuchKey');
  if (bucket === 'silent' && method === 'GET') return;
  const bytes = readFileSync(join(root, key));
  const etag = bucket === 'rewritten' && method === 'GET' ? '"other"' : etagOf(key);
  const [start, last] = (bucket !== 'rangeless' && /(\d+)-(\d+)/.exec(headers.range)?.slice(1).map(Number)) || [];
  if (start === undefined) return response.writeHead(200, { etag, 'content-length': bytes.length }).end(bytes);
  const range = `bytes ${start}-${last}/${bytes.length}`;
  response.writeHead(206, { etag, 'content-range': range }).end(bytes.subarray(start, last + 1));
});
server.listen(0, '127.0.0.1', () => process.send(server.address().port));
process.on('disconnect', () => process.exit());
