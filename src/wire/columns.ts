import { textParser } from '../casts/text-forms';
import { HiveletError } from '../errors';
import { type DataType, decimal, type Field, STRING, typeName } from '../types';
import { exact, type Value } from '../types/values';
import type { Cell, Column, ColumnDescription, Int64, Qualifiers, Slot } from './tcli';
import { fromInt64 } from './tcli';

interface WireType {
  /** Its TTypeId. */
  readonly id: number;
  /** Its code in java.sql.Types. */
  readonly jdbc: number;
  /** A type with no slot of its own travels as text. */
  readonly slot?: Slot;
}

export const WIRE_TYPES: Readonly<Record<DataType['kind'], WireType>> = {
  boolean: { id: 0, jdbc: 16, slot: 'boolVal' },
  tinyint: { id: 1, jdbc: -6, slot: 'byteVal' },
  smallint: { id: 2, jdbc: 5, slot: 'i16Val' },
  int: { id: 3, jdbc: 4, slot: 'i32Val' },
  bigint: { id: 4, jdbc: -5, slot: 'i64Val' },
  float: { id: 5, jdbc: 6, slot: 'doubleVal' },
  double: { id: 6, jdbc: 8, slot: 'doubleVal' },
  string: { id: 7, jdbc: 12 },
  timestamp: { id: 8, jdbc: 93 },
  // A client of Hive 2.3 knows no such type, so it is sent as a string.
  timestamplocaltz: { id: 7, jdbc: 12 },
  binary: { id: 9, jdbc: -2, slot: 'binaryVal' },
  array: { id: 10, jdbc: 2003 },
  map: { id: 11, jdbc: 2000 },
  struct: { id: 12, jdbc: 2002 },
  decimal: { id: 15, jdbc: 3 },
  void: { id: 16, jdbc: 0 },
  date: { id: 17, jdbc: 91 },
  varchar: { id: 18, jdbc: 12 },
  char: { id: 19, jdbc: 1 },
  interval_year_month: { id: 20, jdbc: 1111 },
  interval_day_time: { id: 21, jdbc: 1111 },
};

export const slotOf = ({ kind }: DataType): Slot => WIRE_TYPES[kind].slot ?? 'stringVal';

export function describeColumn({ name, type }: Field, index: number): ColumnDescription {
  const qualifiers = qualifiersOf(type);
  const primitiveEntry = { type: WIRE_TYPES[type.kind].id, typeQualifiers: qualifiers && { qualifiers } };
  return { columnName: name, position: index + 1, typeDesc: { types: [{ primitiveEntry }] } };
}

function qualifiersOf(type: DataType): Qualifiers | undefined {
  if (type.kind === 'decimal') return { precision: { i32Value: type.precision }, scale: { i32Value: type.scale } };
  return 'length' in type ? { characterMaximumLength: { i32Value: type.length } } : undefined;
}

/** A column that is not described in full stays text: servers never say what an array, a map or a struct holds. */
export function fieldOfColumn({ columnName: name, typeDesc }: ColumnDescription): Field {
  const entry = typeDesc.types[0]?.primitiveEntry;
  const kinds = Object.keys(WIRE_TYPES) as DataType['kind'][];
  const kind = kinds.find((each) => WIRE_TYPES[each].id === entry?.type) ?? 'string';
  if (kind === 'decimal') {
    const [precision, scale] = ['precision', 'scale'].map((key) => entry?.typeQualifiers?.qualifiers[key]?.i32Value);
    return { name, type: precision && typeof scale === 'number' ? decimal(precision, scale) : STRING };
  }
  const typed = WIRE_TYPES[kind].slot !== undefined || kind === 'date' || kind === 'timestamp';
  return { name, type: typed ? ({ kind } as DataType) : STRING };
}

export function decodeColumn(column: Column, { name, type }: Field): Value[] {
  const unreadable = (what: string): never => {
    throw new HiveletError('data', `the server sent ${what} for ${name}, whose type is ${typeName(type)}`, {
      hint: 'cast the column to STRING',
    });
  };
  const { values, nulls } = column[slotOf(type)] ?? unreadable('values of another type');
  const decode = cellDecoder(type);
  return values.map((cell, row) =>
    nulls[row >> 3] & (1 << (row & 7)) ? null : (decode(cell) ?? unreadable(`'${cell}'`)),
  );
}

function cellDecoder(type: DataType): (cell: Cell) => Value {
  if (type.kind === 'bigint') return (cell) => exact(fromInt64(cell as Int64));
  if (type.kind === 'float') return (cell) => Math.fround(cell as number);
  if (WIRE_TYPES[type.kind].slot) return (cell) => cell as Value;
  const parse = textParser(type);
  return (cell) => parse(cell as string);
}
