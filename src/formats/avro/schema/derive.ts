// From SQL columns to the Avro schema that Hive would write them with, in which any value may be NULL.
import { HiveletError } from '../../../errors';
import { alternativesOf, type DataType, type Field, isText, isUnion, typeName } from '../../../types';

export type TimestampUnit = 'millis' | 'micros';

type SchemaJson = string | { readonly type: string; readonly [property: string]: unknown };

const isAvroName = (name: string): boolean => /^[A-Za-z_]\w*$/.test(name);

/** It refuses columns that Avro cannot hold. */
export function deriveSchema(columns: readonly Field[], unit: TimestampUnit = 'millis'): string {
  let records = 0;

  function recordOf(fields: readonly Field[], name: string, column?: string): SchemaJson {
    const described = fields.map((field) => {
      if (!isAvroName(field.name)) {
        refuse(
          `the name '${field.name}'`,
          'rename it: a name has only ASCII letters, digits and _, and no digit first',
        );
      }
      return { name: field.name, type: nullable(field.type, column ?? field.name), default: null };
    });
    return { type: 'record', name, fields: described };
  }

  function nullable(type: DataType, column: string): SchemaJson | SchemaJson[] {
    if (type.kind === 'void') return 'null';
    const alternatives = (isUnion(type) ? alternativesOf(type) : [type]).map((each) => schemaOf(each, column));
    const kinds = alternatives.map((json) => (typeof json === 'string' ? json : (json.name ?? json.type)));
    if (new Set(['null', ...kinds]).size <= kinds.length) {
      refuse(`${typeName(type)}, in ${column}`, 'the types of a union must be stored in different ways');
    }
    return ['null', ...alternatives];
  }

  function schemaOf(type: DataType, column: string): SchemaJson {
    switch (type.kind) {
      case 'tinyint':
      case 'smallint':
        return 'int';
      case 'bigint':
        return 'long';
      case 'binary':
        return 'bytes';
      case 'void':
        return 'null';
      case 'decimal':
        return { type: 'bytes', logicalType: 'decimal', precision: type.precision, scale: type.scale };
      case 'char':
      case 'varchar':
        return { type: 'string', logicalType: type.kind, maxLength: type.length };
      case 'date':
        return { type: 'int', logicalType: 'date' };
      case 'timestamp':
        return { type: 'long', logicalType: `timestamp-${unit}` };
      case 'array':
        return { type: 'array', items: nullable(type.element, column) };
      case 'map':
        if (!isText(type.key) && type.key.kind !== 'void') {
          refuse(`${typeName(type)}, in ${column}`, "a map's keys must be strings");
        }
        return { type: 'map', values: nullable(type.value, column) };
      case 'struct':
        if (isUnion(type)) refuse(`a union directly inside a union, in ${column}`, 'put it in a struct');
        return recordOf(type.fields, `record_${records++}`, column);
      case 'interval_day_time':
      case 'interval_year_month':
        return refuse(`${typeName(type)}, in ${column}`, 'CAST it');
      default:
        return type.kind;
    }
  }

  return JSON.stringify(recordOf(columns, 'baseRecord'));
}

export function objectionTo(columns: readonly Field[]): HiveletError | undefined {
  try {
    deriveSchema(columns);
    return undefined;
  } catch (error) {
    if (error instanceof HiveletError) return error;
    throw error;
  }
}

function refuse(what: string, hint: string): never {
  throw new HiveletError('semantic', `Avro cannot hold ${what}`, { hint });
}
