import type { OrcFile, StripeLocation } from './file';

/** Some rows of a stripe, which start and end with a row group. */
export interface Split {
  readonly stripe: number;
  readonly start: number;
  readonly end: number;
}

// A split may have to decompress a chunk of each stream to reach its first row, and load the dictionaries, so it is
// made much larger than a piece of text.
const PIECES_PER_SPLIT = 8;
/** However well rows compress, each is about as much work as this many bytes. */
const MIN_ROW_BYTES = 32;

export function splitsOf(file: OrcFile, pieceBytes: number): Split[] {
  return file.stripes.flatMap((location, stripe) => {
    const { rows, dataLength, indexLength } = location;
    const stride = strideOf(file, location);
    const groups = Math.ceil(rows / stride);
    const wanted = Math.round(Math.max(dataLength, MIN_ROW_BYTES * rows) / (PIECES_PER_SPLIT * pieceBytes));
    // The index's length bounds the count too, which a damaged footer could make vast.
    const count = rows === 0 ? 0 : Math.max(1, Math.min(wanted, groups, indexLength));
    const boundary = (split: number): number => Math.min(rows, stride * Math.floor((groups * split) / count));
    return Array.from({ length: count }, (_, split) => ({ stripe, start: boundary(split), end: boundary(split + 1) }));
  });
}

/** A stripe without an index is one row group. */
export function strideOf(file: OrcFile, { indexLength, rows }: StripeLocation): number {
  return indexLength > 0 && file.stride > 0 ? file.stride : rows;
}
