import { decodeText, encodeText, withoutRawBytes } from '../memory/raw-bytes';
import { formatDouble, formatFloat, parseDouble, parseInteger } from '../text/numbers';
import { formatInstant, parseInstant } from '../time/instants';
import {
  formatDate,
  formatDayTime,
  formatTimestamp,
  formatYearMonth,
  parseDate,
  parseDayTime,
  parseTimestamp,
  parseYearMonth,
} from '../time/text';
import { alternativesOf, type DataType, isUnion } from '../types';
import { formatDecimal, formatDecimalTrimmed, parseDecimal } from '../types/decimal';
import { rangeCheck } from '../types/exact';
import { type Exact, unionParts, type Value } from '../types/values';

type Formatter = (value: Value) => string;

/** CAST from STRING. It gives NULL for text that does not convert, and any text but '' is a true BOOLEAN. */
export function textParser(type: DataType): (text: string) => Value {
  switch (type.kind) {
    case 'boolean':
      return (text) => text !== '';
    case 'tinyint':
    case 'smallint':
    case 'int':
    case 'bigint': {
      const inRange = rangeCheck(type);
      return (text) => {
        const value = parseInteger(text);
        return value === null ? null : inRange(value);
      };
    }
    case 'float':
      return (text) => {
        const value = parseDouble(text);
        return value === null ? null : Math.fround(value);
      };
    case 'double':
      return parseDouble;
    case 'decimal':
      return (text) => parseDecimal(text, type);
    case 'string':
      return (text) => text;
    case 'varchar':
      return (text) => firstCharacters(text, type.length);
    case 'char':
      return (text) => withoutPadding(firstCharacters(text, type.length));
    case 'binary':
      return (text) => new Uint8Array(encodeText(text));
    case 'date':
      return parseDate;
    case 'timestamp':
      return parseTimestamp;
    case 'timestamplocaltz':
      return parseInstant;
    case 'interval_year_month':
      return parseYearMonth;
    case 'interval_day_time':
      return parseDayTime;
    default:
      return () => null;
  }
}

/** CAST to STRING, of a value that is not NULL: `TRUE`, a DECIMAL without its last zeros, a CHAR without padding. */
export function textFormatter(type: DataType): Formatter {
  return castFormatter(type) as Formatter;
}

function castFormatter(type: DataType): (value: never) => string {
  switch (type.kind) {
    case 'boolean':
      return (value: boolean) => (value ? 'TRUE' : 'FALSE');
    case 'float':
      return formatFloat;
    case 'double':
      return formatDouble;
    case 'decimal':
      return (value: Exact) => formatDecimalTrimmed(value, type.scale);
    case 'binary':
      return (value: Uint8Array) => decodeText(Buffer.from(value));
    case 'date':
      return formatDate;
    case 'timestamp':
      return formatTimestamp;
    case 'timestamplocaltz':
      return formatInstant;
    case 'interval_year_month':
      return formatYearMonth;
    case 'interval_day_time':
      return formatDayTime;
    case 'array':
    case 'map':
    case 'struct':
      return nestedFormatter(type);
    default:
      return String;
  }
}

/** What Hive's shell prints. For a primitive that is not NULL, it is also what a text table holds. */
export function displayFormatter(type: DataType): Formatter {
  const format = shellFormatter(type);
  return (value) => (value === null ? 'NULL' : format(value));
}

function shellFormatter(type: DataType): Formatter {
  if (type.kind === 'boolean') return String;
  if (type.kind === 'decimal') return (value) => formatDecimal(value as Exact, type.scale);
  if (type.kind === 'char') return (value) => value + ' '.repeat(Math.max(0, type.length - [...String(value)].length));
  return textFormatter(type);
}

/** The form of a value inside an array, map or struct. It is JSON, except that numeric keys, binaries and intervals go unquoted. */
function nestedFormatter(type: DataType): Formatter {
  const format = presentNestedFormatter(type);
  return (value) => (value === null ? 'null' : format(value as never));
}

function presentNestedFormatter(type: DataType): (value: never) => string {
  switch (type.kind) {
    case 'array': {
      const element = nestedFormatter(type.element);
      return (elements: Value[]) => `[${elements.map(element).join(',')}]`;
    }
    case 'map': {
      const [key, value] = [type.key, type.value].map(nestedFormatter);
      return (map: Map<Value, Value>) => `{${Array.from(map, ([k, v]) => `${key(k)}:${value(v)}`).join(',')}}`;
    }
    case 'struct': {
      if (isUnion(type)) {
        const alternatives = alternativesOf(type).map(nestedFormatter);
        return (union: Value) => {
          const [tag, value] = unionParts(union);
          return `{${tag}:${alternatives[tag](value)}}`;
        };
      }
      const fields = type.fields.map((field) => nestedFormatter(field.type));
      return (values: Value[]) =>
        `{${type.fields.map(({ name }, i) => `"${name.toLowerCase()}":${fields[i](values[i])}`).join(',')}}`;
    }
    case 'string':
    case 'varchar':
    case 'char':
    case 'date':
    case 'timestamp':
    case 'timestamplocaltz': {
      const format = shellFormatter(type);
      return (value: Value) => JSON.stringify(withoutRawBytes(format(value)));
    }
    case 'boolean':
      return String;
    default:
      return castFormatter(type);
  }
}

function firstCharacters(text: string, count: number): string {
  if (text.length <= count) return text;
  let end = 0;
  for (let taken = 0; taken < count; taken++) end += (text.codePointAt(end) ?? 0) > 0xffff ? 2 : 1;
  return text.slice(0, end);
}

function withoutPadding(text: string): string {
  let end = text.length;
  while (end > 0 && text[end - 1] === ' ') end--;
  return text.slice(0, end);
}
