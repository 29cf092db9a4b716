import type { Arena } from '../memory';
import type { ByteBuilder } from '../memory/bytes';
import type { QueryContext } from '../settings';
import type { Field } from '../types';
import type { Batch, Flow } from '../vectors/batch';
import type { ByteStream } from './byte-stream';
import type { FormatSpec, InputFile, ReadColumn } from './spec';

/** Bytes to batches, and back. */
export interface FileFormat<Spec extends FormatSpec = FormatSpec> {
  /** Into how many pieces of about that size the file divides, for threads to take. 1 if it does not divide. */
  pieces(file: InputFile<Spec>, pieceBytes: number): number | Promise<number>;
  open(request: ReadRequest<Spec>): FileReader;
  /** Absent if hivelet only reads the format. */
  writer?(spec: Spec, fields: readonly Field[], context: QueryContext): FileWriter;
}

export interface ReadRequest<Spec extends FormatSpec = FormatSpec> {
  readonly file: InputFile<Spec>;
  /** The columns of each batch, in order. There may be none. */
  readonly columns: readonly ReadColumn[];
  readonly pieceBytes: number;
  readonly batchRows: number;
  /** For the reader's batches. It lies in the heap, where the kernel can reach it. */
  readonly arena: Arena;
  /** Ranges that the query's filter puts on columns. A reader may use them to skip rows, and need not. */
  readonly bounds: readonly ColumnBounds[];
  /** Standard input, as UTF-8 text, if that is the file. */
  readonly stream?: ByteStream;
  /** For a file that may be growing: waits until it has that many bytes, or all that it will have, and gives its size. */
  readonly sizeReaching?: (bytes: number) => number;
  readonly seams: Seams;
  /** Tells the user something once, however many threads say it: of one topic, the lowest rank is shown. */
  notice(topic: string, rank: number, message: () => string): void;
}

/** Inclusive bounds on the numeric value (see `Value`) of the column with this index in the table. */
export interface ColumnBounds {
  readonly index: number;
  readonly min: number;
  readonly max: number;
}

/** Where each piece of a file ended, shared by the threads that read it. */
export interface Seams {
  /** Waits for the previous piece, and gives how far its last row reached into this one. */
  overhangInto(piece: number): number;
  setOverhangInto(piece: number, bytes: number): void;
}

export interface FileReader {
  /** A thread asks for pieces in rising order. */
  read(piece: number): Flow;
  close(): void;
}

/** Appends one file's bytes to `out`, which the caller empties between calls. */
export interface FileWriter {
  write(batch: Batch, out: ByteBuilder): void;
  finish(out: ByteBuilder): void;
  /** For a writer that holds rows back: how much it holds, and a way to make it write that now. */
  readonly backlog?: { bytes(): number; write(out: ByteBuilder): void };
}
