// S3 keeps objects under keys, and has no folders: a "folder" is the keys that share a prefix up to a slash. Each request
// takes tens of milliseconds however little it asks, so speed comes from asking early, and for many things at once.
//
// This folder is the calling thread's side, which is synchronous. The client is in `./service`, on one I/O thread that
// all the threads of the process share. It can only list and read.
import { HiveletError } from '../../errors';
import type { FileStatus, FileSystem, ListedFile, OpenFile } from '../file-system';
import { bucketAndKeyOf } from '../s3-uri';
import { ownS3Thread } from './connection';
import { S3Object } from './object';
import { bucketOptionsOf } from './options';
import type { FolderListing, ObjectEntry } from './service/listing';

export interface S3Access {
  readonly settings: ReadonlyMap<string, string>;
  /** The memory budget, of which a share may hold bytes that have been fetched. */
  readonly memory: number;
}

/** Hadoop's old `s3n` client marks a folder with an empty object whose name ends in this. */
const FOLDER_SUFFIX = '_$folder$';

const folderStatus = (uri: string): FileStatus => ({ kind: 'folder', size: 0, modified: 0, identity: uri });

/** It remembers what it has listed, since a listing tells all that `stat` would. So each walk makes its own. */
export class S3FileSystem implements FileSystem {
  private readonly statuses = new Map<string, FileStatus>();
  /** The names in each folder that has been listed. */
  private readonly names = new Map<string, Set<string>>();
  private readonly clients = new Map<string, number>();
  private readonly thread = ownS3Thread();

  constructor(private readonly access: S3Access) {}

  stat(uri: string): FileStatus | undefined {
    const parent = uri.slice(0, uri.lastIndexOf('/'));
    if (this.statuses.has(uri) || this.names.has(parent)) return this.statuses.get(uri);
    const client = this.clientOf(uri);
    const found = this.thread.call('stat', { client, uri });
    if (found) this.statuses.set(uri, found === 'folder' ? folderStatus(uri) : this.fileStatus(uri, found));
    return this.statuses.get(uri);
  }

  list(folder: string): string[] {
    this.listAhead([folder], 'entries');
    return [...(this.names.get(folder) as Set<string>)].sort();
  }

  listAhead(folders: readonly string[], depth: 'entries' | 'tree'): void {
    const unknown = [...new Set(folders)].filter((folder) => !this.names.has(folder));
    if (unknown.length === 0) return;
    const places = unknown.map((uri) => ({ client: this.clientOf(uri), uri }));
    const listings = this.thread.call('list', places, depth);
    for (const [index, folder] of unknown.entries()) this.remember(folder, listings[index], depth);
  }

  open(file: ListedFile): OpenFile {
    return new S3Object(file);
  }

  private remember(folder: string, { objects, folders }: FolderListing, depth: 'entries' | 'tree'): void {
    const namesIn = (uri: string): Set<string> => {
      if (!this.names.has(uri)) this.names.set(uri, new Set());
      return this.names.get(uri) as Set<string>;
    };
    const addFolder = (parent: string, name: string): string => {
      const uri = `${parent}/${name}`;
      namesIn(parent).add(name);
      if (depth === 'tree') namesIn(uri);
      // Some tools mark a folder with an empty object of the same name.
      if (this.statuses.get(uri)?.size) throw ambiguous(uri, 'is both an object and a folder');
      this.statuses.set(uri, folderStatus(uri));
      return uri;
    };
    namesIn(folder);
    if (objects.length + folders.length > 0) this.statuses.set(folder, folderStatus(folder));
    for (const object of objects) {
      const steps = object.name.split('/');
      const name = steps.pop() as string;
      const emptyStep = steps.indexOf('');
      if (emptyStep >= 0) {
        if (object.size === 0 || [...steps, name].some((step) => /^[._]/.test(step))) continue;
        throw ambiguous(`${folder}/${object.name}`, 'has two slashes in a row');
      }
      const parent = steps.reduce(addFolder, folder);
      if (name === '' || name === FOLDER_SUFFIX) continue;
      if (name.endsWith(FOLDER_SUFFIX)) addFolder(parent, name.slice(0, -FOLDER_SUFFIX.length));
      else {
        namesIn(parent).add(name);
        this.statuses.set(`${parent}/${name}`, this.fileStatus(`${parent}/${name}`, object));
      }
    }
    for (const name of folders) if (name !== '') addFolder(folder, name);
  }

  private fileStatus(uri: string, { size, modified, etag }: Omit<ObjectEntry, 'name'>): FileStatus {
    const remote = { thread: this.thread.address, client: this.clientOf(uri), version: etag };
    return { kind: 'file', size, modified, identity: `${uri} ${etag}`, remote };
  }

  private clientOf(uri: string): number {
    const { bucket } = bucketAndKeyOf(uri);
    const { settings, memory } = this.access;
    const client = this.clients.get(bucket) ?? this.thread.call('connect', bucketOptionsOf(bucket, settings), memory);
    this.clients.set(bucket, client);
    return client;
  }
}

/** To pass over such an object would leave its rows out of a result without a word. */
function ambiguous(uri: string, fault: string): HiveletError {
  return new HiveletError('io', `cannot read ${uri}: it ${fault}, which no file system can show`);
}
