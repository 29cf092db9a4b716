import { closeSync, openSync, readSync } from 'node:fs';
import { textParser } from '../casts/text-forms';
import {
  type Catalog,
  containerOf,
  type DataFile,
  DEFAULT_PARTITION,
  FILE_FORMATS,
  type FileClasses,
  foreignFormat,
  inputContainer,
  LAZY_SIMPLE_SERDE,
  type Layout,
  type Properties,
  type Storage,
  serdeKind,
  type Table,
  type TablePartition,
  TEXT_FILE,
} from '../catalog';
import { didYouMean, explainSystemError, HiveletError } from '../errors';
import { canonicalEncoding } from '../formats/decode';
import type { FormatSpec, InputFile, LazyTextSpec, LineSpec } from '../formats/spec';
import type { DelimitedFormat, RowFormat, StoredAs } from '../parser/ast';
import { type QueryContext, setting } from '../settings';
import type { DataType, Field } from '../types';
import type { Value } from '../types/values';

/** The storage that ROW FORMAT and STORED AS declare. */
export function declaredStorage(rowFormat: RowFormat | undefined, storedAs: StoredAs | undefined): Storage {
  const { inputFormat, outputFormat, serde = LAZY_SIMPLE_SERDE } = storedAs ? fileClasses(storedAs) : TEXT_FILE;
  if (rowFormat?.kind !== 'serde') {
    return { serde, serdeProperties: new Map(rowFormat && delimiterProperties(rowFormat)), inputFormat, outputFormat };
  }
  serdeKind(rowFormat.className, rowFormat.span);
  return { serde: rowFormat.className, serdeProperties: new Map(rowFormat.properties), inputFormat, outputFormat };
}

export function fileClasses(storedAs: StoredAs): FileClasses {
  if (storedAs.kind === 'classes') {
    inputContainer(storedAs.inputFormat, storedAs.span);
    if (storedAs.serde) serdeKind(storedAs.serde, storedAs.span);
    return storedAs;
  }
  const classes = FILE_FORMATS.get(storedAs.name);
  if (classes) return classes;
  const hint = didYouMean(storedAs.name, FILE_FORMATS.keys());
  throw new HiveletError('semantic', `no file format named ${storedAs.name}`, { span: storedAs.span, hint });
}

function delimiterProperties(format: DelimitedFormat): [string, string][] {
  if (format.lines !== undefined && format.lines !== '\n' && format.lines !== '10') {
    throw new HiveletError('semantic', "LINES TERMINATED BY supports only the newline, '\\n'", { span: format.span });
  }
  const properties: [string, string | undefined][] = [
    // The misspelling is Hive's.
    ['colelction.delim', format.collectionItems],
    ['escape.delim', format.escape],
    ['field.delim', format.fields],
    ['line.delim', format.lines],
    ['mapkey.delim', format.mapKeys],
    ['serialization.format', format.fields],
    ['serialization.null.format', format.nullText],
  ];
  return properties.filter((property): property is [string, string] => property[1] !== undefined);
}

/** How the table's new files are written, or how a partition's files are read. */
export function formatOf(table: Table, partition?: TablePartition): FormatSpec {
  const layout = partition?.layout ?? table;
  return specOf(layout.storage, propertiesOf(table, layout), layout.columns);
}

/** The encoding of the table's text, if it is not UTF-8. */
export function encodingOf(table: Table, partition?: TablePartition): string | undefined {
  const layout = partition?.layout ?? table;
  const label = propertiesOf(table, layout).get('serialization.encoding');
  return label === undefined || containerOf(layout.storage) !== 'lines' ? undefined : canonicalEncoding(label);
}

/** The format of INSERT OVERWRITE DIRECTORY. */
export function directoryFormat(
  rowFormat: RowFormat | undefined,
  storedAs: StoredAs | undefined,
  fields: readonly Field[],
): FormatSpec {
  const storage = declaredStorage(rowFormat, storedAs);
  return specOf(storage, storage.serdeProperties, fields);
}

