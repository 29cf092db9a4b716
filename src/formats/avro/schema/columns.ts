// From an Avro schema to SQL columns.
import { HiveletError } from '../../../errors';
import { LIMITS } from '../../../errors/limits';
import {
  arrayOf,
  BIGINT,
  BINARY,
  BOOLEAN,
  DATE,
  type DataType,
  DOUBLE,
  FLOAT,
  INT,
  MAX_PRECISION,
  mapOf,
  STRING,
  structOf,
  TIMESTAMP,
  unionOf,
  VOID,
} from '../../../types';
import type { SchemaColumn } from '../../format';
import { alternativesIn, type LogicalType, logicalTypeOf, type RecordSchema, type Schema } from './model';
import { parseSchema } from './parse';

const STORED_TYPES = {
  null: VOID,
  boolean: BOOLEAN,
  int: INT,
  long: BIGINT,
  float: FLOAT,
  double: DOUBLE,
  bytes: BINARY,
  fixed: BINARY,
  string: STRING,
  enum: STRING,
} as const;

export type LeafSchema = Schema & { readonly kind: keyof typeof STORED_TYPES };

export const isLeaf = (schema: Schema): schema is LeafSchema => schema.kind in STORED_TYPES;

/** The type of a value as it is stored, whatever it stands for. */
export const storedTypeOf = ({ kind }: LeafSchema): DataType => STORED_TYPES[kind];

/** A decimal with too many digits for a DECIMAL is a STRING. */
export function leafTypeOf(schema: LeafSchema): DataType {
  const logical = logicalTypeOf(schema);
  switch (logical?.kind) {
    case undefined:
      return storedTypeOf(schema);
    case 'decimal':
      return logical.precision <= MAX_PRECISION ? logical : STRING;
    case 'char':
    case 'varchar':
      return logical;
    case 'date':
      return DATE;
    case 'timestamp':
      return TIMESTAMP;
    case 'uuid':
      return STRING;
  }
}

function isKnownToHive(schema: LeafSchema, logical: LogicalType): boolean {
  if (logical.kind === 'timestamp') return logical.unitNanos === 1e6 && !logical.isLocal;
  return schema.kind !== 'fixed';
}

/** The record that a table's schema must be. */
export function parseTableSchema(text: string): RecordSchema {
  const alternatives = alternativesIn(parseSchema(text));
  const [record] = alternatives;
  if (alternatives.length === 1 && record.kind === 'record') return record;
  throw new HiveletError('semantic', "a table's Avro schema must be a record");
}

/** As Hive 2.3 has them: names are in lower case, and the newer logical types are left as they are stored. */
export function tableColumnsOf(text: string): SchemaColumn[] {
  const record = parseTableSchema(text);
  const { fields } = new TypeMapper(true).structOf(record);
  return fields.map((field, index) => ({ ...field, comment: record.fields[index].doc }));
}

export const bareColumnsOf = (record: RecordSchema): readonly SchemaColumn[] =>
  new TypeMapper(false).structOf(record).fields;

/** A named type can be used many times, so a short schema can stand for a huge type. */
const MAX_TYPE_PARTS = 10 * LIMITS.columns;

class TypeMapper {
  private readonly enclosing = new Set<RecordSchema>();
  private parts = 0;

  constructor(private readonly asHive: boolean) {}

  structOf(record: RecordSchema): ReturnType<typeof structOf> {
    if (this.enclosing.has(record)) {
      throw new HiveletError('unsupported', `the Avro schema is recursive: ${record.name} contains itself`, {
        hint: 'declare a table whose columns or schema leave that field out',
      });
    }
    this.enclosing.add(record);
    const fields = record.fields.map(({ name, schema }) => ({
      name: this.asHive ? name.toLowerCase() : name,
      type: this.typeOf(schema),
    }));
    this.enclosing.delete(record);
    return structOf(fields);
  }

  private typeOf(schema: Schema): DataType {
    if (++this.parts > MAX_TYPE_PARTS || this.enclosing.size > LIMITS.nesting) {
      throw new HiveletError('limit', 'the Avro schema has too many fields, or is nested too deep');
    }
    switch (schema.kind) {
      case 'record':
        return this.structOf(schema);
      case 'array':
        return arrayOf(this.typeOf(schema.items));
      case 'map':
        return mapOf(STRING, this.typeOf(schema.values));
      case 'union': {
        const types = alternativesIn(schema).map((branch) => this.typeOf(branch));
        const isUnion = types.length > 1 || (this.asHive && types.length === 1 && schema.branches.length === 1);
        return isUnion ? unionOf(types) : (types[0] ?? VOID);
      }
      default: {
        const logical = logicalTypeOf(schema);
        return this.asHive && logical && !isKnownToHive(schema, logical) ? storedTypeOf(schema) : leafTypeOf(schema);
      }
    }
  }
}
