import { nanosOf, secondsOf, timestampOf, timestampOfMillis } from '../../time';
import { strictDateParser } from '../../time/pattern';
import { toWallClock } from '../../time/zone';
import type { Nanos } from '../../types/values';

type TimestampParser = (text: string) => Nanos | null;

const parseMillis: TimestampParser = (text) =>
  /^-?\d{1,15}(\.\d*)?$/.test(text) ? toWallClock(timestampOfMillis(Number.parseInt(text, 10))) : null;

/** Hive reads these patterns with Joda-Time, which keeps only milliseconds. */
function patternParser(pattern: string): TimestampParser {
  const parse = strictDateParser(pattern);
  return (text) => {
    const time = parse(text);
    return time === null ? null : timestampOf(secondsOf(time), nanosOf(time) - (nanosOf(time) % 1e6));
  };
}

/** Tries the patterns of a table's `timestamp.formats` in turn. A comma inside a pattern has a backslash before it. */
export function timestampFormatsParser(formats: string | undefined): TimestampParser {
  const patterns = formats ? formats.split(/(?<!\\),/).map((pattern) => pattern.replaceAll('\\,', ',')) : [];
  const parsers = patterns.map((pattern) =>
    pattern.toLowerCase() === 'millis' ? parseMillis : patternParser(pattern),
  );
  return (text) => parsers.reduce<Nanos | null>((time, parse) => time ?? parse(text), null);
}
