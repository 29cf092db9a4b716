import { mkdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isSystemError } from '../../errors';
import { exists } from '../../storage/paths';

const MIN_BYTES = 2 ** 18;

/** Dropping a table's partitions writes its record again, and a journal that takes about five times as much. */
const BYTES_PER_RECORD_BYTE = 8;

/** A disk may run out of inodes before blocks. A commit needs one each for its lock, staging, journal and record. */
const SPARE_INODES = 8;

/** Even a commit that deletes needs a little room. So the warehouse holds some back, to give up when the disk is full. */
export class Reserve {
  private wantedBytes = 0;

  constructor(private readonly folder: string) {}

  /** Says that the warehouse has a record of this size. */
  cover(recordBytes: number): void {
    const bytes = Math.max(MIN_BYTES, BYTES_PER_RECORD_BYTE * recordBytes);
    this.wantedBytes = Math.max(this.wantedBytes, 2 ** Math.ceil(Math.log2(bytes)));
  }

  /** Takes as much of the wanted room as there is. It never fails a statement. */
  fill(): void {
    try {
      if (this.wantedBytes === 0 || this.heldBytes >= this.wantedBytes) return;
      mkdirSync(this.folder, { recursive: true });
      for (let i = 0; i < SPARE_INODES; i++) writeFileSync(join(this.folder, `inode-${i}`), '');
      writeFileSync(this.blocks, noise(this.wantedBytes));
    } catch (error) {
      if (!isSystemError(error)) throw error;
    }
  }

  /** Frees the room that was held back, and gives whether there was any. */
  release(): boolean {
    if (!exists(this.folder)) return false;
    this.wantedBytes = Math.max(this.wantedBytes, this.heldBytes);
    rmSync(this.folder, { recursive: true, force: true });
    return true;
  }

  private get blocks(): string {
    return join(this.folder, 'blocks');
  }

  private get heldBytes(): number {
    return statSync(this.blocks, { throwIfNoEntry: false })?.size ?? 0;
  }
}

export function isDiskFull(error: unknown): boolean {
  return isSystemError(error) && (error.code === 'ENOSPC' || error.code === 'EDQUOT');
}

/** A file system that compresses would store zeros in no room at all. It works in blocks of at most 128 KiB. */
function noise(bytes: number): Buffer {
  const block = new Float64Array(2 ** 14).map(Math.random);
  return Buffer.alloc(bytes, new Uint8Array(block.buffer));
}
