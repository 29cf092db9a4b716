import { HiveletError } from '../../../errors';
import { bucketAndKeyOf } from '../../s3-uri';
import type { BucketClient } from './client';
import { parsedXml, Refusal } from './failures';

export interface ObjectEntry {
  /** The rest of its key, after the folder's slash. */
  readonly name: string;
  readonly size: number;
  readonly modified: number;
  readonly etag: string;
}

export interface FolderListing {
  readonly objects: ObjectEntry[];
  /** A listing of a whole tree has none, since its objects' names show them. */
  readonly folders: string[];
}

/** An answer to ListObjectsV2. An element that may repeat is a list only where it does. */
interface ListBucketResult {
  readonly Contents?: Repeated<{ Key: string; Size: string; LastModified: string; ETag?: string }>;
  readonly CommonPrefixes?: Repeated<{ Prefix: string }>;
  readonly EncodingType?: string;
  readonly IsTruncated?: string;
  readonly NextContinuationToken?: string;
}

type Repeated<Element> = Element | Element[];

export async function listFolder(client: BucketClient, uri: string, depth: 'entries' | 'tree'): Promise<FolderListing> {
  const listing: FolderListing = { objects: [], folders: [] };
  const query: Record<string, string> = depth === 'entries' ? { delimiter: '/' } : {};
  for (;;) {
    const { objects, folders, next } = await listPage(client, uri, query);
    listing.objects.push(...objects);
    listing.folders.push(...folders);
    if (next === undefined) return listing;
    // A listing that stopped here would lose rows without a word.
    if (next === '' || next === query['continuation-token']) throw notS3(uri, 'does not say how its listing goes on');
    query['continuation-token'] = next;
  }
}

async function listPage(
  client: BucketClient,
  uri: string,
  more: Readonly<Record<string, string>>,
): Promise<FolderListing & { next?: string }> {
  const { key } = bucketAndKeyOf(uri);
  const prefix = key && `${key}/`;
  // A key may hold characters that XML cannot.
  const query = { ...more, 'encoding-type': 'url', 'list-type': '2', prefix };
  const { text } = await client.withRetries(`list ${uri}`, (send) => send({ method: 'GET', query }));
  const page = parsedXml(text)?.ListBucketResult as ListBucketResult | undefined;
  if (page === undefined) throw notS3(uri, 'did not answer with a listing');
  const nameOf = (sent: string): string =>
    (page.EncodingType === 'url' ? decodeURIComponent(sent.replaceAll('+', ' ')) : sent).slice(prefix.length);
  return {
    objects: [page.Contents ?? []].flat().map(({ Key, Size, LastModified, ETag = '' }) => ({
      name: nameOf(Key),
      size: Number(Size),
      modified: Date.parse(LastModified),
      etag: ETag,
    })),
    folders: [page.CommonPrefixes ?? []].flat().map(({ Prefix }) => nameOf(Prefix).slice(0, -1)),
    next: page.IsTruncated === 'true' ? (page.NextContinuationToken ?? '') : undefined,
  };
}

/** A URI may name an object or a folder, and both questions are asked at once. Leave to ask either one is enough. */
export async function statObject(client: BucketClient, uri: string): Promise<ObjectEntry | 'folder' | undefined> {
  const [head, list] = await Promise.allSettled([headObject(client, uri), listPage(client, uri, { 'max-keys': '1' })]);
  const object = head.status === 'fulfilled' ? head.value : undefined;
  if (object && object.size > 0) return object;
  if (list.status === 'fulfilled' && (list.value.objects.length > 0 || list.value.next !== undefined)) return 'folder';
  if (object) return object;
  // Only the answer to the listing has a body, which says what is wrong.
  if (list.status === 'rejected') throw list.reason;
  if (head.status === 'rejected') throw head.reason;
  return bucketAndKeyOf(uri).key === '' ? 'folder' : undefined;
}

async function headObject(client: BucketClient, uri: string): Promise<ObjectEntry | undefined> {
  const { key } = bucketAndKeyOf(uri);
  if (key === '') return undefined;
  return client.withRetries(`read ${uri}`, async (send) => {
    try {
      const { headers } = await send({ method: 'HEAD', key });
      const modified = Date.parse(headers['last-modified'] ?? '');
      return { name: '', size: Number(headers['content-length']), modified, etag: headers.etag ?? '' };
    } catch (error) {
      if (error instanceof Refusal && error.status === 404) return undefined;
      throw error;
    }
  });
}

function notS3(uri: string, fault: string): HiveletError {
  return new HiveletError('io', `cannot list ${uri}: the server ${fault}`, { hint: "check that the endpoint is S3's" });
}
