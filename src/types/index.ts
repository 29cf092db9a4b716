// A SQL type is plain data, tagged by its `kind`, so it can be stored in the catalog and sent to a thread. The modules
// beside this one say how single values are held (`./values`), ordered (`./compare`) and brought to one type
// (`./coercion`).

export type IntegerKind = 'tinyint' | 'smallint' | 'int' | 'bigint';

export type SimpleKind =
  | IntegerKind
  | 'void'
  | 'boolean'
  | 'float'
  | 'double'
  | 'string'
  | 'binary'
  | 'date'
  | 'timestamp'
  | 'timestamplocaltz'
  | 'interval_year_month'
  | 'interval_day_time';

export interface SimpleType {
  readonly kind: SimpleKind;
}

export interface DecimalType {
  readonly kind: 'decimal';
  readonly precision: number;
  readonly scale: number;
}

export interface BoundedTextType {
  readonly kind: 'char' | 'varchar';
  readonly length: number;
}

export interface ArrayType {
  readonly kind: 'array';
  readonly element: DataType;
}

export interface MapType {
  readonly kind: 'map';
  readonly key: DataType;
  readonly value: DataType;
}

export interface StructType {
  readonly kind: 'struct';
  readonly fields: readonly Field[];
  readonly union?: boolean;
}

/**
 * A UNIONTYPE is held as a struct, so that vectors, hashing and spilling need not know of it. The first field is the
 * tag. Then comes a field for each alternative, and all of those are NULL but the one that the tag chooses.
 */
export interface UnionType extends StructType {
  readonly union: true;
}

/** Types are plain data that cross threads, so compare them with `sameType` or by `kind`, never by identity. */
export type DataType = SimpleType | DecimalType | BoundedTextType | ArrayType | MapType | StructType;

export interface Field {
  readonly name: string;
  readonly type: DataType;
}

export const VOID: DataType = { kind: 'void' };
export const BOOLEAN: DataType = { kind: 'boolean' };
export const TINYINT: DataType = { kind: 'tinyint' };
export const SMALLINT: DataType = { kind: 'smallint' };
export const INT: DataType = { kind: 'int' };
export const BIGINT: DataType = { kind: 'bigint' };
export const FLOAT: DataType = { kind: 'float' };
export const DOUBLE: DataType = { kind: 'double' };
export const STRING: DataType = { kind: 'string' };
export const BINARY: DataType = { kind: 'binary' };
export const DATE: DataType = { kind: 'date' };
export const TIMESTAMP: DataType = { kind: 'timestamp' };
/** TIMESTAMP WITH LOCAL TIME ZONE: an instant, where a TIMESTAMP is what some clock shows. */
export const INSTANT: DataType = { kind: 'timestamplocaltz' };
export const INTERVAL_YEAR_MONTH: DataType = { kind: 'interval_year_month' };
export const INTERVAL_DAY_TIME: DataType = { kind: 'interval_day_time' };

export const MAX_PRECISION = 38;

export const decimal = (precision: number, scale: number): DecimalType => ({ kind: 'decimal', precision, scale });
export const arrayOf = (element: DataType): ArrayType => ({ kind: 'array', element });
export const mapOf = (key: DataType, value: DataType): MapType => ({ kind: 'map', key, value });
export const structOf = (fields: readonly Field[]): StructType => ({ kind: 'struct', fields });

export function unionOf(alternatives: readonly DataType[]): UnionType {
  const fields = alternatives.map((type, tag) => ({ name: `field${tag}`, type }));
  return { kind: 'struct', union: true, fields: [{ name: 'tag', type: TINYINT }, ...fields] };
}

export function isUnion(type: DataType): type is UnionType {
  return type.kind === 'struct' && type.union === true;
}

export const alternativesOf = ({ fields }: UnionType): DataType[] => fields.slice(1).map(({ type }) => type);

export function isInteger({ kind }: DataType): boolean {
  return kind === 'int' || kind === 'bigint' || kind === 'smallint' || kind === 'tinyint';
}

export function isFloating({ kind }: DataType): boolean {
  return kind === 'double' || kind === 'float';
}

export function isNumeric(type: DataType): boolean {
  return isInteger(type) || isFloating(type) || type.kind === 'decimal';
}

export function isText({ kind }: DataType): boolean {
  return kind === 'string' || kind === 'varchar' || kind === 'char';
}

export function isComplex(type: DataType): type is ArrayType | MapType | StructType {
  return type.kind === 'array' || type.kind === 'map' || type.kind === 'struct';
}

/** Whether the type, or any type nested in it, passes the test. */
export function someType(type: DataType, test: (part: DataType) => boolean): boolean {
  if (test(type)) return true;
  if (type.kind === 'array') return someType(type.element, test);
  if (type.kind === 'map') return someType(type.key, test) || someType(type.value, test);
  return type.kind === 'struct' && type.fields.some((field) => someType(field.type, test));
}

/** The type as Hive spells it, such as `map<string,decimal(10,2)>`. */
export function typeName(type: DataType): string {
  switch (type.kind) {
    case 'decimal':
      return `decimal(${type.precision},${type.scale})`;
    case 'char':
    case 'varchar':
      return `${type.kind}(${type.length})`;
    case 'array':
      return `array<${typeName(type.element)}>`;
    case 'map':
      return `map<${typeName(type.key)},${typeName(type.value)}>`;
    case 'struct':
      if (isUnion(type)) return `uniontype<${alternativesOf(type).map(typeName).join(',')}>`;
      return `struct<${type.fields.map((field) => `${field.name}:${typeName(field.type)}`).join(',')}>`;
    case 'timestamplocaltz':
      return 'timestamp with local time zone';
    default:
      return type.kind;
  }
}

export function sameType(a: DataType, b: DataType): boolean {
  return a.kind === b.kind && typeName(a) === typeName(b);
}
