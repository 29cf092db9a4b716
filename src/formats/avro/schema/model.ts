// An Avro schema, with its names resolved. A named type is one object wherever it is used, so a recursive one is a cycle.

export type Schema = PrimitiveSchema | FixedSchema | EnumSchema | RecordSchema | ArraySchema | MapSchema | UnionSchema;

export const PRIMITIVES = ['null', 'boolean', 'int', 'long', 'float', 'double', 'bytes', 'string'] as const;

/** What a number or some bytes stand for. */
export type LogicalType =
  | { readonly kind: 'decimal'; readonly precision: number; readonly scale: number }
  | { readonly kind: 'char' | 'varchar'; readonly length: number }
  | { readonly kind: 'date' | 'uuid' }
  | TimestampType;

export interface TimestampType {
  readonly kind: 'timestamp';
  readonly unitNanos: number;
  /** It counts to what a clock shows, and not to an instant. */
  readonly isLocal: boolean;
}

/** The only kind of timestamp that Hive 2 knows. */
export const TIMESTAMP_MILLIS: TimestampType = { kind: 'timestamp', unitNanos: 1e6, isLocal: false };

export interface PrimitiveSchema {
  readonly kind: (typeof PRIMITIVES)[number];
  readonly logical?: LogicalType;
}

export interface FixedSchema {
  readonly kind: 'fixed';
  readonly name: string;
  readonly size: number;
  readonly logical?: LogicalType;
}

export interface EnumSchema {
  readonly kind: 'enum';
  readonly name: string;
  readonly symbols: readonly string[];
  /** What a symbol is read as that only the writer knew. */
  readonly default?: string;
}

export interface RecordSchema {
  readonly kind: 'record';
  readonly name: string;
  readonly fields: readonly RecordField[];
}

export interface RecordField {
  readonly name: string;
  readonly schema: Schema;
  /** Its former names. */
  readonly aliases: readonly string[];
  readonly doc?: string;
  /** As JSON: its value in the rows of a file that lacks it. */
  readonly default?: unknown;
}

export interface ArraySchema {
  readonly kind: 'array';
  readonly items: Schema;
}

export interface MapSchema {
  readonly kind: 'map';
  readonly values: Schema;
}

export interface UnionSchema {
  readonly kind: 'union';
  readonly branches: readonly Schema[];
}

export const NULL: Schema = { kind: 'null' };
export const MAP_KEY: Schema = { kind: 'string' };

/** What a value can be, other than NULL. */
export function alternativesIn(schema: Schema): Schema[] {
  return (schema.kind === 'union' ? schema.branches : [schema]).filter(({ kind }) => kind !== 'null');
}

/** Whether it is a union of null and one other type, which is how Avro says that a value may be NULL. */
export function isOptional(schema: Schema): schema is UnionSchema {
  return schema.kind === 'union' && schema.branches.length === 2 && alternativesIn(schema).length === 1;
}

export const logicalTypeOf = (schema: Schema): LogicalType | undefined =>
  'logical' in schema ? schema.logical : undefined;
