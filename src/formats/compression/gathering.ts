import type { Reservation } from '../../memory';
import type { ByteBuilder } from '../../memory/bytes';
import { type Batch, inPortions } from '../../vectors/batch';
import type { FileWriter } from '../format';

/** Rows that are held back to be written together: a block to compress, or a group to store by column. */
export interface RowBuffer {
  add(batch: Batch): void;
  bytes(): number;
  /** Writes the rows, of which there is at least one unless `isLast`, and lets go of their memory. */
  flush(out: ByteBuilder, isLast: boolean): void;
}

/** Less than this compresses poorly, and would give back too little memory to matter. */
const LEAST_BYTES = 64 * 1024;
/** More than this could not be read back under a small budget. */
const MOST_BYTES = 8 * 2 ** 20;
/** Rows are added about this much at a time, so that a buffer is never far over its size. */
const PORTION_BYTES = 512 * 1024;

/** A writer that flushes its buffer at `fullBytes`, or sooner if the budget that all writers share runs short. */
export function gatheringWriter(buffer: RowBuffer, fullBytes: number, memory: Reservation): FileWriter {
  let isEmpty = true;
  const flush = (out: ByteBuilder, isLast = false): void => {
    if (isEmpty && !isLast) return;
    memory.charge(-buffer.bytes());
    buffer.flush(out, isLast);
    isEmpty = true;
  };
  return {
    write(batch, out) {
      for (const portion of inPortions(batch, PORTION_BYTES)) {
        const before = buffer.bytes();
        buffer.add(portion);
        isEmpty &&= portion.length === 0;
        const held = buffer.bytes();
        memory.charge(held - before);
        if (held >= Math.min(fullBytes, MOST_BYTES) || (held >= LEAST_BYTES && !memory.canGrow(PORTION_BYTES)))
          flush(out);
      }
    },
    finish: (out) => flush(out, true),
    backlog: { bytes: () => buffer.bytes(), write: (out) => flush(out) },
  };
}
