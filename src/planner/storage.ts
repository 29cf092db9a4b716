// What ROW FORMAT and STORED AS declare.
import type { Storage } from '../catalog';
import { didYouMean, HiveletError } from '../errors';
import { formatOfInputClass, LAZY_SIMPLE_SERDE, serdeKind, storedAsClasses, TEXT_FILE } from '../formats/declared';
import type { FileClasses, TableDeclaration } from '../formats/format';
import { scriptSpec } from '../formats/script';
import type { LazyTextSpec } from '../formats/spec';
import type { DelimitedFormat, RowFormat, StoredAs } from '../parser/ast';
import type { QueryContext } from '../settings';
import type { Field } from '../types';

/** The storage that ROW FORMAT and STORED AS declare. */
export function declaredStorage(
  rowFormat: RowFormat | undefined,
  storedAs: StoredAs | undefined,
  settings?: QueryContext['settings'],
): Storage {
  const {
    inputFormat,
    outputFormat,
    serde = LAZY_SIMPLE_SERDE,
  } = storedAs ? fileClasses(storedAs, settings) : TEXT_FILE;
  if (rowFormat?.kind !== 'serde') {
    return { serde, serdeProperties: new Map(rowFormat && delimiterProperties(rowFormat)), inputFormat, outputFormat };
  }
  serdeKind(rowFormat.className, rowFormat.span);
  return { serde: rowFormat.className, serdeProperties: new Map(rowFormat.properties), inputFormat, outputFormat };
}

export function fileClasses(storedAs: StoredAs, settings?: QueryContext['settings']): FileClasses {
  if (storedAs.kind === 'classes') {
    formatOfInputClass(storedAs.inputFormat, storedAs.span);
    if (storedAs.serde) serdeKind(storedAs.serde, storedAs.span);
    return storedAs;
  }
  const classes = storedAsClasses().get(storedAs.name);
  if (classes) {
    const serde = classes.serdeSetting && settings?.get(classes.serdeSetting)?.trim();
    if (serde) serdeKind(serde, storedAs.span);
    return serde ? { ...classes, serde } : classes;
  }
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

/** What INSERT OVERWRITE DIRECTORY says of its files. */
export function directoryDeclaration(
  { rowFormat, storedAs }: { readonly rowFormat?: RowFormat; readonly storedAs?: StoredAs },
  fields: readonly Field[],
  { settings }: Pick<QueryContext, 'settings'>,
): TableDeclaration {
  const { serde, inputFormat, serdeProperties } = declaredStorage(rowFormat, storedAs, settings);
  return { serde, inputFormat, properties: serdeProperties, fields, settings };
}

/** How TRANSFORM talks to its script. With no ROW FORMAT, that is in lines of tab-separated cells. */
export function scriptFormat(rowFormat: RowFormat | undefined, fields: readonly Field[]): LazyTextSpec {
  const { serde, serdeProperties } = declaredStorage(rowFormat, undefined);
  const tabs: [string, string][] = rowFormat?.kind === 'delimited' ? [] : [['serialization.format', '9']];
  return scriptSpec({ serde, properties: new Map([...tabs, ...serdeProperties]), fields }, rowFormat?.span);
}
