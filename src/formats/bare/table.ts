import type { DataType, Field } from '../../types';
import type { Value } from '../../types/values';
import type { Misfit } from '../misfit';
import type { FormatSpec, InputFile } from '../spec';
import type { ColumnSample } from './column-sample';

/** What the user has said about how to read bare files. Whatever is left out is found from a sample. */
export interface ReadOptions {
  /** In bytes. It bounds how long a row may be. The session sets it. */
  readonly memoryBudget?: number;
  readonly delimiter?: string;
  /** False if the first row is data. */
  readonly header?: boolean;
  /** How many rows lie above the header. */
  readonly skipRows?: number;
  /** By column name, in any letter case. `*` stands for every other column. */
  readonly types?: ReadonlyMap<string, DataType>;
  /** A cell with this text, or one of these, is NULL. */
  readonly nullText?: string | readonly string[];
  /** The character that encloses cells, or `none`. */
  readonly quote?: string;
  /** The character that makes the next one text. */
  readonly escape?: string;
  /** Lines that start with this are skipped. */
  readonly comment?: string;
  /** The file in which to set bad rows of CSV or JSON Lines aside. Without it, a bad row is an error. */
  readonly rejects?: string;
  /** The scratch file through which readers hand those rows to the session. */
  readonly rejectJournal?: string;
  /** A pattern as for Java's SimpleDateFormat. */
  readonly dateFormat?: string;
  readonly encoding?: string;
  readonly strict?: boolean;
}

/** Files, or a pipe, that are queried without a CREATE TABLE. */
export interface BareTable {
  readonly name: string;
  /** Spelt as in the header. */
  readonly fields: readonly Field[];
  /** From folders named `k=v`. */
  readonly partitionFields: readonly Field[];
  /** Without such folders there is one, with no values. */
  readonly partitions: readonly BarePartition[];
  /** The STRING columns that hold dates whose day and month could be confused: a first value, by name in lower case. */
  readonly ambiguousDates: ReadonlyMap<string, string>;
  /** What was seen of the columns of text files and of folder names, by name in lower case. */
  readonly samples?: ReadonlyMap<string, ColumnSample>;
  /** The columns, by name in lower case, whose type the user or the file gave. They are never widened. */
  readonly fixedTypes: ReadonlySet<string>;
  /** What the user should be told, once. */
  readonly notices: readonly string[];
  /** What was found, as pairs such as `delimiter` and `;`. */
  readonly description: readonly Property[];
  /** The table as it would be if the sample had held this value too. */
  widened(misfit: Misfit): BareTable;
}

export type Property = readonly [name: string, value: string];

/** What the files of one format were found to hold. */
export interface Schema
  extends Pick<BareTable, 'fields' | 'ambiguousDates' | 'samples' | 'fixedTypes' | 'notices' | 'description'> {
  /** How to read each file. */
  readonly formats: readonly FormatSpec[];
  /** How many rows each file says that it has. */
  readonly rowCounts?: readonly (number | undefined)[];
}

/** Samples that have been read. Their schema changes as values are met that did not fit it. */
export type Survey = (misfits: readonly Misfit[]) => Schema;

export interface BarePartition {
  readonly values: readonly Value[];
  readonly files: readonly InputFile[];
}
