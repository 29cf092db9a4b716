// The names that the letter `z` of a date pattern reads and prints, such as `ICT` and `Indochina Time`.
import { SECONDS_PER_DAY } from '..';
import { localZone, namedZone, type TimeZone } from '../zone';
import { ZONE_TABLE } from './zone-table';

interface Names {
  readonly short: string;
  readonly long: string;
}

interface NamedZones {
  readonly standard: Names;
  readonly summer: Names;
  readonly ids: readonly string[];
}

const HALF_A_YEAR = 182 * SECONDS_PER_DAY;

function readTable(): NamedZones[] {
  return ZONE_TABLE.split('\n').map((line) => {
    const [short, long, summerShort, summerLong, ids] = line.split('|');
    return { standard: { short, long }, summer: { short: summerShort, long: summerLong }, ids: ids.split(' ') };
  });
}

function localNames(table: readonly NamedZones[]): NamedZones | undefined {
  const id = new Intl.DateTimeFormat().resolvedOptions().timeZone;
  return table.find(({ ids }) => ids.includes(id));
}

/** The platform does not say whether an offset is summer time. It is, if clocks are behind it in both nearby winters. */
function standardOffset(zone: TimeZone, instant: number): number {
  return Math.min(zone(instant), Math.max(zone(instant - HALF_A_YEAR), zone(instant + HALF_A_YEAR)));
}

/** A name fixes the season: `PST` is eight hours behind even in July. */
function zoneInSeason(zone: TimeZone, isSummer: boolean): TimeZone {
  return (instant) => {
    if (!isSummer) return standardOffset(zone, instant);
    return Math.max(zone(instant), Math.min(zone(instant - HALF_A_YEAR), zone(instant + HALF_A_YEAR)));
  };
}

/** Each name in upper case, in the order in which Java tries them: those of the local zone come first. */
export function zonesByName(): Map<string, () => TimeZone> {
  const table = readTable();
  const zones = new Map<string, () => TimeZone>();
  const add = ({ standard, summer }: NamedZones, load: () => TimeZone): void => {
    for (const [index, name] of [standard.long, standard.short, summer.long, summer.short].entries()) {
      if (!zones.has(name.toUpperCase())) zones.set(name.toUpperCase(), () => zoneInSeason(load(), index > 1));
    }
  };
  const local = localNames(table);
  if (local) add(local, () => localZone);
  for (const entry of table) add(entry, () => namedZone(entry.ids[0]) ?? (() => 0));
  return zones;
}

/** Gives the local zone's name at an instant, unless it has none. */
export function localZoneNamer(length: keyof Names): ((instant: number) => string) | undefined {
  const names = localNames(readTable());
  if (!names) return undefined;
  return (instant) => (localZone(instant) > standardOffset(localZone, instant) ? names.summer : names.standard)[length];
}
