// What a file format must provide. It comes in two halves: a `FileFormat` is a light description that every run may
// look at, and its `FormatCode` is the reader and writer, which are loaded only when a file of that format is met.
import type { HiveletError } from '../errors';
import type { Arena, Reservation } from '../memory';
import type { ByteBuilder } from '../memory/bytes';
import type { QueryContext } from '../settings';
import type { Awaitable, ByteRange, OpenFile } from '../storage';
import type { DataType, Field } from '../types';
import type { ColumnStatistics } from '../types/statistics';
import type { Batch, Flow } from '../vectors/batch';
import type { FormatSpec, InputFile, ReadColumn } from './spec';

export interface FileFormat<Spec extends FormatSpec = FormatSpec> {
  /** As messages spell it. */
  readonly name: string;
  /** The kinds of spec that its code reads. */
  readonly kinds: readonly Spec['kind'][];
  /** With their dots. A table's new files get the first. */
  readonly extensions: readonly string[];
  readonly hive: HiveClasses;
  /** Whether a file is of this format, from up to `SIGNATURE_BYTES` of each of its ends. It may be damaged. */
  recognises(head: Buffer, tail: Buffer): boolean;
  /** Whether a file ends as only this format's do. A remote file that is declared so then needs no request for its start. */
  recognisesEnd?(tail: Buffer): boolean;
  /** How the files of a declared table are read and written. It refuses properties that make no sense. */
  specOf(table: TableDeclaration): Spec;
  /** The spec of the table's new files, if settings such as `hive.exec.compress.output` make it differ from `specOf`. */
  outputSpecOf?(table: TableDeclaration): Spec;
  /** The file of a bucket that has no rows, if Hive cannot read a file of no bytes as one. */
  emptyFile?(table: TableDeclaration): Uint8Array;
  /** For files that hold their own schema: how to read one that belongs to no declared table. */
  readonly bareSpec?: Spec;
  /** Whether a file says how many rows it has, so that `splits` can tell. */
  readonly countsRows?: boolean;
  /** The spec of a query's result, if that differs from the spec of a table's new files. */
  resultSpecOf?(table: TableDeclaration): Spec;
  /** The table property that matches columns by their place, which helps where a file's names clash. */
  readonly positionalProperty?: string;
  /**
   * The spec of the files of another format that such a table may hold too, because hivelet has stored them there.
   */
  standIn?(table: TableDeclaration): FormatSpec;
  /** Why its files cannot hold a table's columns. No such table can be created, and an old one keeps to the `standIn`. */
  objectionTo?(table: TableDeclaration): HiveletError | undefined;
  load(spec: Spec): Awaitable<FormatCode<Spec>>;
}

export const SIGNATURE_BYTES = 16;

/** How Hive's DDL names a format. */
export interface HiveClasses {
  /** What each word after STORED AS stands for. */
  readonly storedAs: Readonly<Record<string, FileClasses>>;
  /** The names of its InputFormat classes, without their packages. */
  readonly inputFormats: readonly string[];
  /** The full names of its SerDe classes. Those that behave alike share a short name. */
  readonly serdes: Readonly<Record<string, string>>;
  /** By short name, where a SerDe makes DDL behave differently. */
  readonly traits?: Readonly<Record<string, SerdeTraits>>;
  /** The properties that CREATE TABLE LIKE copies. */
  readonly inheritedProperties?: RegExp;
}

export interface SerdeTraits {
  /** The type that a column really gets, whatever was declared. */
  columnType?(declared: DataType): DataType;
  readonly onlyPrimitives?: boolean;
  /** Hive asks the SerDe for the columns, and so DESCRIBE shows none of their comments. */
  readonly describesColumns?: boolean;
  /** Under `hive.exec.schema.evolution`, columns cannot be dropped or moved, nor the SerDe changed. */
  readonly guardsEvolution?: boolean;
  /** Present if a table's properties can give a schema, which then decides its columns. */
  readonly ownSchema?: {
    readonly properties: readonly string[];
    sourceOf(properties: ReadonlyMap<string, string>): SchemaSource | undefined;
    columnsOf(text: string): SchemaColumn[];
  };
}

export type SchemaSource = { readonly text: string } | { readonly url: string };

export interface SchemaColumn extends Field {
  readonly comment?: string;
}

export interface FileClasses {
  readonly inputFormat: string;
  readonly outputFormat: string;
  /** Absent if the format leaves the choice to ROW FORMAT. */
  readonly serde?: string;
  /** The setting that chooses another SerDe. */
  readonly serdeSetting?: string;
}

