import { type DataType, structOf } from '.';
import { compareNanos, type Exact, type Value } from './values';

type Nulls = 'first' | 'last';

export type Comparator = (a: Value, b: Value) => number;

/** Hive's ascending order, with NULL first unless `nulls` says otherwise. Only the sign of the result has a meaning. */
export function comparatorFor(type: DataType, nulls: Nulls = 'first'): Comparator {
  const compare = presentComparator(type, nulls) as Comparator;
  const sign = nulls === 'first' ? 1 : -1;
  return (a, b) => (a === null || b === null ? sign * Number(b === null) - sign * Number(a === null) : compare(a, b));
}

/** NaN equals itself and is above every other value. The two zeros are equal. */
function compareDoubles(a: number, b: number): number {
  if (a < b) return -1;
  return a > b ? 1 : Number(Number.isNaN(a)) - Number(Number.isNaN(b));
}

/** By code point, which is the order of UTF-8 bytes. JavaScript's own `<` goes by UTF-16 unit. */
function compareStrings(a: string, b: string): number {
  if (a === b) return 0;
  const shared = Math.min(a.length, b.length);
  let at = 0;
  while (at < shared && a.charCodeAt(at) === b.charCodeAt(at)) at++;
  return (a.codePointAt(at) ?? -1) - (b.codePointAt(at) ?? -1);
}

function compareExact(a: Exact, b: Exact): number {
  if (a < b) return -1;
  return a > b ? 1 : 0;
}

function presentComparator(type: DataType, nulls: Nulls): (a: never, b: never) => number {
  switch (type.kind) {
    case 'float':
    case 'double':
      return compareDoubles;
    case 'string':
    case 'varchar':
    case 'char':
      return compareStrings;
    case 'binary':
      return Buffer.compare;
    case 'timestamp':
    case 'timestamplocaltz':
    case 'interval_day_time':
      return compareNanos;
    case 'array': {
      const element = comparatorFor(type.element, nulls);
      return sequenceComparator(() => element);
    }
    case 'struct': {
      const fields = type.fields.map((field) => comparatorFor(field.type, nulls));
      return sequenceComparator((index) => fields[index]);
    }
    case 'map': {
      const entry = comparatorFor(structOf([type.key, type.value].map((part) => ({ name: '', type: part }))), nulls);
      const entries = sequenceComparator(() => entry);
      return (a: Map<Value, Value>, b: Map<Value, Value>) => entries([...a].sort(entry), [...b].sort(entry));
    }
    default:
      return compareExact;
  }
}

function sequenceComparator(comparatorAt: (index: number) => Comparator): (a: Value[], b: Value[]) => number {
  return (a, b) => {
    for (let i = 0; i < a.length && i < b.length; i++) {
      const order = comparatorAt(i)(a[i], b[i]);
      if (order !== 0) return order;
    }
    return a.length - b.length;
  };
}
