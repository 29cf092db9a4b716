// What a file's dates and times mean depends on who wrote it, which the properties in its header tell.
import { localZone, localZoneId, namedZone, type TimeZone } from '../../time/zone';

export const WRITER_ZONE = 'writer.time.zone';
export const PROLEPTIC = 'writer.proleptic';

export interface Clock {
  /** The zone in which an instant is shown. It is absent for UTC. */
  readonly zone?: TimeZone;
  /** Days before October 1582 are counted in the Julian calendar. */
  readonly isHybrid: boolean;
}

/** Hive 2 leaves no mark in its files, so `isHybrid` says what to take an unmarked one for. */
export function clockOf(properties: ReadonlyMap<string, string>, isHybrid = false): Clock {
  return { zone: zoneOf(properties.get(WRITER_ZONE)), isHybrid: hasHybridMark(properties) ?? isHybrid };
}

function hasHybridMark(properties: ReadonlyMap<string, string>): boolean | undefined {
  if (properties.has(PROLEPTIC)) return properties.get(PROLEPTIC) !== 'true';
  const sparkVersion = properties.get('org.apache.spark.version');
  if (sparkVersion === undefined) return undefined;
  return Number.parseFloat(sparkVersion) < 3 || properties.has('org.apache.spark.legacyDateTime');
}

/** Since version 3.1, Hive shows times as they were in the zone that the file names. */
function zoneOf(id: string | undefined): TimeZone | undefined {
  if (id === undefined) return localZone;
  if (/^(Etc\/)?(UTC|GMT)$/.test(id)) return undefined;
  return id === localZoneId() ? localZone : (namedZone(id) ?? localZone);
}