/** How TRANSFORM talks to its script. With no ROW FORMAT, that is in lines of tab-separated cells. */
export function scriptFormat(rowFormat: RowFormat | undefined, fields: readonly Field[]): LazyTextSpec {
  const { serde, serdeProperties } = declaredStorage(rowFormat, undefined);
  if (serdeKind(serde) !== 'text') {
    throw new HiveletError('unsupported', `a script cannot use the SerDe ${serde}`, { span: rowFormat?.span });
  }
  const tabs: [string, string][] = rowFormat?.kind === 'delimited' ? [] : [['serialization.format', '9']];
  return lazyTextSpec(new Map([...tabs, ...serdeProperties]), fields);
}

/** Hive hands a SerDe its own properties and the table's in one bag, where the table's win. */
function propertiesOf(table: Table, { storage }: Layout): Properties {
  return new Map([...storage.serdeProperties, ...table.properties]);
}

function specOf(storage: Storage, properties: Properties, fields: readonly Field[]): FormatSpec {
  const container = containerOf(storage);
  if (container === 'parquet' || container === 'Avro') {
    return { kind: 'parquet', byPosition: isTrue(properties.get('parquet.column.index.access')) };
  }
  if (container !== 'lines') return { kind: 'parquet', byPosition: true };
  const lines = lineSpec(properties);
  const kind = serdeKind(storage.serde);
  switch (kind) {
    case 'json':
      return {
        kind,
        ...lines,
        bare: false,
        timestampFormats: properties.get('timestamp.formats'),
        ignoreMalformed: isTrue(properties.get('ignore.malformed.json')),
      };
    case 'opencsv': {
      const char = (key: string, otherwise: string): string => properties.get(key)?.[0] ?? otherwise;
      const [separator, quote, escapeChar] = [
        char('separatorChar', ','),
        char('quoteChar', '"'),
        char('escapeChar', '"'),
      ];
      return { kind, ...lines, separator, quote, escape: escapeChar };
    }
    case 'regex': {
      const pattern = properties.get('input.regex');
      if (pattern === undefined) throw new HiveletError('semantic', 'RegexSerDe needs the SerDe property input.regex');
      return { kind, ...lines, pattern, ignoreCase: isTrue(properties.get('input.regex.case.insensitive')) };
    }
    default:
      return lazyTextSpec(properties, fields);
  }
}

const isTrue = (text: string | undefined): boolean => text?.toLowerCase() === 'true';

function lineSpec(properties: Properties): LineSpec {
  const count = (key: string): number => {
    const text = properties.get(key) ?? '0';
    if (/^\d+$/.test(text)) return Number(text);
    throw new HiveletError('semantic', `${key} must be a whole number, not '${text}'`);
  };
  return { headerLines: count('skip.header.line.count'), footerLines: count('skip.footer.line.count') };
}

// The separators of the fourth level of nesting and below: control bytes with no other use, then those above ASCII.
const DEEP_SEPARATORS = [4, 5, 6, 7, 8, 11, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 28, 29, 30, 31];

function lazyTextSpec(properties: Properties, fields: readonly Field[]): LazyTextSpec {
  const either = (key: string, other: string): string | undefined => properties.get(key) ?? properties.get(other);
  const escapeText = properties.get('escape.delim');
  return {
    kind: 'text',
    ...lineSpec(properties),
    separators: [
      delimiterByte(either('field.delim', 'serialization.format'), 1),
      delimiterByte(either('colelction.delim', 'collection.delim'), 2),
      delimiterByte(properties.get('mapkey.delim'), 3),
      ...DEEP_SEPARATORS,
      ...Array.from({ length: 128 }, (_, i) => 128 + i),
    ],
    nullText: properties.get('serialization.null.format') ?? '\\N',
    escape: escapeText === undefined ? undefined : delimiterByte(escapeText, 0x5c),
    properties,
    fields,
  };
}

/** Hive reads a delimiter as a signed byte's number if it can, and otherwise takes its first character's low byte. */
function delimiterByte(text: string | undefined, otherwise: number): number {
  if (!text) return otherwise;
  const isByte = /^[+-]?\d+$/.test(text) && Number(text) >= -128 && Number(text) <= 127;
  return (isByte ? Number(text) : text.charCodeAt(0)) & 0xff;
}

/** The values that a partition's rows have in the partition columns. */
export function partitionValues(table: Table, { values }: TablePartition): Value[] {
  return table.partitionColumns.map(({ type }, i) => parsePartitionValue(type, values[i]));
}

