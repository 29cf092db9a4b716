import { encodeText } from '../memory/raw-bytes';
import { nanosOf, secondsOf } from '../time';
import { toInstant } from '../time/zone';
import { alternativesOf, type DataType, isUnion, type UnionType } from '../types';
import { absExact, divideExact, remainderExact, wrapInt } from '../types/exact';
import { type Exact, type Nanos, unionParts, type Value } from '../types/values';

type Hasher = (value: Value) => number;

const bits = new DataView(new ArrayBuffer(8));

/** Hive's hash code, which `hash()` returns and which chooses a row's bucket. That of NULL is 0. */
export function hiveHasher(type: DataType): Hasher {
  const hash = presentHasher(type) as Hasher;
  return (value) => (value === null ? 0 : hash(value));
}

/** The hash code of several values together, such as a row's bucketing columns. */
export function hiveRowHasher(types: readonly DataType[]): (values: readonly Value[]) => number {
  const hashers = types.map(hiveHasher);
  return (values) => hashers.reduce((hash, hasher, i) => mix(hash, hasher(values[i])), 0);
}

function presentHasher(type: DataType): (value: never) => number {
  switch (type.kind) {
    case 'bigint':
      return hashLong;
    case 'float':
      return (value: number) => {
        bits.setFloat32(0, value);
        return Number.isNaN(value) ? 0x7fc0_0000 : bits.getInt32(0);
      };
    case 'double':
      return (value: number) => {
        bits.setFloat64(0, value);
        return Number.isNaN(value) ? 0x7ff8_0000 : bits.getInt32(0) ^ bits.getInt32(4);
      };
    case 'decimal':
      return (value: Exact) => hashDecimal(value, type.scale);
    case 'string':
      return (value: string) => hashBytes(encodeText(value), 0);
    case 'varchar':
    case 'char':
      return (value: string) => hashBytes(encodeText(value), 1);
    case 'binary':
      return (value: Uint8Array) => hashBytes(value, 1);
    case 'timestamp':
      return (time: Nanos) => hashLong((BigInt(secondsOf(toInstant(time))) << 30n) | BigInt(nanosOf(time)));
    case 'timestamplocaltz':
      return (time: Nanos) => hashLong((BigInt(secondsOf(time)) << 30n) | BigInt(nanosOf(time)));
    case 'interval_day_time':
      return hashDayTime;
    case 'array': {
      const element = hiveHasher(type.element);
      return (elements: Value[]) => elements.reduce((hash: number, value) => mix(hash, element(value)), 0);
    }
    case 'map': {
      const [key, value] = [type.key, type.value].map(hiveHasher);
      return (map: Map<Value, Value>) => [...map].reduce((hash, [k, v]) => (hash + (key(k) ^ value(v))) | 0, 0);
    }
    case 'struct':
      return isUnion(type) ? unionHasher(type) : hiveRowHasher(type.fields.map((field) => field.type));
    default:
      return Number;
  }
}

/** The tag plays no part. */
function unionHasher(type: UnionType): (union: Value) => number {
  const alternatives = alternativesOf(type).map(hiveHasher);
  return (union) => {
    const [tag, value] = unionParts(union);
    return alternatives[tag](value);
  };
}

function mix(hash: number, next: number): number {
  return (Math.imul(hash, 31) + next) | 0;
}

function hashLong(value: Exact): number {
  return wrapInt(value) ^ wrapInt(divideExact(value, 2 ** 32, 'floor'));
}

function hashBytes(bytes: Uint8Array, seed: number): number {
  let hash = seed;
  for (const byte of bytes) hash = mix(hash, (byte << 24) >> 24);
  return hash;
}

/** That of Java's BigDecimal, once the zeros that end the decimals are gone. */
function hashDecimal(value: Exact, scale: number): number {
  if (scale > 0 && remainderExact(value, 10) === 0) return hashDecimal(divideExact(value, 10, 'down'), scale - 1);
  const hashWords = (size: Exact): number =>
    size === 0 ? 0 : mix(hashWords(divideExact(size, 2 ** 32, 'down')), wrapInt(size));
  return mix(hashWords(absExact(value)) * (value < 0 ? -1 : 1), scale);
}

function hashDayTime(length: Nanos): number {
  const sign = length < 0 ? -1 : 1;
  const size = absExact(length);
  return (Math.imul(17 * 37 + hashLong(sign * secondsOf(size)), 37) + sign * nanosOf(size)) | 0;
}
