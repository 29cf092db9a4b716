// Hive's `printf` is Java's `Formatter`, so its conversions, flags and errors are Java's, and not those of C.
import { castFunction } from '../../casts';
import { hiveHasher } from '../../casts/hive-hash';
import { displayFormatter } from '../../casts/text-forms';
import { HiveletError } from '../../errors';
import { type DataType, DOUBLE, isFloating, isInteger, isText, STRING, TIMESTAMP, typeName } from '../../types';
import { bitsOf } from '../../types/exact';
import type { Exact, Nanos, Value } from '../../types/values';
import type { ScalarBinding } from '../definition';
import { rememberLast } from '../remember';
import { type CallSite, scalar } from '../signature';
import { checkResultSize } from '../text/characters';
import { fixed, general, hexadecimal, scientific } from './numbers';
import { timeField } from './times';

/** One `%[index$][flags][width][.precision]conversion` of a format. */
interface Specifier {
  readonly text: string;
  readonly flags: string;
  readonly width: number;
  readonly precision: number | undefined;
  /** In small letters. */
  readonly conversion: string;
}

type Printer = (value: never) => string;

const SYNTAX = /%(?:(\d+)\$)?([-#+ 0,(<]*)(\d+)?(?:\.(\d+))?([tT]?.?)|[^%]+/gs;
const FLOATING = new Map(Object.entries({ f: fixed, e: scientific, g: general, a: hexadecimal }));
const RADIXES = new Map(Object.entries({ d: 10, o: 8, x: 16 }));

function refuse(message: string, hint?: string): never {
  throw new HiveletError('data', `printf ${message}`, { hint });
}

function signed({ flags, width }: Specifier, isNegative: boolean, magnitude: string, radixMark = ''): string {
  const positive = flags.includes('+') ? '+' : flags.includes(' ') ? ' ' : '';
  const [before, after] = isNegative ? (flags.includes('(') ? ['(', ')'] : ['-', '']) : [positive, ''];
  const grouped = flags.includes(',')
    ? magnitude.replace(/^\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ','))
    : magnitude;
  const room = flags.includes('0') && magnitude !== 'Infinity' ? width - (before + radixMark + after).length : 0;
  return before + radixMark + grouped.padStart(room, '0') + after;
}

function integerPrinter(specifier: Specifier, radix: number, type: DataType): Printer {
  if (radix === 10) return (value: Exact) => signed(specifier, value < 0, String(value < 0 ? -value : value));
  const mark = specifier.flags.includes('#') ? (radix === 8 ? '0' : '0x') : '';
  return (value: Exact) => signed(specifier, false, BigInt.asUintN(bitsOf(type), BigInt(value)).toString(radix), mark);
}

function floatingPrinter(specifier: Specifier, spell: typeof fixed, type: DataType): Printer {
  const { flags, precision, conversion } = specifier;
  const toDouble = castFunction(type, DOUBLE);
  return (given) => {
    const value = toDouble?.(given) as number;
    if (Number.isNaN(value)) return 'NaN';
    const isNegative = value < 0 || Object.is(value, -0);
    if (!Number.isFinite(value)) return signed(specifier, isNegative, 'Infinity');
    const digits = spell(Math.abs(value), precision);
    const pointed = flags.includes('#') && !digits.includes('.') ? digits.replace(/^\d+/, '$&.') : digits;
    return signed(specifier, isNegative, pointed, conversion === 'a' ? '0x' : '');
  };
}

/** Java's `toString` of the object that Hive passes for the type. */
function textPrinter(type: DataType): (value: Value) => string {
  if (type.kind === 'decimal') {
    const [toDouble, format] = [castFunction(type, DOUBLE), displayFormatter(DOUBLE)];
    return (value) => format(toDouble?.(value as never) ?? null);
  }
  const format = displayFormatter(type);
  return type.kind === 'timestamp' ? (value) => format(value).replace(/:\d\d$/, '$&.0') : format;
}

/** How to print a value that is not NULL. It is `undefined` if the conversion does not take the type. */
function printerOf(specifier: Specifier, type: DataType): Printer | undefined {
  const { conversion, precision, text } = specifier;
  const [radix, spell] = [RADIXES.get(conversion), FLOATING.get(conversion)];
  if (radix) return isInteger(type) ? integerPrinter(specifier, radix, type) : undefined;
  if (spell) return isFloating(type) || type.kind === 'decimal' ? floatingPrinter(specifier, spell, type) : undefined;
  switch (conversion) {
    case 's': {
      const print = textPrinter(type);
      return (value) => print(value).slice(0, precision);
    }
    case 'b':
      return (value) => String(value !== false).slice(0, precision);
    case 'h': {
      const hash = javaHasher(type);
      return (value) => (hash(value) >>> 0).toString(16).slice(0, precision);
    }
    case 'c':
      if (!isInteger(type)) return undefined;
      return (code: Exact) =>
        code >= 0 && code <= 0x10ffff ? String.fromCodePoint(Number(code)) : refuse(`has no character for ${code}`);
    case 't': {
      const toTime = ['timestamp', 'date', 'bigint'].includes(type.kind) ? castFunction(type, TIMESTAMP) : undefined;
      const field = (time: Nanos | null): string | undefined =>
        time === null ? 'null' : timeField(time, text.slice(-1));
      return toTime && ((value) => field(toTime(value) as Nanos | null) ?? refuse(`does not know ${text}`));
    }
    default:
      return refuse(`does not know ${text}`, 'write %% for a percent sign');
  }
}

/** Java's `hashCode`. Hive's own hash is the same for numbers. */
function javaHasher(type: DataType): (value: never) => number {
  if (type.kind === 'boolean') return (value: boolean) => (value ? 1231 : 1237);
  if (!isText(type)) return hiveHasher(type);
  return (text: string) => text.split('').reduce((hash, unit) => (Math.imul(hash, 31) + unit.charCodeAt(0)) | 0, 0);
}

function compileFormat(format: string, types: readonly DataType[]): ((values: readonly Value[]) => string)[] {
  let next = 0;
  let index = -1;
  return Array.from(format.matchAll(SYNTAX), ([text, position, flags, width, precision, letters]) => {
    if (letters === undefined) return () => text;
    const conversion = letters.slice(0, 1).toLowerCase();
    const specifier = {
      text,
      flags,
      conversion,
      width: Number(width ?? 0),
      precision: precision ? Number(precision) : undefined,
    };
    checkResultSize('printf', Math.max(specifier.width, specifier.precision ?? 0));
    const finish = (printed: string): string => {
      const cased = letters[0] === conversion ? printed : printed.toUpperCase();
      return flags.includes('-') ? cased.padEnd(specifier.width) : cased.padStart(specifier.width);
    };
    if (letters === '%' || letters === 'n') return () => (letters === 'n' ? '\n' : '%');

    if (!flags.includes('<')) index = position ? Number(position) - 1 : next++;
    const at = index;
    const type = types[at] ?? refuse(`has no argument for ${text}`, 'write %% for a percent sign');
    const print = printerOf(specifier, type);
    const forNull = (conversion === 'b' ? 'false' : 'null').slice(0, specifier.precision);
    return (values) => {
      if (values[at] === null) return finish(forNull);
      return finish(print?.(values[at] as never) ?? refuse(`cannot print ${typeName(type)} with ${text}`));
    };
  });
}

function bindPrintf(site: CallSite): ScalarBinding {
  site.arity(1, Infinity);
  site.expect(0, isText, 'a string');
  const types = site.types.map((_, index) => site.primitive(index)).slice(1);
  const compile = rememberLast((format: string) => compileFormat(format, types));
  return {
    parameters: [STRING, ...types],
    result: STRING,
    acceptsNulls: true,
    call: (format: string | null, ...values: Value[]): Value =>
      format === null ? null : compile(format).reduce((text, part) => text + part(values), ''),
  };
}

export const printf = scalar('printf', {
  usage: 'printf(format, x, ...)',
  doc: "Formats values as Java's `String.format` does: `%s`, `%d`, `%x`, `%f`, `%e`, `%g`, `%tF` and so on, with flags, width and precision.",
  examples: [["printf('%-5s|%,d|%.2f', 'wax', 12000, 1.005D)", 'wax  |12,000|1.01']],
  bind: bindPrintf,
});
