// Hive types as Parquet, in the forms that Hive 2.3 writes, which every reader knows.
import type { SchemaElement } from 'hyparquet-writer';
import { HiveletError } from '../../errors';
import { daysOf, nanosOf, secondOfDay } from '../../time';
import { type DataType, type MapType, typeName } from '../../types';
import type { Exact, Nanos, Value } from '../../types/values';

export interface Encoding {
  /** The column's part of the schema, depth first. */
  readonly elements: SchemaElement[];
  /** Gives a value in the form that the library takes. */
  readonly encode: (value: Value) => unknown;
}

type Physical = Omit<SchemaElement, 'name'>;

const JULIAN_DAY_OF_EPOCH = 2_440_588;

/** INT96 alone holds nanoseconds for every year. The library cannot write it, but these twelve bytes are the same. */
const INT96_STAND_IN: Physical = { type: 'FIXED_LEN_BYTE_ARRAY', type_length: 12 };
const TEXT: Physical = { type: 'BYTE_ARRAY', converted_type: 'UTF8' };

const PHYSICAL: Partial<Record<DataType['kind'], Physical>> = {
  void: { type: 'INT32' },
  boolean: { type: 'BOOLEAN' },
  tinyint: { type: 'INT32', converted_type: 'INT_8' },
  smallint: { type: 'INT32', converted_type: 'INT_16' },
  int: { type: 'INT32' },
  bigint: { type: 'INT64' },
  float: { type: 'FLOAT' },
  double: { type: 'DOUBLE' },
  string: TEXT,
  varchar: TEXT,
  char: TEXT,
  binary: { type: 'BYTE_ARRAY' },
  date: { type: 'INT32', converted_type: 'DATE' },
  timestamp: INT96_STAND_IN,
};

export function isInt96StandIn({ type, converted_type }: SchemaElement): boolean {
  return type === INT96_STAND_IN.type && converted_type === undefined;
}

export function encodingOf(name: string, type: DataType): Encoding {
  const { elements, encode } = presentEncodingOf(name, type);
  elements[0].repetition_type = 'OPTIONAL';
  return { elements, encode: (value) => (value === null ? null : encode(value)) };
}

function presentEncodingOf(name: string, type: DataType): Encoding {
  switch (type.kind) {
    case 'array': {
      const element = encodingOf('element', type.element);
      return {
        elements: [
          { name, converted_type: 'LIST', num_children: 1 },
          { name: 'list', repetition_type: 'REPEATED', num_children: 1 },
          ...element.elements,
        ],
        encode: (items) => (items as Value[]).map(element.encode),
      };
    }
    case 'map':
      return mapEncoding(name, type);
    case 'struct': {
      const fields = type.fields.map((field) => ({ ...field, ...encodingOf(field.name, field.type) }));
      return {
        elements: [{ name, num_children: fields.length }, ...fields.flatMap(({ elements }) => elements)],
        encode: (values) =>
          Object.fromEntries(fields.map((field, i) => [field.name, field.encode((values as Value[])[i])])),
      };
    }
    case 'decimal': {
      const { precision, scale } = type;
      const type_length = Math.ceil((precision * Math.log2(10) + 1) / 8);
      const element = {
        name,
        type: 'FIXED_LEN_BYTE_ARRAY',
        type_length,
        converted_type: 'DECIMAL',
        precision,
        scale,
      } as const;
      return { elements: [element], encode: (value) => BigInt(value as Exact) };
    }
    default: {
      const physical = PHYSICAL[type.kind];
      if (!physical) throw new HiveletError('unsupported', `Parquet cannot store ${name}, which is ${typeName(type)}`);
      const encode =
        type.kind === 'timestamp' ? int96Of : type.kind === 'bigint' ? BigInt : (value: Value): Value => value;
      return { elements: [{ name, ...physical }], encode: encode as Encoding['encode'] };
    }
  }
}

function mapEncoding(name: string, type: MapType): Encoding {
  const [key, value] = [encodingOf('key', type.key), encodingOf('value', type.value)];
  key.elements[0].repetition_type = 'REQUIRED';
  const encodeEntry = ([k, v]: [Value, Value]): unknown => {
    if (k === null) throw new HiveletError('data', 'Parquet cannot store a map with a NULL key');
    return { key: key.encode(k), value: value.encode(v) };
  };
  return {
    elements: [
      { name, converted_type: 'MAP', num_children: 1 },
      { name: 'key_value', repetition_type: 'REPEATED', num_children: 2 },
      ...key.elements,
      ...value.elements,
    ],
    encode: (map) => Array.from(map as Map<Value, Value>, encodeEntry),
  };
}

/** The nanosecond of the day, then the Julian day. */
function int96Of(time: Nanos): Uint8Array {
  const bytes = Buffer.allocUnsafe(12).fill(0);
  bytes.writeUIntLE(secondOfDay(time) * 1e9 + nanosOf(time), 0, 6);
  bytes.writeInt32LE(daysOf(time) + JULIAN_DAY_OF_EPOCH, 8);
  return bytes;
}
