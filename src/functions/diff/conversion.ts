// Hive compares a BIGINT with a STRING or a DOUBLE as doubles, and so finds 9007199254740993 equal to its neighbour. A
// diff must lose nothing. It brings two types to one that holds every value of both, and where there is no such type,
// to text in which each value has just one spelling.
import { castFunction } from '../../casts';
import { displayFormatter } from '../../casts/text-forms';
import { shortestFloat } from '../../text/numbers';
import { parseIsoTimestamp } from '../../time/iso';
import {
  arrayOf,
  BIGINT,
  type DataType,
  DOUBLE,
  decimal,
  type Field,
  INSTANT,
  isComplex,
  isFloating,
  isInteger,
  isNumeric,
  isText,
  isUnion,
  MAX_PRECISION,
  type MapType,
  mapOf,
  STRING,
  type StructType,
  sameType,
  structOf,
  TIMESTAMP,
  VOID,
} from '../../types';
import { asDecimal, isDateOrTimestamp, isInstant } from '../../types/coercion';
import type { Value } from '../../types/values';

type Conversion = (value: Value) => Value;

const isTime = (type: DataType): boolean => isDateOrTimestamp(type) || isInstant(type);
const isStruct = (type: DataType): type is StructType => type.kind === 'struct' && !isUnion(type);
const indexIn = ({ fields }: StructType, name: string): number =>
  fields.findIndex((field) => field.name.toLowerCase() === name.toLowerCase());
const typeIn = (type: DataType, name: string): DataType =>
  (isStruct(type) ? type.fields[indexIn(type, name)]?.type : undefined) ?? VOID;

/** The type in which values of the two are compared. */
export function losslessType(a: DataType, b: DataType): DataType {
  if (b.kind === 'void' || sameType(a, b)) return a;
  if (a.kind === 'void') return b;
  if (isInteger(a) && isInteger(b)) return BIGINT;
  if (isFloating(a) && isFloating(b)) return DOUBLE;
  if (isTime(a) && isTime(b)) return isInstant(a) || isInstant(b) ? INSTANT : TIMESTAMP;
  if ([a, b].every((type) => isNumeric(type) && !isFloating(type))) {
    const [x, y] = [asDecimal(a), asDecimal(b)];
    const scale = Math.max(x.scale, y.scale);
    const precision = Math.max(x.precision - x.scale, y.precision - y.scale) + scale;
    return precision <= MAX_PRECISION ? decimal(precision, scale) : STRING;
  }
  if (a.kind === 'array' && b.kind === 'array') return arrayOf(losslessType(a.element, b.element));
  if (a.kind === 'map' && b.kind === 'map') return mapOf(losslessType(a.key, b.key), losslessType(a.value, b.value));
  if (isStruct(a) && isStruct(b)) {
    const fields = [...a.fields, ...b.fields.filter(({ name }) => indexIn(a, name) < 0)];
    return structOf(fields.map(({ name }) => ({ name, type: losslessType(typeIn(a, name), typeIn(b, name)) })));
  }
  return STRING;
}

/** Converts values of the type `own` to `common`, in which they will meet those of the type `other`. */
export function losslessConversion(own: DataType, other: DataType, common: DataType): Conversion {
  const convert = presentConversion(own, other, common);
  return (value) => (value === null ? null : convert(value));
}

function presentConversion(own: DataType, other: DataType, common: DataType): Conversion {
  if (own.kind === 'void') return () => null;
  if (isText(own)) return canonicalTextLike(other) as Conversion;
  if (common.kind === 'string') return canonicalTextOf(own);
  if (own.kind === 'float' && common.kind === 'double') return shortestFloat as Conversion;
  if (own.kind === 'array' && common.kind === 'array') {
    const element = losslessConversion(own.element, other.kind === 'array' ? other.element : VOID, common.element);
    return (elements) => (elements as Value[]).map(element);
  }
  if (own.kind === 'map' && common.kind === 'map') return mapConversion(own, other, common);
  if (isStruct(own) && isStruct(common)) {
    const fields = common.fields.map(({ name, type }: Field) => {
      const index = indexIn(own, name);
      const convert = losslessConversion(typeIn(own, name), typeIn(other, name), type);
      return (values: Value[]): Value => convert(values[index] ?? null);
    });
    return (values) => fields.map((field) => field(values as Value[]));
  }
  return castFunction(own, common) as Conversion;
}

function mapConversion(own: MapType, other: DataType, common: MapType): Conversion {
  // Keys that are text stay as they are, since `1` and `1.0` would become one key.
  const key = losslessConversion(own.key, VOID, common.key);
  const value = losslessConversion(own.value, other.kind === 'map' ? other.value : VOID, common.value);
  return (map) => new Map(Array.from(map as Map<Value, Value>, ([k, v]) => [key(k), value(v)]));
}

