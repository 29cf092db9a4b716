// Date patterns in the form that `kernel/functions/time-patterns.ts` runs. It knows the numbers and the short month names.
import { encodeText } from '../../memory/raw-bytes';
import { SECONDS_PER_DAY } from '../../time';
import { isDatePattern, MONTH_NAMES, type PatternField, tokenizePattern } from '../../time/pattern/tokens';
import type { Value } from '../../types/values';

/** As the kernel numbers them. Those from `Millisecond` on are only for patterns. */
export enum TimePart {
  EpochDay,
  Year,
  YearOfCentury,
  Quarter,
  Month,
  Day,
  Weekday,
  Hour,
  Minute,
  Second,
  Millisecond,
  MonthName,
  Fraction,
  Literal,
}

type Step = readonly [part: TimePart, widthOrByte: number];

export interface KernelPattern {
  readonly steps: Uint8Array;
  readonly stepCount: number;
  /** The most bytes that it prints. */
  readonly longest: number;
  /** The seconds in a day or in an hour, if it has no finer part. */
  readonly period: number | undefined;
}

const PARTS: Partial<Record<PatternField['letter'], TimePart>> = {
  y: TimePart.Year,
  M: TimePart.Month,
  d: TimePart.Day,
  H: TimePart.Hour,
  m: TimePart.Minute,
  s: TimePart.Second,
  S: TimePart.Millisecond,
};

const MAX_PATTERN_LENGTH = 100;
const MAX_DIGITS = 4;

function partOf({ letter, count }: PatternField): TimePart | undefined {
  if (letter === 'M' && count >= 3) return count === 3 ? TimePart.MonthName : undefined;
  return letter === 'y' && count === 2 ? TimePart.YearOfCentury : PARTS[letter];
}

function stepsOf(
  pattern: Value | undefined,
  stepOf: (field: PatternField, isAbutted: boolean) => Step | undefined,
): Step[] | undefined {
  if (typeof pattern !== 'string' || pattern.length > MAX_PATTERN_LENGTH || !isDatePattern(pattern)) return undefined;
  const steps = tokenizePattern(pattern).flatMap((token, index, tokens) =>
    typeof token === 'string'
      ? Array.from(encodeText(token), (byte): Step => [TimePart.Literal, byte])
      : [stepOf(token, typeof tokens[index + 1] === 'object')],
  );
  return steps.includes(undefined) ? undefined : (steps as Step[]);
}

function periodOf(steps: readonly Step[]): number | undefined {
  const has = (...parts: TimePart[]): boolean => steps.some(([part]) => parts.includes(part));
  if (has(TimePart.Minute, TimePart.Second, TimePart.Millisecond, TimePart.Fraction)) return undefined;
  return has(TimePart.Hour) ? 3600 : SECONDS_PER_DAY;
}

function patternOf(steps: readonly Step[]): KernelPattern {
  const names = Buffer.from(MONTH_NAMES.map((name) => `${name.slice(0, 3)}\0`).join(''));
  const widths = steps.map(([part, width]) => (part === TimePart.Literal ? 1 : Math.max(width, MAX_DIGITS)));
  return {
    steps: Uint8Array.of(...steps.flat(), ...names),
    stepCount: steps.length,
    longest: widths.reduce((sum, width) => sum + width, 0),
    period: periodOf(steps),
  };
}

function printingStep(field: PatternField): Step | undefined {
  const part = partOf(field);
  return part === undefined ? undefined : [part, field.count];
}

/** Gives `undefined` unless the pattern is a constant that the kernel can print. */
export function printingPattern(pattern: Value | undefined): KernelPattern | undefined {
  const steps = stepsOf(pattern, printingStep);
  return steps && patternOf(steps);
}

/** Gives `undefined` unless the pattern is a constant that the kernel can read. */
export function readingPattern(pattern: Value | undefined): KernelPattern | undefined {
  const letters = new Set<string>();
  const steps = stepsOf(pattern, (field, isAbutted) => {
    const { letter, count } = field;
    const part = partOf(field);
    // A year of two digits depends on today's date.
    if (part === undefined || letters.has(letter) || (letter === 'y' && count <= 2)) return undefined;
    letters.add(letter);
    return [part, isAbutted ? count : 0];
  });
  return steps && patternOf(steps);
}

export const LEADING_DATE = readingPattern('yyyy-MM-dd') as KernelPattern;
export const LEADING_TIMESTAMP = readingPattern('yyyy-MM-dd HH:mm:ss') as KernelPattern;

/** How a cast to STRING prints a DATE or a TIMESTAMP. */
export function castPattern(kind: 'date' | 'timestamp'): KernelPattern {
  const steps = stepsOf(kind === 'date' ? 'yyyy-MM-dd' : 'yyyy-MM-dd HH:mm:ss', printingStep) as Step[];
  return patternOf(kind === 'date' ? steps : [...steps, [TimePart.Fraction, '.123456789'.length]]);
}
