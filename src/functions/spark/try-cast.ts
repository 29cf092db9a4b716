// TRY_CAST follows Spark's strict rules, not Hive's CAST: a value that would be cut, wrapped or guessed at gives NULL.
import { castFunction, type ValueCast } from '../../casts';
import { daysOf } from '../../time';
import { parseIsoTimestamp } from '../../time/iso';
import { type DataType, isComplex, isFloating, isInteger, isNumeric, isText, typeName } from '../../types';
import { asDecimal } from '../../types/coercion';
import { rangeCheck } from '../../types/exact';
import { type Exact, exact, type Nanos, type Value } from '../../types/values';
import type { ScalarBinding } from '../definition';
import { type CallSite, scalar } from '../signature';

const TIME = /^(\d{4})(?:-(\d\d?)(?:-(\d\d?)(?:[T ](\d\d?)(?::(\d\d?)(?::(\d\d?)(.*))?)?)?)?)?$/;

/** Any leading part of an ISO time, whose fields may lack their zeros. Nothing rolls over. */
export function parseSparkTimestamp(text: string): Nanos | null {
  const match = TIME.exec(text.trim());
  if (!match) return parseIsoTimestamp(text.trim());
  const [, year, month = '1', day = '1', hours = '0', minutes = '0', seconds = '0', rest = ''] = match;
  const joined = (fields: string[], separator: string): string =>
    fields.map((field) => field.padStart(2, '0')).join(separator);
  return parseIsoTimestamp(`${joined([year, month, day], '-')}T${joined([hours, minutes, seconds], ':')}${rest}`);
}

export function parseSparkDate(text: string): number | null {
  const midnight = parseSparkTimestamp(text.trim().replace(/^(\d+-\d+-\d+)[T ].*/, '$1'));
  return midnight === null ? null : daysOf(midnight);
}

function parseBoolean(text: string): Value {
  return /^(t|true|y|yes|1)$/i.test(text) || (/^(f|false|n|no|0)$/i.test(text) ? false : null);
}

/** The spellings that Spark reads besides Java's. */
function parseSpecialDouble(text: string): Value {
  if (/^[+-]?inf(inity)?$/i.test(text)) return text[0] === '-' ? -Infinity : Infinity;
  return /^nan$/i.test(text) ? Number.NaN : null;
}

function fromText(to: DataType, lenient: (text: string) => Value): ValueCast {
  if (to.kind === 'date') return parseSparkDate;
  if (to.kind === 'timestamp') return parseSparkTimestamp;
  if (to.kind === 'boolean') return (text: string) => parseBoolean(text.trim());
  if (isInteger(to)) return (text: string) => (/^\s*[+-]?\d+\s*$/.test(text) ? lenient(text.trim()) : null);
  if (isFloating(to)) return (text: string) => lenient(text.trim()) ?? parseSpecialDouble(text.trim());
  return isNumeric(to) ? (text: string) => lenient(text.trim()) : lenient;
}

function strictCast(from: DataType, to: DataType): ValueCast | undefined {
  const lenient = castFunction(from, to);
  if (!lenient) return undefined;
  if (isComplex(from) && isComplex(to)) return strictCollectionCast(from, to);
  if (isText(from)) return fromText(to, lenient as (text: string) => Value);
  if (from.kind === 'boolean' && to.kind === 'string') return String;
  // An integer counts seconds, as a DECIMAL does in Hive.
  if (isInteger(from) && to.kind === 'timestamp') return castFunction(asDecimal(from), to);
  if (!isInteger(to)) return lenient;
  const inRange = rangeCheck(to);
  if (isInteger(from)) return (value: Exact) => inRange(value);
  if (!isFloating(from)) return lenient;
  return (value: number) => (Number.isFinite(value) ? inRange(exact(BigInt(Math.trunc(value)))) : null);
}

function partTypesOf(type: DataType): DataType[] {
  if (type.kind === 'array') return [type.element];
  if (type.kind === 'map') return [type.key, type.value];
  return type.kind === 'struct' ? type.fields.map((field) => field.type) : [];
}

function strictCollectionCast(from: DataType, to: DataType): ValueCast {
  const targets = partTypesOf(to);
  const casts = partTypesOf(from).map((type, index) => {
    const cast = strictCast(type, targets[index]) as ValueCast;
    return (value: Value): Value => (value === null ? null : cast(value as never));
  });
  if (from.kind === 'array') return (elements: Value[]) => elements.map(casts[0]);
  if (from.kind === 'struct') return (fields: Value[]) => fields.map((field, index) => casts[index](field));
  return (map: Map<Value, Value>) => {
    const converted = new Map(Array.from(map, ([key, value]) => [casts[0](key), casts[1](value)]));
    return converted.has(null) ? null : converted;
  };
}

/** The second argument is a NULL of the wanted type. The space in the name keeps it apart from any user's function. */
export const tryCast = scalar('try cast', {
  usage: 'try_cast(value AS type)',
  bind(site: CallSite): ScalarBinding {
    const [from, to] = site.types;
    const cast = strictCast(from, to) ?? site.refuse(`cannot convert ${typeName(from)} to ${typeName(to)}`);
    return {
      parameters: site.types,
      result: to,
      acceptsNulls: true,
      call: (value: Value) => (value === null ? null : cast(value as never)),
    };
  },
});
