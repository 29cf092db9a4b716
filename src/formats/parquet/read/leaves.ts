// What Parquet's physical values mean, by their annotation, and how they become vectors.
import type { Allocator } from '../../../memory';
import { copy, inputAddress, outputAddress } from '../../../memory/addresses';
import { heapBuffer, kernel } from '../../../memory/kernel';
import { formatTimestamp } from '../../../time/text';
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
  isInteger,
  isNumeric,
  MAX_PRECISION,
  SMALLINT,
  STRING,
  TIMESTAMP,
  TINYINT,
} from '../../../types';
import { formatDecimal } from '../../../types/decimal';
import { rangeCheck } from '../../../types/exact';
import { type Exact, exact, fromNanoseconds } from '../../../types/values';
import { allocateFixed, type FixedVector, layoutOf, type TextVector } from '../../../vectors';
import { fixedVectorOver } from '../../../vectors/fixed';
import { type Conversion, conversionOf, rowByRow } from '../../columnar/conversion';
import { damaged } from '../../columnar/errors';
import { shiftTimes, type TimeShift } from '../../columnar/time-shifts';
import type { LogicalType, SchemaElement } from '../metadata/structures';
import type { Clock } from './clock';
import { type StoredValues, widthOf } from './encodings';

export type LeafVector = FixedVector | TextVector;

export interface Leaf {
  readonly type: DataType;
  /** The vector may lie in the memory of the stored values. */
  decode(stored: StoredValues, allocator: Allocator): LeafVector;
}

const TEXT_TYPES = new Set(['UTF8', 'ENUM', 'JSON']);

/** The leaf as the Hive type that is nearest to its own. An annotation that does not suit its physical type is ignored. */
export function leafOf(element: SchemaElement, clock: Clock): Leaf {
  const { type, convertedType, logicalType: logical = {} } = element;
  const isDecimal = logical.DECIMAL || convertedType === 'DECIMAL';
  switch (type) {
    case 'BOOLEAN':
      return unchanged(BOOLEAN);
    case 'INT32':
    case 'INT64':
      return isDecimal ? decimalLeaf(element) : (timeLeaf(element, clock) ?? integerLeaf(element));
    case 'INT96':
      return shifted(filledBy(TIMESTAMP, kernel.readInt96s), clock.int96Shift());
    case 'FLOAT':
      return filledBy(FLOAT, kernel.widenStoredFloats);
    case 'DOUBLE':
      return unchanged(DOUBLE);
    default:
      if (isDecimal) return decimalLeaf(element);
      if (logical.UUID && widthOf(element) === 16) return converted(BYTES, STRING, rowByRow(STRING, uuidOf));
      if (logical.FLOAT16 && widthOf(element) === 2) return converted(BYTES, FLOAT, rowByRow(FLOAT, halfOf));
      return logical.STRING || logical.ENUM || logical.JSON || TEXT_TYPES.has(convertedType ?? '') ? TEXT : BYTES;
  }
}

/** The leaf as the type that a table declares, if it can be read as that. */
export function leafAs(wanted: DataType, element: SchemaElement, clock: Clock): Leaf | undefined {
  // Hive knows no annotation for times, so to a numeric column they are the numbers that are stored.
  const isNumber =
    isNumeric(wanted) && (element.type === 'INT32' || element.type === 'INT64') && timeLeaf(element, clock);
  const leaf = leafOf(isNumber ? { name: element.name, type: element.type } : element, clock);
  // Hive narrows an INT by dropping its high bits, and refuses to narrow a BIGINT. One that does not fit is NULL here.
  const isNarrowed = leaf.type.kind === 'bigint' && isInteger(wanted) && wanted.kind !== 'bigint';
  const conversion = isNarrowed ? rowByRow(wanted, rangeCheck(wanted)) : conversionOf(leaf.type, wanted);
  if (conversion || leaf !== BYTES) return conversion && converted(leaf, wanted, conversion);
  return leafAs(wanted, { ...element, convertedType: 'UTF8' }, clock);
}

function converted(leaf: Leaf, type: DataType, convert: Conversion): Leaf {
  return { type, decode: (stored, allocator) => convert(leaf.decode(stored, allocator), allocator) as LeafVector };
}

const BYTES: Leaf = { type: BINARY, decode: (stored) => stored as TextVector };
const TEXT = converted(BYTES, STRING, conversionOf(BINARY, STRING) as Conversion);

/** For values that a vector holds just as the file does. They are copied only if they are not aligned. */
function unchanged(type: DataType): Leaf {
  const width = layoutOf(type) === 'int32' ? 4 : 8;
  return {
    type,
    decode({ bytes, length }, allocator): FixedVector {
      const aligned = bytes.byteOffset % width === 0 ? bytes : copy<Uint8Array>(bytes, allocator.bytes(bytes.length));
      return fixedVectorOver(type, new Int32Array(heapBuffer, aligned.byteOffset, (length * width) / 4));
    },
  };
}

function filledBy(type: DataType, fill: (from: number, count: number, out: number) => void): Leaf {
  return {
    type,
    decode({ bytes, length }, allocator): FixedVector {
      const vector = allocateFixed(type, length, allocator);
      fill(inputAddress(bytes), length, outputAddress(vector.words));
      return vector;
    },
  };
}

