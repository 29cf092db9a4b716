// Fetched bytes lie in pages of shared memory, from which any thread copies them without a message or a lock.
// The I/O thread may reuse a page at any moment, but it first changes the page's owner. So a reader copies, and then
// checks that the owner is still the block that it wanted.

export const CACHE_PAGE_BYTES = 16 * 1024;

export interface SharedPages {
  readonly bytes: Uint8Array;
  /** For each page, the id of the block that it holds a part of, or 0. */
  readonly owners: Int32Array;
}

/** Where the bytes of an object from `start` to `end` lie. */
export interface PlacedBlock {
  readonly id: number;
  readonly start: number;
  readonly end: number;
  readonly pages: readonly number[];
}

/** Visits the stretches of shared memory that hold `length` bytes from `offset` of a block. Neighbours are joined. */
export function eachStretch(
  pages: readonly number[],
  offset: number,
  length: number,
  visit: (address: number, done: number, count: number) => void,
): void {
  for (let done = 0; done < length; ) {
    let index = Math.floor((offset + done) / CACHE_PAGE_BYTES);
    const address = pages[index] * CACHE_PAGE_BYTES + ((offset + done) % CACHE_PAGE_BYTES);
    while ((index + 1) * CACHE_PAGE_BYTES < offset + length && pages[index + 1] === pages[index] + 1) index++;
    const count = Math.min(length, (index + 1) * CACHE_PAGE_BYTES - offset) - done;
    visit(address, done, count);
    done += count;
  }
}

/** Fills `target` from `offset` of the object on. It gives false if the block has been evicted. */
export function copyFromBlock(shared: SharedPages, block: PlacedBlock, offset: number, target: Uint8Array): boolean {
  eachStretch(block.pages, offset - block.start, target.length, (address, done, count) =>
    copyBytes(shared.bytes.subarray(address, address + count), target, done),
  );
  return holdsBlock(shared, block);
}

export const holdsBlock = ({ owners }: SharedPages, { id, pages }: PlacedBlock): boolean =>
  Atomics.load(owners, pages[0]) === id;

/** V8's own copy moves shared memory a byte at a time unless both ends are aligned alike, and Node's `fill` does not. */
export function copyBytes(source: Uint8Array, target: Uint8Array, offset: number): void {
  Buffer.from(target.buffer, target.byteOffset + offset, source.length).fill(source);
}