/** What a table, or one of its partitions, says of its files. */
export interface TableDeclaration {
  readonly serde: string;
  readonly inputFormat: string;
  /** The SerDe's properties and the table's in one bag, as Hive hands them to a SerDe. */
  readonly properties: ReadonlyMap<string, string>;
  /** The columns that the files were written with. They differ from the table's after an ALTER TABLE. */
  readonly fields: readonly Field[];
  /** What SET has changed. Hive takes a few properties from there too. */
  readonly settings: QueryContext['settings'];
  /** Fetches a schema that a property points to. It is absent where no file is to be read or written. */
  readonly readSchema?: (url: string) => string;
}

/** Bytes to batches, and back. `Shared` is whatever the readers of one file need to have in common. */
export interface FormatCode<Spec extends FormatSpec = FormatSpec, Shared = unknown> {
  /** What a file says of itself. A format has this if it has a `bareSpec`. */
  inspect?(source: OpenFile): Awaitable<FileSummary>;
  /** Divides a file for threads to take. It is called once for each scan, on the main thread. */
  splits(request: SplitRequest<Spec>): Awaitable<Splits<Shared>>;
  /** For a remote file, what the reader of each split will want. A format without it is taken to read every byte. */
  ranges?(request: ReadRequest<Spec, Shared>): Promise<ByteRange[][]>;
  /** Each thread opens its own reader, when it first takes a split of the file. */
  open(request: ReadRequest<Spec, Shared>): Awaitable<FileReader>;
  /** All the writers of one thread share `memory`. Each frees what it took when it finishes, and none releases it. */
  writer?(spec: Spec, fields: readonly Field[], context: QueryContext, memory: Reservation): FileWriter;
}

export interface FileSummary {
  readonly fields: readonly Field[];
  /** Whether the file is known to have nothing but NULLs in the field at this place. */
  holdsOnlyNulls?(field: number): boolean;
  /** For estimates. `index` is the column's place in its table, for files whose own names say nothing. */
  statisticsOf?(name: string, index: number): ColumnStatistics | undefined;
  /** Absent if the rows could be counted only by reading them. */
  readonly rows?: number;
  /** Further counts that DESCRIBE adds up over a table's files, such as `row groups`. */
  readonly counts?: Readonly<Record<string, number>>;
}

export interface SplitRequest<Spec extends FormatSpec = FormatSpec> {
  /** It is never empty. */
  readonly file: InputFile<Spec>;
  /** The file's bytes. Whoever made the request closes it. */
  readonly source: OpenFile;
  /** The size of a split, for a format that has no divisions of its own. */
  readonly splitBytes: number;
  /** Ranges that the query's filter puts on columns. A format may use them to skip rows, and need not. */
  readonly bounds: readonly ColumnBounds[];
}

export interface Splits<Shared = unknown> {
  readonly count: number;
  /** How many rows they hold together, if the file says. */
  readonly rows?: number;
  /** Plain data that is copied to each thread. A typed array over a `SharedArrayBuffer` in it stays shared. */
  readonly shared?: Shared;
}

/** The count of splits in a file that is still being written. */
export const OPEN_ENDED = 2 ** 24;

export interface ReadRequest<Spec extends FormatSpec = FormatSpec, Shared = unknown> extends SplitRequest<Spec> {
  /** The columns of each batch, in order. There may be none. */
  readonly columns: readonly ReadColumn[];
  readonly batchRows: number;
  /** How long a batch of narrow rows may be, if that is longer. */
  readonly longBatchRows?: number;
  /** The bytes of the longest row that may be read, if the memory budget allows less than the usual limit. */
  readonly rowLimit?: number;
  /** For the reader's batches. It lies in the heap, where the kernel can reach it. */
  readonly arena: Arena;
  /** For what outlives a batch, such as pages and dictionaries. It is in the heap too, and is released after `close`. */
  readonly memory: Reservation;
  /** What `splits` gave for this file. */
  readonly shared?: Shared;
  /** Blocks until the reader of an earlier split has stored a value other than 0 in a shared slot, and gives it. */
  awaitSlot(slots: Int32Array, index: number): number;
  /** Counts a part of the file that `bounds` ruled out whole, for EXPLAIN ANALYZE. */
  noteSkipped?(unit: 'rowGroups' | 'stripes'): void;
  /** Tells the user something once, however many threads say it: of one topic, the lowest rank is shown. */
  notice(topic: string, rank: number, message: () => string): void;
}

/** Inclusive bounds on the numeric value (see `Value`) of the column with this index in the table. */
export interface ColumnBounds {
  readonly index: number;
  readonly min: number;
  readonly max: number;
}

export interface FileReader {
  /** A thread asks for splits in rising order. */
  read(split: number): Flow;
  close(): void;
}

/** Appends one file's bytes to `out`, which the caller empties between calls. */
export interface FileWriter {
  write(batch: Batch, out: ByteBuilder): void;
  finish(out: ByteBuilder): void;
  /** For a writer that holds rows back: how much it holds, and a way to make it write that now. */
  readonly backlog?: { bytes(): number; write(out: ByteBuilder): void };
}
