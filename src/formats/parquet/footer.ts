import type { FileMetaData, Statistics } from 'hyparquet';
import { HiveletError } from '../../errors';
import { type OpenFile, readAtOnce } from '../../storage';
import { type DataType, isFloating } from '../../types';
import { foreignFileError } from '../foreign';
import type { ColumnBounds } from '../format';
import { decoding, type Library } from './library';

const MAGIC = 'PAR1';
/** The footer's length, and the magic. */
const TRAILER_BYTES = 8;

/** Statistics come as the numbers that stand for dates and timestamps here. */
const STATISTICS_PARSERS = {
  dateFromDays: (days: number): number => days,
  timestampFromMilliseconds: (millis: bigint): bigint => millis * 1000n,
  timestampFromMicroseconds: (micros: bigint): bigint => micros,
  timestampFromNanoseconds: (nanos: bigint): bigint => nanos / 1000n,
};

/** More than any time zone is ahead of UTC, or behind it. */
const DAY_MICROS = 86_400e6;

export function readBytes(file: OpenFile, offset: number, length: number): Buffer {
  const bytes = Buffer.allocUnsafeSlow(length);
  return bytes.subarray(0, readAtOnce(file, offset, bytes));
}

export function readFooter(library: Library, file: OpenFile): FileMetaData {
  const trailer = readBytes(file, Math.max(0, file.size - TRAILER_BYTES), TRAILER_BYTES);
  const length = trailer.toString('latin1', 4) === MAGIC ? trailer.readUInt32LE(0) + TRAILER_BYTES : file.size;
  if (length >= file.size) throw notParquet(file);
  const footer = readBytes(file, file.size - length, length).buffer as ArrayBuffer;
  return decoding(file.name, () => {
    const metadata = library.parquetMetadata(footer, { parsers: STATISTICS_PARSERS, geoparquet: false });
    const rows = metadata.row_groups.reduce((sum, group) => sum + group.num_rows, 0n);
    const isSound = rows === metadata.num_rows && metadata.schema.every(({ name }) => typeof name === 'string');
    if (!isSound) throw new Error('its footer is damaged');
    return metadata;
  });
}

function notParquet(file: OpenFile): HiveletError {
  const head = readBytes(file, 0, 16);
  if (head.toString('latin1').startsWith(MAGIC)) {
    return new HiveletError('data', `${file.name} is not a whole Parquet file: its footer is missing or damaged`);
  }
  return foreignFileError(file.name, head) ?? new HiveletError('data', `${file.name} is not a Parquet file`);
}

/** Whether a column's statistics show that none of its values is within the bounds. */
export function liesOutside(statistics: Statistics | undefined, type: DataType, bounds: ColumnBounds): boolean {
  // The older `min` and `max` order bytes as if they were signed, so they mislead about decimals.
  const older = type.kind === 'decimal' ? undefined : statistics;
  const [least, most] = [statistics?.min_value ?? older?.min, statistics?.max_value ?? older?.max].map((value) =>
    typeof value === 'number' || typeof value === 'bigint' ? Number(value) : Number.NaN,
  );
  // Statistics leave out NaN, which Hive orders above every number.
  if (isFloating(type) && bounds.max === Number.POSITIVE_INFINITY) return false;
  // The library has divided a decimal by its scale, in floating point.
  const unit = type.kind === 'decimal' ? 10 ** type.scale : 1;
  const slack = type.kind === 'timestamp' ? DAY_MICROS : Math.max(Math.abs(least), Math.abs(most)) * unit * 1e-14;
  return least * unit - slack > bounds.max || most * unit + slack < bounds.min;
}
