// From the classes and properties that a table declares to the way in which each of its files is read or written.

import { HiveletError, type Span } from '../errors';
import { type ListedFile, type OpenFile, withOpenFile } from '../storage';
import { COMPRESSIONS, compressionOfName, compressionOfSignature, outputCompression } from './compression';
import { canonicalEncoding } from './decode';
import type { FileClasses, FileFormat, SerdeTraits, TableDeclaration } from './format';
import { endsOf, formatOfBytes, formatOfSpec, formats, tailOf } from './registry';
import { text } from './scan/format';
import type { FormatSpec, InputFile } from './spec';

export { LAZY_SIMPLE_SERDE, TEXT_FILE } from './scan/format';

type Classes = Pick<TableDeclaration, 'inputFormat' | 'serde'>;

/** As in Hive, the word after STORED AS for a materialized view that has none. */
export const MATERIALIZED_VIEW_FORMAT = 'orc';

/** What each word after STORED AS stands for. */
export function storedAsClasses(): ReadonlyMap<string, FileClasses> {
  return new Map(formats.flatMap(({ hive }) => Object.entries(hive.storedAs)));
}

function formatOfSerde(className: string, span?: Span): FileFormat {
  const format = formats.find(({ hive }) => Object.hasOwn(hive.serdes, className));
  if (format) return format;
  throw new HiveletError('unsupported', `the SerDe ${className} is not supported`, {
    span,
    hint: "hivelet has LazySimpleSerDe, MultiDelimitSerDe, OpenCSVSerde, RegexSerDe, JsonSerDe and those of Hive's file formats",
  });
}

/** The short name that SerDes which behave alike share. */
export function serdeKind(className: string, span?: Span): string {
  return formatOfSerde(className, span).hive.serdes[className];
}

/** A SerDe that is not supported has none, so that a metastore's table can be described whatever it is stored as. */
export function serdeTraits(className: string): SerdeTraits {
  const hive = formats.find((format) => Object.hasOwn(format.hive.serdes, className))?.hive;
  return hive?.traits?.[hive.serdes[className]] ?? {};
}

/** Whether CREATE TABLE LIKE copies a property, as it does those that a SerDe reads. */
export function isInherited(property: string): boolean {
  return formats.some(({ hive }) => hive.inheritedProperties?.test(property));
}

/** How the new files of the table with this name may differ from what their writer expects. */
export function writeWarnings(name: string, table: TableDeclaration): string[] {
  const spec = writtenSpec(table);
  // Spark's CSV writes the header that it skips.
  if (!('headerLines' in spec) || spec.kind === 'sparkcsv' || spec.headerLines + spec.footerLines === 0) return [];
  return [`${name} skips a header or a footer in every file, so, as in Hive, it will skip some of these rows`];
}

export function formatOfInputClass(className: string, span?: Span): FileFormat {
  const format = formats.find(({ hive }) =>
    hive.inputFormats.includes(className.slice(className.lastIndexOf('.') + 1)),
  );
  if (format) return format;
  throw new HiveletError('unsupported', `the input format ${className} is not supported`, { span });
}

/** A binary SerDe settles the format even if STORED AS was left at its default. */
export function declaredFormat({ inputFormat, serde }: Classes): FileFormat {
  const format = formatOfInputClass(inputFormat);
  return format === text ? formatOfSerde(serde) : format;
}

/** Refuses columns that the declared format cannot hold. */
export function checkStorable(table: TableDeclaration): void {
  const objection = declaredFormat(table).objectionTo?.(table);
  if (objection) throw objection;
}

export const isTextTable = (table: Classes): boolean => declaredFormat(table) === text;

/** How a table's new files are written. */
export function writtenSpec(table: TableDeclaration): FormatSpec {
  const format = declaredFormat(table);
  const spec = format.outputSpecOf?.(table) ?? format.specOf(table);
  return format.objectionTo?.(table) ? (format.standIn?.(table) ?? spec) : spec;
}

/** Hadoop knows compressed text only by its extension, so even a bucket's or a directory's file must have that. */
export function requiredExtension(table: TableDeclaration): string {
  const compression = declaredFormat(table) === text && outputCompression(table);
  return compression ? COMPRESSIONS[compression].extension : '';
}

/** The names of both formats, if a table's new files are not in the one that it declares. */
export function substitution(table: TableDeclaration): { declared: string; written: string } | undefined {
  const declared = declaredFormat(table);
  return !declared.objectionTo?.(table)
    ? undefined
    : { declared: declared.name, written: formatOfSpec(writtenSpec(table)).name };
}

/** The encoding of a table's text, if it is not UTF-8. */
export function declaredEncoding(table: TableDeclaration): string | undefined {
  const label = table.properties.get('serialization.encoding');
  return label === undefined || declaredFormat(table) !== text ? undefined : canonicalEncoding(label);
}

const UNREAD_COMPRESSION = /\.(lzo|xz|br)$/;

/** How to read each of a table's files, as far as that can be told without opening it. */
export function declaredFiles(table: TableDeclaration): (file: Omit<ListedFile, 'name'>) => InputFile {
  const declared = declaredFormat(table);
  const format = declared.specOf(table);
  const standIn = declared.standIn?.(table);
  const encoding = declaredEncoding(table);
  return ({ path, size, remote }) => {
    const file = { path, name: path, size, remote, format, candidates: standIn ? [format, standIn] : [format] };
    if (declared !== text || size === 0) return file;
    const codec = UNREAD_COMPRESSION.exec(path)?.[1];
    if (codec) throw new HiveletError('unsupported', `${path} is compressed with ${codec}, which is not supported`);
    return { ...file, encoding, compression: compressionOfName(path) };
  };
}

/** A declared table's file, as its bytes show it to be. */
export async function recognisedFile(source: OpenFile, file: InputFile): Promise<InputFile> {
  if (!file.candidates) return file;
  const { recognisesEnd } = formatOfSpec(file.format);
  if (file.remote && recognisesEnd?.(await tailOf(source))) return file;
  const [head, tail] = await endsOf(source);
  const found = formatOfBytes(head, tail, file.candidates.map(formatOfSpec));
  const compression = file.compression ?? compressionOfSignature(head);
  return { ...file, format: matchingSpec(source.name, found, file.candidates), compression };
}

/** Of the specs that a table's files may have, with the declared one first, picks the one of the format that was found. */
function matchingSpec(name: string, found: FileFormat, candidates: readonly FormatSpec[]): FormatSpec {
  const declared = formatOfSpec(candidates[0]);
  const spec = candidates.find(({ kind }) => found.kinds.includes(kind));
  if (spec) return spec;
  throw new HiveletError('data', `${name} holds ${found.name}, but the table is stored as ${declared.name}`, {
    hint: 'declare a table in the format of the file, and INSERT from that',
  });
}

/** Refuses a file that could not be read as part of the table. An empty file suits any format. */
export async function checkFileFormat(file: ListedFile, table: TableDeclaration): Promise<void> {
  if (file.size === 0) return;
  const declared = declaredFormat(table);
  const candidates = [declared.specOf(table), declared.standIn?.(table) ?? []].flat();
  await withOpenFile(file, (source) => recognisedFile(source, { ...file, format: candidates[0], candidates }));
}
