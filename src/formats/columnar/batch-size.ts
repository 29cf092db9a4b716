import type { ReadRequest } from '../format';

/** Rows with long values or long lists come in smaller batches, of about this size. */
const MAX_BATCH_BYTES = 16 * 2 ** 20;
/** Narrow rows come in longer batches, up to this size, since the work done once a batch would outweigh their decoding. */
const LONG_BATCH_BYTES = 4 * 2 ** 20;

/** How many rows a batch should have, if the columns that are read take this much for each. */
export function batchRowsFor({ batchRows, longBatchRows = batchRows }: ReadRequest, rowBytes: number): number {
  const fitting = (bytes: number): number => Math.max(1, Math.floor(bytes / rowBytes));
  return Math.min(Math.max(batchRows, fitting(LONG_BATCH_BYTES)), longBatchRows, fitting(MAX_BATCH_BYTES));
}
