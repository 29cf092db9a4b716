// Hive's types as Parquet's, in the forms that Hive 2.3 writes, which every reader knows.
import { HiveletError } from '../../../errors';
import { type DataType, type Field, typeName } from '../../../types';
import { HIVE_ROOT, type SchemaElement } from '../metadata/structures';

type Physical = Omit<SchemaElement, 'name'>;

const TEXT: Physical = { type: 'BYTE_ARRAY', convertedType: 'UTF8' };

const PHYSICAL: Partial<Record<DataType['kind'], Physical>> = {
  void: { type: 'INT32' },
  boolean: { type: 'BOOLEAN' },
  tinyint: { type: 'INT32', convertedType: 'INT_8' },
  smallint: { type: 'INT32', convertedType: 'INT_16' },
  int: { type: 'INT32' },
  bigint: { type: 'INT64' },
  float: { type: 'FLOAT' },
  double: { type: 'DOUBLE' },
  string: TEXT,
  varchar: TEXT,
  char: TEXT,
  binary: { type: 'BYTE_ARRAY' },
  date: { type: 'INT32', convertedType: 'DATE' },
  // It is deprecated, but Hive 2.3 reads no other, and no other holds nanoseconds for every year.
  timestamp: { type: 'INT96' },
};

/** Depth first. Everything may be NULL but a map's keys. */
export function schemaOf(fields: readonly Field[]): SchemaElement[] {
  return [
    { name: HIVE_ROOT, childCount: fields.length },
    ...fields.flatMap(({ name, type }) => elementsOf(name, type)),
  ];
}

function elementsOf(
  name: string,
  type: DataType,
  repetition: SchemaElement['repetition'] = 'OPTIONAL',
): SchemaElement[] {
  switch (type.kind) {
    case 'array':
      return [
        { name, repetition, convertedType: 'LIST', childCount: 1 },
        { name: 'list', repetition: 'REPEATED', childCount: 1 },
        ...elementsOf('element', type.element),
      ];
    case 'map':
      return [
        { name, repetition, convertedType: 'MAP', childCount: 1 },
        { name: 'key_value', repetition: 'REPEATED', childCount: 2 },
        ...elementsOf('key', type.key, 'REQUIRED'),
        ...elementsOf('value', type.value),
      ];
    case 'struct':
      return [{ name, repetition, childCount: type.fields.length }, ...schemaOf(type.fields).slice(1)];
    case 'decimal': {
      const { precision, scale } = type;
      const typeLength = Math.ceil((precision * Math.log2(10) + 1) / 8);
      return [
        { name, repetition, type: 'FIXED_LEN_BYTE_ARRAY', typeLength, convertedType: 'DECIMAL', precision, scale },
      ];
    }
    default: {
      const physical = PHYSICAL[type.kind];
      if (!physical) throw new HiveletError('unsupported', `Parquet cannot store ${name}, which is ${typeName(type)}`);
      return [{ name, repetition, ...physical }];
    }
  }
}