/** The one spelling of a value that is not NULL. */
function canonicalTextOf(type: DataType): (value: Value) => string {
  const show = displayFormatter(type);
  if (type.kind === 'double') return (value) => doubleText(value as number);
  if (type.kind === 'float') return (value) => doubleText(shortestFloat(value as number));
  if (type.kind === 'decimal') return (value) => canonicalNumber(show(value));
  if (type.kind === 'timestamp') return (value) => show(value).replace(/ 00:00:00$/, '');
  return isComplex(type) ? canonicalJsonOf(type) : isText(type) ? String : show;
}

/** Text that spells a value of that type is given the value's one spelling. Any other text stays as it is. */
function canonicalTextLike(type: DataType): (text: string) => string {
  if (isNumeric(type)) return canonicalNumber;
  if (isComplex(type)) return canonicalJson;
  if (type.kind === 'boolean') return (text) => (/^(true|false)$/i.test(text) ? text.toLowerCase() : text);
  if (!isDateOrTimestamp(type)) return (text) => text;
  const spell = canonicalTextOf(TIMESTAMP);
  return (text) => {
    const time = parseIsoTimestamp(text);
    return time === null ? text : spell(time);
  };
}

/** A double stands for its shortest digits, as 0.1 does. In the range of ids, it stands for the integer that it is. */
function doubleText(value: number): string {
  return canonicalNumber(String(Number.isInteger(value) && Math.abs(value) <= 2 ** 63 ? BigInt(value) : value));
}

/** `007` and `+41` are codes, and do not match. */
const NUMBER = /^(-?)(0|[1-9]\d*)(?:\.(\d+))?(?:[eE]([-+]?\d{1,3}))?$/;

/** Plain digits, with no exponent and no zero that could be left out. */
function canonicalNumber(text: string): string {
  const match = NUMBER.exec(text);
  if (!match) return text;
  const [, sign, whole, fraction = '', exponent = '0'] = match;
  const point = whole.length + Number(exponent);
  const digits = '0'.repeat(Math.max(0, -point)) + (whole + fraction).padEnd(point, '0');
  const before = digits.slice(0, Math.max(0, point)).replace(/^0+/, '');
  const after = digits.slice(Math.max(0, point)).replace(/(?<!0)0+$/, '');
  if (before === '' && after === '') return '0';
  return `${sign}${before || '0'}${after && `.${after}`}`;
}

/** JSON with sorted keys. A member that is NULL is left out, as it is from most files. */
function canonicalJsonOf(type: DataType): (value: Value) => string {
  const spell = presentJsonOf(type);
  return (value) => (value === null ? 'null' : spell(value));
}

function presentJsonOf(type: DataType): (value: Value) => string {
  if (type.kind === 'array') {
    const element = canonicalJsonOf(type.element);
    return (elements) => `[${(elements as Value[]).map(element).join(',')}]`;
  }
  if (type.kind === 'map') {
    const [key, value] = [canonicalTextOf(type.key), canonicalJsonOf(type.value)];
    return (map) =>
      objectText(Array.from(map as Map<Value, Value>, ([k, v]) => [k === null ? 'null' : key(k), value(v)]));
  }
  if (type.kind === 'struct') {
    const fields = type.fields.map((field) => canonicalJsonOf(field.type));
    return (values) => objectText(type.fields.map(({ name }, i) => [name, fields[i]((values as Value[])[i])]));
  }
  const spell = isTime(type) ? displayFormatter(type) : canonicalTextOf(type);
  const isBare = (value: Value): boolean =>
    isFloating(type) ? Number.isFinite(value) : isNumeric(type) || type.kind === 'boolean';
  return (value) => (isBare(value) ? spell(value) : JSON.stringify(spell(value)));
}

function objectText(members: readonly (readonly [key: string, json: string])[]): string {
  const present = members.filter(([, json]) => json !== 'null');
  return `{${present
    .map(([key, json]) => `${JSON.stringify(key)}:${json}`)
    .sort()
    .join(',')}}`;
}

/** A string, or a number. */
const JSON_SCALAR = /"(?:[^"\\]|\\.)*"|-?\d[\d.eE+-]*/g;

function canonicalJson(text: string): string {
  // `JSON.parse` would round numbers, so each passes through it as a string. A first letter tells the two kinds apart.
  const tagged = text.replace(JSON_SCALAR, (token) => (token[0] === '"' ? `"s${token.slice(1)}` : `"n${token}"`));
  const spell = (node: unknown): string => {
    if (typeof node === 'string')
      return node[0] === 's' ? JSON.stringify(node.slice(1)) : canonicalNumber(node.slice(1));
    if (Array.isArray(node)) return `[${node.map(spell).join(',')}]`;
    if (node === null || typeof node !== 'object') return String(node);
    return objectText(Object.entries(node).map(([key, member]) => [key.slice(1), spell(member)]));
  };
  try {
    return spell(JSON.parse(tagged));
  } catch {
    return text;
  }
}
