import { textParser } from '../casts/text-forms';
import {
  type Catalog,
  type DataFile,
  DEFAULT_PARTITION,
  type Layout,
  type Storage,
  type Table,
  type TablePartition,
} from '../catalog';
import { didYouMean, HiveletError } from '../errors';
import {
  declaredFiles,
  formatOfInputClass,
  LAZY_SIMPLE_SERDE,
  serdeKind,
  storedAsClasses,
  TEXT_FILE,
} from '../formats/declared';
import { isTrue } from '../formats/describing';
import type { FileClasses, TableDeclaration } from '../formats/format';
import { lazyTextSpec } from '../formats/serde/specs';
import type { InputFile, LazyTextSpec } from '../formats/spec';
import type { DelimitedFormat, RowFormat, StoredAs } from '../parser/ast';
import type { QueryContext } from '../settings';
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
    formatOfInputClass(storedAs.inputFormat, storedAs.span);
    if (storedAs.serde) serdeKind(storedAs.serde, storedAs.span);
    return storedAs;
  }
  const classes = storedAsClasses().get(storedAs.name);
  if (classes) return classes;
  const hint = didYouMean(storedAs.name, storedAsClasses().keys());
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

/** What a table says of its new files or, given a partition's layout, of that partition's. */
export function declarationOf(
  table: Table,
  { settings }: Pick<QueryContext, 'settings'>,
  layout: Layout = table,
): TableDeclaration {
  const { serde, inputFormat, serdeProperties } = layout.storage;
  // Where both have a property, the table's wins.
  const properties = new Map([...serdeProperties, ...table.properties]);
  return { serde, inputFormat, properties, fields: layout.columns, settings };
}

/** What INSERT OVERWRITE DIRECTORY says of its files. */
export function directoryDeclaration(
  { rowFormat, storedAs }: { readonly rowFormat?: RowFormat; readonly storedAs?: StoredAs },
  fields: readonly Field[],
  { settings }: Pick<QueryContext, 'settings'>,
): TableDeclaration {
  const { serde, inputFormat, serdeProperties } = declaredStorage(rowFormat, storedAs);
  return { serde, inputFormat, properties: serdeProperties, fields, settings };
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
    const reader = readers.get(layout) ?? declaredFiles(declarationOf(table, context, layout));
    readers.set(layout, reader);
    return files.map(reader);
  });
}
