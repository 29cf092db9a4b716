import { deserialize, serialize } from 'node:v8';
import { readScratch, ScratchFile, scratchPrefix } from '../spill/scratch';
import { type Page, pageBytes, splitPage } from '../wire/pages';

/** A result this small makes no file. */
const IN_MEMORY_BYTES = 64 * 2 ** 10;

/** Where a page lies in the scratch file. */
interface Extent {
  readonly offset: number;
  readonly length: number;
}

/** The rows that an engine has made and a client has yet to fetch. All but the first few wait in a scratch file. */
export class PageQueue {
  /** The size of all that was ever added. */
  bytesAdded = 0;
  private entries: (Page | Extent)[] = [];
  private readonly file: ScratchFile;

  constructor(directory: string) {
    this.file = new ScratchFile({ directory, prefix: scratchPrefix('result') });
  }

  add(page: Page): void {
    this.bytesAdded += pageBytes(page);
    this.entries.push(this.bytesAdded <= IN_MEMORY_BYTES ? page : this.store(page));
  }

  /** Removes rows from the front: the first page, or as much of it as `maxRows` allows. */
  take(maxRows: number): Page | undefined {
    const entry = this.entries.shift();
    const page = entry && ('rows' in entry ? entry : this.load(entry));
    if (!page || page.rows <= maxRows) return page;
    const [head, tail] = splitPage(page, maxRows);
    this.entries.unshift(tail);
    return head;
  }

  clear(): void {
    this.entries = [];
    this.file.remove();
  }

  private store(page: Page): Extent {
    const bytes = serialize(page);
    return { offset: this.file.append(bytes), length: bytes.length };
  }

  private load({ offset, length }: Extent): Page {
    const bytes = Buffer.allocUnsafe(length);
    readScratch(this.file.descriptor, offset, bytes);
    return deserialize(bytes);
  }
}
