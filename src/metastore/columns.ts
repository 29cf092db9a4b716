// Columns as a metastore spells them: Hive's type names, and the JSON schema that Spark keeps in a table's properties.
import type { TableColumn } from '../catalog';
import { HiveletError } from '../errors';
import { parseType } from '../parser';
import { type DataType, STRING } from '../types';
import type { HiveField } from './protocol';

/** Collects the reasons why a table's rows cannot be read. Such a table is still described as well as it can be. */
export type Objections = string[];

export function columnsFrom(fields: readonly HiveField[], objections: Objections): TableColumn[] {
  return fields.map(({ name = '', type = '', comment }) => {
    const known = typeNamed(type);
    if (!known) objections.push(`its column ${name} has the type ${type}, which is not supported`);
    return { name: name.toLowerCase(), type: known ?? STRING, ...(comment && { comment }) };
  });
}

/** A stored type leaves the names of a struct's fields unquoted, whatever is in them, so they are quoted for the parser. */
function typeNamed(text: string): DataType | undefined {
  const quoted = text
    .replace(/`(?:[^`]|``)*`|(?<=[<,])\s*([^<>,:`]+)(?=:)/g, (part, name?: string) =>
      name ? `\`${name.trim()}\`` : part,
    )
    .replace(/(with local time zone)\([^)]*\)/gi, '$1');
  try {
    return parseType(quoted);
  } catch (error) {
    if (error instanceof HiveletError) return undefined;
    throw error;
  }
}

interface SparkField {
  readonly name: string;
  readonly type: SparkType;
  readonly metadata?: Readonly<Record<string, string | undefined>>;
}

type SparkType =
  | string
  | { readonly type: 'struct'; readonly fields: readonly SparkField[] }
  | { readonly type: 'array'; readonly elementType: SparkType }
  | { readonly type: 'map'; readonly keyType: SparkType; readonly valueType: SparkType }
  | { readonly type: 'udt'; readonly sqlType: SparkType };

const HIVE_NAMES = new Map(
  Object.entries({
    byte: 'tinyint',
    short: 'smallint',
    integer: 'int',
    long: 'bigint',
    null: 'void',
    timestamp_ntz: 'timestamp',
  }),
);

/** The fields of a schema in Spark's JSON, as Hive would have stored them. */
export function sparkFields(json: string, objections: Objections): HiveField[] | undefined {
  try {
    return (JSON.parse(json).fields as SparkField[]).map(({ name, type, metadata = {} }) => {
      if (metadata.EXISTS_DEFAULT) objections.push(`Spark gives its column ${name} a default in files that lack it`);
      return {
        name: name.toLowerCase(),
        type: metadata.__CHAR_VARCHAR_TYPE_STRING ?? hiveTypeName(type),
        comment: metadata.comment,
      };
    });
  } catch {
    objections.push('the schema that Spark keeps in its properties is damaged');
    return undefined;
  }
}

function hiveTypeName(type: SparkType): string {
  if (typeof type === 'string') return HIVE_NAMES.get(type) ?? type;
  switch (type.type) {
    case 'struct':
      return `struct<${type.fields.map((field) => `${quotedIdentifier(field.name)}:${hiveTypeName(field.type)}`).join(',')}>`;
    case 'array':
      return `array<${hiveTypeName(type.elementType)}>`;
    case 'map':
      return `map<${hiveTypeName(type.keyType)},${hiveTypeName(type.valueType)}>`;
    case 'udt':
      return hiveTypeName(type.sqlType);
  }
}

export const quotedIdentifier = (name: string): string => `\`${name.replaceAll('`', '``')}\``;
