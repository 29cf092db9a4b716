import type { DataType, Field } from '../../core/types';
import type { Value } from '../../core/values';
import type { InputFile } from '../spec';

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
  readonly description: readonly (readonly [property: string, value: string])[];
}

export interface BarePartition {
  readonly values: readonly Value[];
  readonly files: readonly InputFile[];
}
