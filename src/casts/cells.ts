import { withoutRawBytes } from '../memory/raw-bytes';
import type { DataType, Field } from '../types';
import { formatDecimal } from '../types/decimal';
import type { Exact, Value } from '../types/values';
import { displayFormatter } from './text-forms';

/**
 * A value as the library and plugins see it. Its type alone decides which of these it is, and none loses a digit:
 * BIGINT is a `bigint`; DECIMAL, DATE, TIMESTAMP and intervals are text; ARRAY, MAP and STRUCT are an array, a `Map`
 * and an object.
 */
export type Cell = null | boolean | number | bigint | string | Uint8Array | Cell[] | Map<Cell, Cell> | Row;

export interface Row {
  [column: string]: Cell;
}

type Converter = (value: Value) => Cell;

export function rowConverter(fields: readonly Field[]): (values: Value[]) => Row {
  const converters = fields.map(({ type }) => cellConverter(type));
  // Unlike assignment, `fromEntries` takes `__proto__` for a name like any other.
  return (values) => Object.fromEntries(fields.map(({ name }, index) => [name, converters[index](values[index])]));
}

export function cellConverter(type: DataType): Converter {
  const convert = presentConverter(type);
  return (value) => (value === null ? null : convert(value));
}

function presentConverter(type: DataType): Converter {
  switch (type.kind) {
    case 'bigint':
      return (value) => BigInt(value as Exact);
    case 'decimal':
      return (value) => formatDecimal(value as Exact, type.scale);
    case 'string':
    case 'varchar':
      return (value) => withoutRawBytes(value as string);
    case 'char':
    case 'date':
    case 'timestamp':
    case 'timestamplocaltz':
    case 'interval_year_month':
    case 'interval_day_time':
      return displayFormatter(type);
    case 'array': {
      const element = cellConverter(type.element);
      return (value) => (value as Value[]).map(element);
    }
    case 'map': {
      const [key, entry] = [cellConverter(type.key), cellConverter(type.value)];
      return (value) => new Map([...(value as Map<Value, Value>)].map(([k, v]) => [key(k), entry(v)]));
    }
    case 'struct':
      return rowConverter(type.fields) as Converter;
    default:
      return (value) => value as Cell;
  }
}
