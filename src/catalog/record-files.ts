import { closeSync, fstatSync, openSync, readFileSync, readSync, writeFileSync } from 'node:fs';
import { nonce } from './commit/owner';
import { RecordEncoder } from './record-encoder';
import { type CatalogRecord, decodeRecord, LEDGER_KEY } from './records';
import { decodeLedger } from './shadow/ledger';

/** A file's revision lies within its first bytes. */
const HEAD_BYTES = 64;

/** Reads and writes the catalog's files. A version that this process has read or written is not parsed again. */
export class RecordFiles {
  private readonly known = new Map<string, { readonly fingerprint: string; readonly record: CatalogRecord }>();
  private readonly encoders = new Map<string, RecordEncoder>();

  /** Gives the same object for as long as the file is unchanged. */
  read(key: string, path: string): CatalogRecord {
    return withOpenFile(path, (descriptor) => {
      const fingerprint = fingerprintOf(descriptor);
      const known = this.known.get(key);
      if (known?.fingerprint === fingerprint) return known.record;
      const text = readFileSync(descriptor, 'utf8');
      const record = key === LEDGER_KEY ? decodeLedger(text, path) : decodeRecord(key, text, path);
      this.known.set(key, { fingerprint, record });
      return record;
    });
  }

  /** Writes and syncs the file that a commit will rename into place, and gives its size. */
  stage(key: string, record: CatalogRecord, path: string): number {
    const encoder = this.encoders.get(key) ?? new RecordEncoder();
    this.encoders.set(key, encoder);
    const bytes = encoder.encode(record, nonce());
    writeFileSync(path, bytes, { flush: true });
    this.known.set(key, { fingerprint: withOpenFile(path, fingerprintOf), record });
    return bytes.length;
  }

  forget(key: string): void {
    this.known.delete(key);
    this.encoders.delete(key);
  }
}

/** The revision shows a commit, and the size and time show an edit by hand. */
function fingerprintOf(descriptor: number): string {
  const { size, mtimeMs } = fstatSync(descriptor);
  const head = Buffer.allocUnsafe(HEAD_BYTES);
  return `${size} ${mtimeMs} ${head.toString('latin1', 0, readSync(descriptor, head, 0, HEAD_BYTES, 0))}`;
}

function withOpenFile<T>(path: string, use: (descriptor: number) => T): T {
  const descriptor = openSync(path, 'r');
  try {
    return use(descriptor);
  } finally {
    closeSync(descriptor);
  }
}
