import { textParser } from '../../casts/text-forms';
import { type Json, JsonNumber, jsonText } from '../../text/json';
import { daysOf } from '../../time';
import { parseIsoTimestamp } from '../../time/iso';
import { type DataType, type Field, isInteger, isNumeric, isText, type MapType } from '../../types';
import type { Value } from '../../types/values';
import { readMoment } from '../bare/dates';
import { isDouble, readNumeral } from '../bare/numbers';
import { timestampFormatsParser } from '../serde/timestamp-formats';
import type { OpenxOptions } from '../spec';
import { KeyMatcher } from './keys';

/** Gives `undefined` for JSON that does not fit the type. */
export type JsonConverter = (json: Json) => Value | undefined;

export interface JsonConversion {
  /** The type was guessed, so whatever would lose a digit or a key, or is of another kind, does not fit. */
  readonly exact: boolean;
  readonly timestampFormats?: string;
  readonly openx?: OpenxOptions;
}

export function jsonConverter(type: DataType, conversion: JsonConversion): JsonConverter {
  const convert = presentConverter(type, conversion);
  return (json) => (json === null ? null : convert(json));
}

function presentConverter(type: DataType, conversion: JsonConversion): JsonConverter {
  if (isNumeric(type)) return numberConverter(type, conversion.exact);
  const parse = textParser(type);
  if (isText(type)) return (json) => parse(typeof json === 'string' ? json : jsonText(json));
  switch (type.kind) {
    case 'array': {
      const element = jsonConverter(type.element, conversion);
      return (json) => {
        if (Array.isArray(json)) return ifAllFit(json.map(element));
        // OpenX takes a single value for an array of one.
        return conversion.openx && ifAllFit([element(json)]);
      };
    }
    case 'map':
      return mapConverter(type, conversion);
    case 'struct':
      return structConverter(type.fields, conversion);
    case 'boolean':
      return (json) => {
        if (typeof json === 'boolean') return json;
        const isWord = !conversion.exact && typeof json === 'string' && /^(true|false)$/i.test(json);
        return isWord ? /^t/i.test(json) : undefined;
      };
    case 'binary':
      return (json) => (typeof json === 'string' ? new Uint8Array(Buffer.from(json, 'base64')) : undefined);
    default: {
      const parseFormatted = timestampFormatsParser(conversion.timestampFormats);
      return (json) => {
        const text = typeof json === 'string' ? json : jsonText(json);
        const time = parseFormatted(text);
        if (time !== null) return type.kind === 'date' ? daysOf(time) : time;
        const clockTime =
          type.kind === 'timestamp' ? (parseIsoTimestamp(text) ?? readMoment(text, undefined)?.time) : undefined;
        return clockTime ?? (conversion.exact ? null : parse(text.replace(/(?<=\d)T(?=\d)/, ' '))) ?? undefined;
      };
    }
  }
}

function ifAllFit(values: (Value | undefined)[]): Value[] | undefined {
  return values.includes(undefined) ? undefined : (values as Value[]);
}

/** A number of this many characters or fewer has a double to itself. */
const SHORT_NUMBER = 15;

/** The number in its simplest spelling, in which `1.0` and `1e3` are whole. A long one keeps all its digits. */
export function numeralOf({ text }: JsonNumber): string {
  return text.length > SHORT_NUMBER && /^-?[\d.]{16}/.test(text) ? text : String(Number(text));
}

function numberConverter(type: DataType, exact: boolean): JsonConverter {
  const parse = textParser(type);
  const isExactly = (text: string): boolean => {
    const numeral = readNumeral(text, '.');
    if (!numeral) return false;
    if (type.kind === 'double') return isDouble(numeral);
    return !numeral.floating && numeral.decimals <= (type.kind === 'decimal' ? type.scale : 0);
  };
  return (json) => {
    if (json instanceof JsonNumber && json.text.length <= SHORT_NUMBER) {
      const value = Number(json.text);
      if (type.kind === 'double') return value;
      if (type.kind === 'float') return Math.fround(value);
      if (type.kind === 'bigint' && Number.isSafeInteger(value)) return value + 0;
    }
    const text = json instanceof JsonNumber ? numeralOf(json) : typeof json === 'string' && !exact ? json : undefined;
    if (text === undefined || (exact && !isExactly(text))) return undefined;
    return isInteger(type) && /\.\d*[1-9]/.test(text) ? undefined : (parse(text) ?? undefined);
  };
}

function mapConverter(type: MapType, conversion: JsonConversion): JsonConverter {
  const convertKey = jsonConverter(type.key, { ...conversion, exact: false });
  const convertValue = jsonConverter(type.value, conversion);
  const lowersKeys = conversion.openx?.caseSensitive === false;
  return (json) => {
    if (!(json instanceof Map)) return undefined;
    const keys = ifAllFit(Array.from(json.keys(), (key) => convertKey(lowersKeys ? key.toLowerCase() : key)));
    const values = ifAllFit(Array.from(json.values(), convertValue));
    return keys && values && new Map(keys.map((key, index) => [key, values[index]]));
  };
}

function structConverter(fields: readonly Field[], conversion: JsonConversion): JsonConverter {
  const converters = fields.map(({ type }) => jsonConverter(type, conversion));
  const keys = new KeyMatcher(
    fields.map(({ name }) => name),
    conversion.openx,
  );
  const convertAll = (members: readonly (Json | undefined)[]): Value | undefined =>
    ifAllFit(converters.map((convert, place) => convert(members[place] ?? null)));
  return (json) => {
    // OpenX takes an array for the fields in order.
    if (!(json instanceof Map)) return conversion.openx && Array.isArray(json) ? convertAll(json) : undefined;
    let losesKey = false;
    const members = keys.pick(json, () => {
      losesKey = true;
    });
    return losesKey && conversion.exact ? undefined : convertAll(members);
  };
}
