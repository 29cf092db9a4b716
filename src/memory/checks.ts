// The heap has no garbage collector, so a mistake of ownership reads another operator's bytes, and rarely fails at once.
// With HIVELET_CHECK_MEMORY=1, as in the tests, freed memory is overwritten, and a kernel refuses a freed address.

export const CHECKS_MEMORY = process.env.HIVELET_CHECK_MEMORY === '1';

/** Freed memory is filled with this. As an offset or a row number it is far out of range, and it is not UTF-8. */
const POISON = 0xdd;

/** Only this much of a run is overwritten, since touching the unused pages of a very long one would cost memory. */
const MAX_POISONED_BYTES = 2 ** 20;

export function poison(buffer: ArrayBufferLike, offset: number, bytes: number): void {
  Buffer.from(buffer, offset, Math.min(bytes, MAX_POISONED_BYTES)).fill(POISON);
}
