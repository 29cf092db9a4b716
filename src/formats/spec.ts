import type { ErrorKind } from '../errors';
import type { ListedFile } from '../storage';
import type { DataType, Field } from '../types';
import type { StreamCompression, WritableCompression } from './compression';

/** How the bytes of one file stand for rows. It is plain data, so a plan can carry it to a worker. */
export type FormatSpec = TextSpec | ParquetSpec | OrcSpec | AvroSpec | SequenceFileSpec | RcFileSpec;

export type TextSpec = LazyTextSpec | CsvSpec | OpenCsvSpec | SparkCsvSpec | RegexSpec | JsonSpec;

/** The formats of declared tables that hold one row a line, and Hadoop's containers, whose rows count as lines. */
export interface LineSpec {
  readonly headerLines: number;
  readonly footerLines: number;
  /** A `line.delim` other than the line feed. Hive ends the rows that it writes with it, but reads lines all the same. */
  readonly lineDelimiter?: string;
  /** How new files are compressed. A file that is read says so itself. */
  readonly outputCompression?: WritableCompression;
}

/** Hive's LazySimpleSerDe: no quotes, and a cell that does not convert is NULL. */
export interface LazyTextSpec extends LineSpec {
  readonly kind: 'text';
  /** The bytes between fields, between the items of a collection, between key and value, and so on inwards. */
  readonly separators: readonly number[];
  /** MultiDelimitSerDe's delimiter between fields, which takes the place of the first separator. */
  readonly longDelimiter?: string;
  readonly nullText: string;
  readonly escape?: number;
  /** Table properties that change how cells are read or written, such as `timestamp.formats`. */
  readonly properties: ReadonlyMap<string, string>;
  /** The columns that the file was written with. They differ from the table's after an ALTER TABLE. */
  readonly fields: readonly Field[];
}

/** A bare CSV or TSV file, as its sample showed it to be. */
export interface CsvSpec {
  readonly kind: 'csv';
  readonly delimiter: string;
  /** Where the first data row starts, in the UTF-8 text: past the BOM, the title and the header. */
  readonly dataOffset: number;
  /** How many cells a row has. */
  readonly width: number;
  /** One for each column of the table, which may span files whose columns are in different orders. */
  readonly columns: readonly CsvColumn[];
  /** A bare cell with one of these texts is NULL, like an empty one. */
  readonly nullTexts?: readonly string[];
  /** What may enclose a cell: `"` if this is absent, and nothing if it is empty. */
  readonly quote?: string;
  /** What becomes of a quote that encloses no cell. It is an error if this is absent. */
  readonly strayQuotes?: 'error' | 'reject' | 'text';
  readonly escape?: string;
  /** A line that starts with this is no row. */
  readonly comment?: string;
  /** Rows may have empty cells past the last column. */
  readonly trailingDelimiter?: boolean;
  /** Bad rows go to this journal. They include those with a cell that does not fit one of the `checked` columns. */
  readonly rejects?: {
    readonly journal: string;
    readonly checked: readonly { readonly index: number; readonly type: DataType }[];
  };
  /** The file's own delimiter, where `delimiter` is a byte that stands in for it. */
  readonly originalDelimiter?: string;
  readonly strict: boolean;
  /** The spaces that follow a delimiter are no part of the cell. */
  readonly spaced?: boolean;
}

export interface CsvColumn {
  readonly name: string;
  /** Which cell of the row holds it, or -1 if this file lacks it. */
  readonly position: number;
  /** The mark before a number's decimals. */
  readonly decimalMark: '.' | ',';
  /** Numbers may have marks between their thousands. */
  readonly grouped?: boolean;
  /** A DECIMAL may have fewer decimals than its scale. */
  readonly ragged?: boolean;
  /** Which comes first in a date such as `3/4/2024`. */
  readonly dateOrder?: 'day' | 'month';
  /** How dates are spelt, if the user has said so. */
  readonly dateFormat?: string;
  /** The user gave the type, so a cell is converted even if that changes it, as from `007` to 7. */
  readonly declared?: boolean;
}

export interface SparkCsvSpec extends LineSpec {
  readonly kind: 'sparkcsv';
  readonly separator: string;
  /** Empty if no cell is quoted. */
  readonly quote: string;
  readonly escape: string;
  readonly nullText: string;
}

export interface OpenCsvSpec extends LineSpec {
  readonly kind: 'opencsv';
  readonly separator: string;
  readonly quote: string;
  readonly escape: string;
}

export interface RegexSpec extends LineSpec {
  readonly kind: 'regex';
  readonly pattern: string;
  readonly ignoreCase: boolean;
}

