import type { DataType, Field } from '../../types';
import type { Value } from '../../types/values';
import type { Misfit } from '../misfit';
import type { FormatSpec, InputFile } from '../spec';

/** What the user has said about how to read bare files. Whatever is left out is found from a sample. */
export interface ReadOptions {
  readonly delimiter?: string;
  /** False if the first row is data. */
  readonly header?: boolean;
  /** How many rows lie above the header. */
  readonly skipRows?: number;
  /** By column name, in any letter case. `*` stands for every other column. */
  readonly types?: ReadonlyMap<string, DataType>;
  readonly nullText?: string;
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
  extends Pick<BareTable, 'fields' | 'ambiguousDates' | 'fixedTypes' | 'notices' | 'description'> {
  /** How to read each file. */
  readonly formats: readonly FormatSpec[];
}

/** Samples that have been read. Their schema changes as values are met that did not fit it. */
export type Survey = (misfits: readonly Misfit[]) => Schema;

export interface BarePartition {
  readonly values: readonly Value[];
  readonly files: readonly InputFile[];
}