/** As in Hive, a STRING column shows the default partition by its name, and any other shows NULL. */
export function parsePartitionValue(type: DataType, text: string): Value {
  if (text === DEFAULT_PARTITION && type.kind !== 'string') return null;
  if (type.kind === 'boolean') return /^(true|false)$/i.test(text) ? isTrue(text) : null;
  return textParser(type)(text);
}

/** The files of each partition, from one snapshot. A table without partition columns gives one list. */
export function filesOf(
  catalog: Catalog,
  table: Table,
  partitions: readonly TablePartition[],
  context: QueryContext,
): InputFile[][] {
  const readers = new Map<Layout, (file: DataFile) => InputFile>();
  return catalog.listFiles(table, partitions).map((files, i) => {
    const partition = table.partitionColumns.length === 0 ? undefined : partitions[i];
    const layout = partition?.layout ?? table;
    const reader = readers.get(layout) ?? inputFiles(withSessionProperties(table, context), partition);
    readers.set(layout, reader);
    return files.map(reader);
  });
}

/** Hive takes this one property of a text table from the session too. */
function withSessionProperties(table: Table, context: QueryContext): Table {
  const name = 'hive.lazysimple.extended_boolean_literal';
  return setting(context, name) ? { ...table, properties: new Map([...table.properties, [name, 'true']]) } : table;
}

const UNREAD_COMPRESSION = /\.(bz2|deflate|lz4|lzo|lzo_deflate|snappy|zst)$/;

function inputFiles(table: Table, partition: TablePartition | undefined): (file: DataFile) => InputFile {
  const { storage, columns } = partition?.layout ?? table;
  const format = formatOf(table, partition);
  const encoding = encodingOf(table, partition);
  return ({ path, size }) => {
    const file = { path, name: path, size };
    // An empty bucket is an empty file, whatever the format.
    if (size === 0) return { ...file, format: lazyTextSpec(new Map(), columns) };
    if (format.kind === 'parquet') {
      if (foreignFormat(storage)) checkFileFormat(path, storage);
      return { ...file, format };
    }
    if (/\.(avro|orc|parquet)$/.test(path)) checkFileFormat(path, storage);
    const codec = UNREAD_COMPRESSION.exec(path)?.[1];
    if (codec) throw new HiveletError('unsupported', `${path} is compressed with ${codec}; only gzip is supported`);
    return { ...file, format, encoding, compression: path.endsWith('.gz') ? 'gzip' : undefined };
  };
}

const SIGNATURES: readonly (readonly [format: string, start: RegExp])[] = [
  ['Parquet', /^PAR1[^ -~\t\n\r]/],
  ['ORC', /^ORC.{0,4}[^ -~\t\n\r]/s],
  ['RCFile', /^RCF[^ -~\t\n\r]/],
  ['SequenceFile', /^SEQ[^ -~\t\n\r]/],
  ['Avro', /^Obj[^ -~\t\n\r]/],
];

/** Refuses a file that hivelet could not read as part of a table with this storage. */
export function checkFileFormat(path: string, storage: Storage): void {
  const start = firstBytes(path);
  const found = start === '' ? undefined : (SIGNATURES.find(([, mark]) => mark.test(start))?.[0] ?? 'text');
  const container = containerOf(storage);
  const declared = foreignFormat(storage);
  if (found === undefined || (container === 'lines' ? found === 'text' : start.startsWith('PAR1'))) return;
  if (declared && found !== 'text') {
    throw new HiveletError('unsupported', `${path} is a real ${found} file, which hivelet cannot read`, {
      hint: 'convert it to Parquet or text',
    });
  }
  const expected = declared ?? (container === 'lines' ? 'text' : 'Parquet');
  throw new HiveletError('data', `${path} holds ${found}, but the table is stored as ${expected}`, {
    hint: 'declare a table in the format of the file, and INSERT from that',
  });
}

function firstBytes(path: string): string {
  try {
    const descriptor = openSync(path, 'r');
    try {
      const bytes = Buffer.alloc(8);
      return bytes.toString('latin1', 0, readSync(descriptor, bytes));
    } finally {
      closeSync(descriptor);
    }
  } catch (error) {
    throw explainSystemError(error, `read ${path}`);
  }
}