/** JSON Lines, as a bare file or through JsonSerDe. */
export interface JsonSpec extends LineSpec {
  readonly kind: 'json';
  /** The types were guessed, so a value that does not fit is a `TypeMisfit`. */
  readonly bare: boolean;
  /** Of a bare file: the keys that are columns, in lower case. */
  readonly keys?: ReadonlySet<string>;
  /** Those of them whose type the user gave. */
  readonly declared?: ReadonlySet<string>;
  /** Of a bare file: a column's value that is one of these strings is NULL. */
  readonly nullTexts?: readonly string[];
  /** Of a bare file: a line that starts with this is no row. */
  readonly comment?: string;
  /** Of a bare file: bad lines go to this journal, as do those with a value that does not fit a `checked` column. */
  readonly rejects?: { readonly journal: string; readonly checked: readonly FieldColumn[] };
  /** How dates and times are spelt, in the form of a table's `timestamp.formats`. */
  readonly timestampFormats?: string;
  /** A line that is not JSON is a row of NULLs. */
  readonly ignoreMalformed?: boolean;
  /** Present if the SerDe is OpenX's. */
  readonly openx?: OpenxOptions;
}

export interface OpenxOptions {
  /** The key that a column or a struct's field is read from, by its name in lower case. */
  readonly mappings: ReadonlyMap<string, string>;
  readonly caseSensitive: boolean;
  /** A dot in a key stands for an underscore in a name. */
  readonly dotsInKeys: boolean;
}

export interface ParquetSpec {
  readonly kind: 'parquet';
  /** Columns are matched by their place in the file, not by name. */
  readonly byPosition?: boolean;
  /** INT96 timestamps are in UTC whoever wrote them. */
  readonly areInt96sInstants?: boolean;
  readonly ignoresChecksums?: boolean;
  /** The properties and settings that start with `parquet.`, for writing. */
  readonly writing?: ReadonlyMap<string, string>;
}

export interface OrcSpec {
  readonly kind: 'orc';
  /** How many levels of a table's columns are matched by their place. Absent for a bare file, which has only names. */
  readonly positionalLevels?: number;
  /** The table's properties and the session's settings that say how ORC is written. */
  readonly options?: ReadonlyMap<string, string>;
}

export interface AvroSpec {
  readonly kind: 'avro';
  /** What new blocks are compressed with, by Avro's name for it. */
  readonly codec: string;
  /** Absent for a file that belongs to no declared table. */
  readonly table?: AvroTable;
}

export interface AvroTable {
  /** Its own schema, as JSON, or why that could not be fetched, which matters only once an Avro file is met. */
  readonly schema?: string | { readonly kind: ErrorKind; readonly message: string; readonly hint?: string };
  /** Whether days before 1582 are Julian: in a file that does not say, and in new files. */
  readonly readsHybridCalendar: boolean;
  readonly writesHybridCalendar: boolean;
}

/** Hive's LazyBinarySerDe, and LazyBinaryColumnarSerDe. */
export interface LazyBinarySpec {
  readonly kind: 'lazybinary';
  /** The columns that the file was written with, which it cannot be read without. */
  readonly fields: readonly Field[];
}

export interface SequenceFileSpec extends LineSpec {
  readonly kind: 'sequencefile';
  readonly serde: string;
  /** How a record's value stands for a row. It is absent if the SerDe is not supported. */
  readonly rows?: TextSpec | LazyBinarySpec;
  /** The character set of values that are text, as the table names it. */
  readonly encoding?: string;
  /** New files compress many records together, and not one by one. */
  readonly compressesBlocks?: boolean;
}

export interface RcFileSpec extends LineSpec {
  readonly kind: 'rcfile';
  readonly serde: string;
  /** How a cell is spelt. It is absent if the SerDe is not supported. */
  readonly cells?: LazyTextSpec | LazyBinarySpec;
}

export interface InputFile<Spec extends FormatSpec = FormatSpec> extends ListedFile {
  readonly format: Spec;
  /** For a declared table's file, the specs that it may turn out to have. Its bytes decide, when the scan is planned. */
  readonly candidates?: readonly FormatSpec[];
  /** It is read through its `Pipe`, which has decoded it already. Its size is 0 unless all of it has arrived. */
  readonly isPipe?: boolean;
  /** How many rows it has, if it says so itself. */
  readonly rows?: number;
  readonly compression?: StreamCompression;
  /** The name of a character set, if the text is not UTF-8. */
  readonly encoding?: string;
  /** The text is a JSON array or indented JSON, which is rewritten as JSON Lines on its way in. */
  readonly isJsonDocument?: boolean;
  /** In a table whose rows are being changed: its own number, and that of the files that are rewritten with it. */
  readonly numbers?: { readonly file: number; readonly unit: number };
}

/** Whether a bad row of the file goes to `--rejects`, and does not fail the statement. */
export function setsRowsAside({ format }: InputFile): boolean {
  return (format.kind === 'csv' || format.kind === 'json') && format.rejects !== undefined;
}

/** A column to read: one of the table's, by its place among them, or the byte offset of each row. */
export type ReadColumn =
  | { readonly kind: 'field'; readonly index: number; readonly name: string; readonly type: DataType }
  | { readonly kind: 'offset' };

export type FieldColumn = Extract<ReadColumn, { kind: 'field' }>;