const INTEGER_BYTES: Readonly<Record<string, number>> = { int32: 4, int64: 8, int128: 16 };

function integersAs(type: DataType, element: SchemaElement, isSigned = true): Leaf {
  const [storedBytes, bytes] = [widthOf(element) as number, INTEGER_BYTES[layoutOf(type)]];
  if (storedBytes === bytes) return unchanged(type);
  return filledBy(type, (from, count, out) =>
    kernel.widenStoredIntegers(from, storedBytes, isSigned, count, bytes, out),
  );
}

export function isUnsigned({ convertedType, logicalType }: SchemaElement): boolean {
  return logicalType?.INTEGER ? !logicalType.INTEGER.isSigned : (convertedType?.startsWith('UINT') ?? false);
}

/** An unsigned integer takes the next larger type. */
function integerLeaf(element: SchemaElement): Leaf {
  const isSigned = !isUnsigned(element);
  if (element.type === 'INT64') return integersAs(isSigned ? BIGINT : decimal(20, 0), element, isSigned);
  const bits = element.logicalType?.INTEGER?.bitWidth ?? Number(element.convertedType?.split('_')[1] ?? 32);
  const needed = isSigned ? bits : 2 * bits;
  return integersAs(
    needed === 8 ? TINYINT : needed === 16 ? SMALLINT : needed === 64 ? BIGINT : INT,
    element,
    isSigned,
  );
}

/** One with more digits than a DECIMAL can have is text, which loses none. */
function decimalLeaf(element: SchemaElement): Leaf {
  const { precision = MAX_PRECISION, scale = 0 } = element.logicalType?.DECIMAL ?? element;
  const isBytes = element.type?.endsWith('BYTE_ARRAY');
  if (precision < 1 || scale < 0 || scale > precision || precision > (isBytes ? 1000 : MAX_PRECISION)) {
    throw damaged(`the column ${element.name} is decimal(${precision},${scale}), which is no type`);
  }
  if (precision > MAX_PRECISION)
    return converted(
      BYTES,
      STRING,
      rowByRow(STRING, (bytes) => formatDecimal(signedOf(bytes), scale)),
    );
  const type = decimal(precision, scale);
  if (!isBytes) return integersAs(type, element);
  return {
    type,
    decode(stored, allocator): FixedVector {
      const vector = allocateFixed(type, stored.length, allocator);
      const text = (stored as TextVector).addresses();
      if (kernel.readBigEndian(...text, stored.length, 4 * vector.stride, outputAddress(vector.words))) return vector;
      throw damaged(`the column ${element.name} has a value with more than its ${precision} digits`);
    },
  };
}

function nanosPerUnit({ unit }: NonNullable<LogicalType['TIME']>): number {
  return unit.MILLIS ? 1e6 : unit.MICROS ? 1e3 : 1;
}

/** The leaf of an integer that is a date, a timestamp or a time of day. Hive has no type for the last, so it is text. */
function timeLeaf(element: SchemaElement, clock: Clock): Leaf | undefined {
  const { type, convertedType = '', logicalType: logical = {} } = element;
  const annotation = logical.TIMESTAMP ?? logical.TIME;
  const unit = annotation ? nanosPerUnit(annotation) : convertedType.endsWith('MILLIS') ? 1e6 : 1e3;
  if (type === 'INT32' && (logical.DATE || convertedType === 'DATE'))
    return converted(unchanged(DATE), DATE, clock.dates);
  if (type === 'INT64' && (logical.TIMESTAMP || convertedType.startsWith('TIMESTAMP'))) {
    const times = filledBy(TIMESTAMP, (from, count, out) => {
      if (!kernel.readTimestamps(from, unit, count, out))
        throw damaged(`the column ${element.name} has a time that is out of range`);
    });
    return shifted(times, clock.int64Shift(annotation?.isAdjustedToUtc ?? true));
  }
  if (!logical.TIME && !convertedType.startsWith('TIME_')) return undefined;
  const timeOfDay = (count: Exact): string =>
    formatTimestamp(fromNanoseconds((BigInt(count) * BigInt(unit)) % 86_400_000_000_000n)).split(' ')[1];
  return converted(integersAs(BIGINT, element), STRING, rowByRow(STRING, timeOfDay));
}

function shifted(leaf: Leaf, shift: TimeShift | undefined): Leaf {
  return shift
    ? converted(leaf, TIMESTAMP, (times, allocator) => shiftTimes(times as FixedVector, shift, allocator))
    : leaf;
}

/** Two's complement, with the highest byte first. */
function signedOf(bytes: Uint8Array): Exact {
  return exact(BigInt.asIntN(8 * bytes.length, BigInt(`0x0${Buffer.from(bytes).toString('hex')}`)));
}

function uuidOf(bytes: Uint8Array): string {
  return Buffer.from(bytes)
    .toString('hex')
    .replace(/(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
}

/** A float of sixteen bits: a sign, five of exponent and ten of fraction. */
function halfOf([low, high]: Uint8Array): number {
  const [sign, exponent, fraction] = [high >> 7 ? -1 : 1, (high >> 2) & 31, ((high & 3) << 8) | low];
  if (exponent === 31) return fraction === 0 ? sign * Number.POSITIVE_INFINITY : Number.NaN;
  return sign * (exponent === 0 ? fraction * 2 ** -24 : (1024 + fraction) * 2 ** (exponent - 25));
}
