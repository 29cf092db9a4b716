// What a file's dates and times mean depends on who wrote it, which the footer's properties tell.
import { localZone, localZoneId, namedZone, type TimeZone } from '../../../time/zone';
import { DATE } from '../../../types';
import type { Int32Vector } from '../../../vectors';
import { changeCalendar, daysFromHybrid, FIRST_GREGORIAN_DAY } from '../../columnar/calendar';
import { type Conversion, rowByRow } from '../../columnar/conversion';
import { extremesOf } from '../../columnar/extremes';
import type { TimeShift } from '../../columnar/time-shifts';
import { type FileMetaData, HIVE_ROOT, PROLEPTIC_DATES, WRITER_ZONE } from '../metadata/structures';

/** From stored times to what a clock showed, in the Gregorian calendar. A shift is absent if it would do nothing. */
export interface Clock {
  readonly dates: Conversion;
  int96Shift(): TimeShift | undefined;
  int64Shift(isInstant: boolean): TimeShift | undefined;
}

/** Hive takes an INT96 for an instant only if Java's library wrote it, unless `areInt96sInstants` says that all are. */
export function clockOf({ schema, createdBy, properties = [] }: FileMetaData, areInt96sInstants = false): Clock {
  const property = (name: string): string | undefined => {
    const found = properties.find(({ key }) => key === name);
    return found && String(found.value ?? '');
  };
  const isFromJava = createdBy?.startsWith('parquet-mr') ?? false;
  const isFromHive = isFromJava && schema[0].name === HIVE_ROOT;
  const isFromSpark = property('org.apache.spark.sql.parquet.row.metadata') !== undefined;
  const sparkVersion = Number.parseFloat(property('org.apache.spark.version') ?? '2');
  const isLegacySpark = (since: number, mark: string): boolean =>
    isFromSpark && (sparkVersion < since || property(mark) !== undefined);
  const zoneId = property(WRITER_ZONE);
  const hasHybridDates =
    isLegacySpark(3, 'org.apache.spark.legacyDateTime') || (isFromHive && property(PROLEPTIC_DATES) !== 'true');
  const hasHybridInt96s = isLegacySpark(3.1, 'org.apache.spark.legacyINT96') || (isFromHive && zoneId === undefined);
  return {
    dates: hasHybridDates ? datesFromHybrid : (dates) => dates,
    int96Shift: () => shiftOf(isFromJava || areInt96sInstants ? zoneOf(zoneId) : undefined, hasHybridInt96s),
    int64Shift: (isInstant) => shiftOf(isInstant ? zoneOf(zoneId) : undefined, hasHybridDates && isFromSpark),
  };
}

/** Since version 3.1, Hive shows times as they were in the zone that the file names. It gives nothing for UTC. */
function zoneOf(id: string | undefined): TimeZone | undefined {
  if (id === undefined) return localZone;
  if (/^(Etc\/)?(UTC|GMT)$/.test(id)) return undefined;
  return id === localZoneId() ? localZone : (namedZone(id) ?? localZone);
}

function shiftOf(zone: TimeZone | undefined, isHybrid: boolean): TimeShift | undefined {
  if (!isHybrid) return zone;
  return (seconds) => changeCalendar(seconds + (zone?.(seconds) ?? 0), daysFromHybrid) - seconds;
}

const datesFromHybrid: Conversion = (dates, allocator) => {
  const isModern = dates.length === 0 || extremesOf(dates as Int32Vector, allocator).values[0] >= FIRST_GREGORIAN_DAY;
  return isModern ? dates : rowByRow(DATE, daysFromHybrid)(dates, allocator);
};
