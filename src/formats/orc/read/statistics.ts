// What a reader can learn from the statistics of a file, a stripe or a row group.
import { SECONDS_PER_DAY } from '../../../time';
import { type DataType, isInteger, sameType } from '../../../types';
import { parseDecimal } from '../../../types/decimal';
import { type ColumnStatistics, magnitudeOf } from '../../../types/statistics';
import type { Exact } from '../../../types/values';
import { daysFromHybrid, FIRST_GREGORIAN_DAY } from '../../columnar/calendar';
import { readingFile } from '../../columnar/errors';
import type { ColumnBounds } from '../../format';
import { BINARY_TOTAL, RANGE, STATISTICS, TIMESTAMP_RANGE, WRITER_VERSION } from '../layout';
import { Message } from '../protobuf';
import { type FileColumn, subtreeOf } from '../schema';
import { findChild, positionalLevelsOf } from './evolution';
import type { OrcFile } from './file';

type Range = readonly [min: Exact | null | undefined, max: Exact | null | undefined];

/** Around a change of the clocks, the earliest instant need not have the earliest time. Writers round, too. */
const TIMESTAMP_MARGIN_MICROS = 2 * 3600e6 + 1e6;

/** Whether the file's statistics order the values as the table's type does. */
export function isComparable(column: FileColumn, type: DataType): boolean {
  return column.kind !== 'instant' && (sameType(column.type, type) || (isInteger(column.type) && isInteger(type)));
}

export function rulesOut(
  file: OrcFile,
  column: FileColumn,
  statistics: Uint8Array | undefined,
  bounds: ColumnBounds,
): boolean {
  if (!statistics) return false;
  const message = new Message(statistics);
  if (message.has(STATISTICS.values) && message.number(STATISTICS.values) === 0) return true;
  const [min, max] = rangeOf(file, column.type, message) ?? [];
  return (max ?? Number.POSITIVE_INFINITY) < bounds.min || (min ?? Number.NEGATIVE_INFINITY) > bounds.max;
}

function rangeOf(file: OrcFile, type: DataType, statistics: Message): Range | undefined {
  const ends = [RANGE.min, RANGE.max] as const;
  const both = (read: (field: number) => Range[0], [min, max]: readonly number[] = ends): Range => [
    read(min),
    read(max),
  ];
  switch (type.kind) {
    case 'float':
    case 'double': {
      // A NaN may be left out of the bounds, or spoil them, but it shows in the sum.
      const range = statistics.message(STATISTICS.double);
      return range && Number.isFinite(range.double(RANGE.sum)) ? both((field) => range.double(field)) : undefined;
    }
    case 'decimal': {
      const range = statistics.message(STATISTICS.decimal);
      if (!range || file.writerVersion === WRITER_VERSION.utcTimestampBounds) return undefined;
      return both((field) => parseDecimal(range.texts(field).at(-1) ?? '', type));
    }
    case 'date': {
      const range = statistics.message(STATISTICS.date);
      const toDays = file.hasHybridCalendar ? daysFromHybrid : Number;
      return range && both((field) => (range.has(field) ? toDays(Number(range.signed(field))) : undefined));
    }
    case 'timestamp': {
      const range = statistics.message(STATISTICS.timestamp);
      const [min, max] = [TIMESTAMP_RANGE.minUtc, TIMESTAMP_RANGE.maxUtc].map(
        (field) => 1000 * Number(range?.signed(field)),
      );
      const isGregorian = min > (FIRST_GREGORIAN_DAY + 1) * SECONDS_PER_DAY * 1e6;
      return isGregorian ? [min - TIMESTAMP_MARGIN_MICROS, max + TIMESTAMP_MARGIN_MICROS] : undefined;
    }
    default: {
      const range = statistics.message(STATISTICS.integer);
      return range && both((field) => range.signed(field));
    }
  }
}

/** What the footer says of a column's values, for the planner's estimates. It has no count of the different ones. */
export function columnStatistics(file: OrcFile, name: string, index: number): ColumnStatistics | undefined {
  const column = findChild(file.root, name, positionalLevelsOf(file.root, 0) > 0 ? index : undefined);
  const statistics = column && file.statistics[column.id];
  if (!statistics) return undefined;
  return readingFile(file.name, 'ORC', () => {
    const message = new Message(statistics);
    const [min, max] = (rangeOf(file, column.type, message) ?? []).map((bound) => magnitudeOf(bound, column.type));
    const nulls = message.has(STATISTICS.values) ? file.rows - message.number(STATISTICS.values) : undefined;
    return { min, max, nulls };
  });
}

/** About how many bytes a column takes for each row once it is decoded. */
export function bytesPerRow(file: OrcFile, column: FileColumn): number {
  let bytes = 0;
  for (const { id } of subtreeOf(column)) {
    const statistics = new Message(file.statistics[id] ?? new Uint8Array(0));
    const text = statistics.message(STATISTICS.string)?.signed(RANGE.sum);
    const binary = statistics.message(STATISTICS.binary)?.signed(BINARY_TOTAL.sum);
    bytes += 8 * Math.max(file.rows, statistics.number(STATISTICS.values)) + Math.max(0, Number(text ?? binary ?? 0));
  }
  return bytes / Math.max(1, file.rows);
}
