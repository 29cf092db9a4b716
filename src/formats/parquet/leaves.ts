// What Parquet's physical values mean, by their annotation.
import type { SchemaElement } from 'hyparquet';
import { formatTimestamp } from '../../time/text';
import { toWallClock } from '../../time/zone';
import {
  BIGINT,
  BINARY,
  BOOLEAN,
  DATE,
  type DataType,
  DOUBLE,
  decimal,
  FLOAT,
  INT,
  MAX_PRECISION,
  SMALLINT,
  STRING,
  TIMESTAMP,
  TINYINT,
} from '../../types';
import { formatDecimal } from '../../types/decimal';
import { type Exact, exact, fromNanoseconds, type Nanos, type Value } from '../../types/values';
import type { Library } from './library';

export interface Leaf {
  readonly type: DataType;
  /** Converts a physical value that is not NULL. */
  readonly convert: (raw: never) => Value;
}

export interface FileTraits {
  readonly library: Library;
  /** Hive and Spark store an INT96 timestamp in UTC. Other writers store what the clock showed. */
  readonly int96InUtc: boolean;
}

const NANOS_PER = { MILLIS: 1_000_000n, MICROS: 1000n, NANOS: 1n } as const;
const TEXT_ANNOTATIONS = new Set(['UTF8', 'STRING', 'ENUM', 'JSON']);

const same = (raw: Value): Value => raw;
const bufferOf = (bytes: Uint8Array): Buffer => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);

export function leafOf(element: SchemaElement, { library, int96InUtc }: FileTraits): Leaf {
  const { type, converted_type: converted, logical_type: logical } = element;
  if (logical?.type === 'DECIMAL') return decimalLeaf(logical.precision, logical.scale);
  if (converted === 'DECIMAL') return decimalLeaf(element.precision ?? MAX_PRECISION, element.scale ?? 0);
  if (logical?.type === 'DATE' || converted === 'DATE') return { type: DATE, convert: same };
  if (logical?.type === 'TIMESTAMP') return timestampLeaf(logical.unit, logical.isAdjustedToUTC);
  if (converted === 'TIMESTAMP_MILLIS') return timestampLeaf('MILLIS', true);
  if (converted === 'TIMESTAMP_MICROS') return timestampLeaf('MICROS', true);
  if (logical?.type === 'TIME') return timeLeaf(logical.unit);
  if (converted === 'TIME_MILLIS' || converted === 'TIME_MICROS')
    return timeLeaf(type === 'INT32' ? 'MILLIS' : 'MICROS');
  if (logical?.type === 'UUID') return { type: STRING, convert: library.DEFAULT_PARSERS.uuidFromBytes };
  if (logical?.type === 'FLOAT16')
    return { type: FLOAT, convert: (raw: Uint8Array) => library.parseFloat16(raw) ?? null };
  switch (type) {
    case 'BOOLEAN':
      return { type: BOOLEAN, convert: same };
    case 'INT32':
    case 'INT64':
      return integerLeaf(element);
    case 'INT96':
      return timestampLeaf('NANOS', int96InUtc);
    case 'FLOAT':
      return { type: FLOAT, convert: same };
    case 'DOUBLE':
      return { type: DOUBLE, convert: same };
    default:
      return TEXT_ANNOTATIONS.has(logical?.type ?? converted ?? '')
        ? { type: STRING, convert: (raw: Uint8Array) => bufferOf(raw).toString() }
        : { type: BINARY, convert: (raw: Uint8Array) => new Uint8Array(raw) };
  }
}

/** An unsigned integer takes the next larger type. */
function integerLeaf({ type, converted_type: converted, logical_type: logical }: SchemaElement): Leaf {
  const unsigned = logical?.type === 'INTEGER' ? !logical.isSigned : converted?.startsWith('UINT');
  if (type === 'INT64') {
    return unsigned
      ? { type: decimal(20, 0), convert: (raw: bigint) => exact(BigInt.asUintN(64, raw)) }
      : { type: BIGINT, convert: exact };
  }
  const bits = logical?.type === 'INTEGER' ? logical.bitWidth : Number(converted?.split('_')[1] ?? 32);
  const needed = unsigned ? 2 * bits : bits;
  return {
    type: needed === 8 ? TINYINT : needed === 16 ? SMALLINT : needed === 32 ? INT : BIGINT,
    convert: unsigned ? (raw: number): number => raw >>> 0 : same,
  };
}

/** One with more digits than a DECIMAL can have is text, which loses none. */
function decimalLeaf(precision: number, scale: number): Leaf {
  const convert = (raw: number | bigint | Uint8Array): Exact =>
    typeof raw === 'number' ? raw : typeof raw === 'bigint' ? exact(raw) : signedOf(raw);
  if (precision <= MAX_PRECISION) return { type: decimal(precision, scale), convert };
  return { type: STRING, convert: (raw: Uint8Array) => formatDecimal(convert(raw), scale) };
}

/** Two's complement, with the highest byte first. */
function signedOf(bytes: Uint8Array): Exact {
  let value = bytes[0] >= 0x80 ? -1 : 0;
  for (let i = 0; i < bytes.length; i++) value = value * 256 + bytes[i];
  if (Math.abs(value) < 2 ** 52) return value;
  return exact(BigInt.asIntN(8 * bytes.length, BigInt(`0x${bufferOf(bytes).toString('hex')}`)));
}

function timestampLeaf(unit: keyof typeof NANOS_PER, inUtc: boolean): Leaf {
  const read = (raw: bigint): Nanos => fromNanoseconds(raw * NANOS_PER[unit]);
  return { type: TIMESTAMP, convert: inUtc ? (raw: bigint): Nanos => toWallClock(read(raw)) : read };
}

/** Hive has no type for a time of day, so it is text. */
function timeLeaf(unit: keyof typeof NANOS_PER): Leaf {
  const convert = (raw: number | bigint): string =>
    formatTimestamp(fromNanoseconds(BigInt(raw) * NANOS_PER[unit])).split(' ')[1];
  return { type: STRING, convert };
}
