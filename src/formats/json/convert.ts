import { textParser } from '../../casts/text-forms';
import { daysOf } from '../../time';
import { type DataType, type Field, isInteger, isNumeric, isText, type MapType } from '../../types';
import type { Value } from '../../types/values';
import { isDouble, readNumeral } from '../bare/numbers';
import { timestampFormatsParser } from '../serde/timestamp-formats';
import { isJsonObject, type Json, type JsonObject, jsonText, numberText } from './parse';

/** Gives `undefined` for JSON that does not fit the type. */
export type JsonConverter = (json: Json) => Value | undefined;

export interface Conversion {
  /** The type was guessed, so whatever would lose a digit or a key, or is of another kind, does not fit. */
  readonly exact: boolean;
  readonly timestampFormats?: string;
}

export function jsonConverter(type: DataType, conversion: Conversion): JsonConverter {
  const convert = presentConverter(type, conversion);
  return (json) => (json === null ? null : convert(json));
}

function presentConverter(type: DataType, conversion: Conversion): JsonConverter {
  if (isNumeric(type)) return numberConverter(type, conversion.exact);
  const parse = textParser(type);
  if (isText(type)) return (json) => parse(typeof json === 'string' ? json : jsonText(json));
  switch (type.kind) {
    case 'array': {
      const element = jsonConverter(type.element, conversion);
      return (json) => (Array.isArray(json) ? ifAllFit(json.map(element)) : undefined);
    }
    case 'map':
      return mapConverter(type, conversion);
    case 'struct':
      return structConverter(type.fields, conversion);
    case 'boolean':
      return (json) => {
        if (typeof json === 'boolean') return json;
        return !conversion.exact && /^(true|false)$/i.test(String(json)) ? /^t/i.test(String(json)) : undefined;
      };
    case 'binary':
      return (json) => (typeof json === 'string' ? new Uint8Array(Buffer.from(json, 'base64')) : undefined);
    default: {
      const parseFormatted = timestampFormatsParser(conversion.timestampFormats);
      return (json) => {
        const text = typeof json === 'string' ? json : jsonText(json);
        const time = parseFormatted(text);
        if (time !== null) return type.kind === 'date' ? daysOf(time) : time;
        return (conversion.exact ? null : parse(text.replace(/(?<=\d)T(?=\d)/, ' '))) ?? undefined;
      };
    }
  }
}

function ifAllFit(values: (Value | undefined)[]): Value[] | undefined {
  return values.includes(undefined) ? undefined : (values as Value[]);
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
    if (typeof json === 'number') {
      if (type.kind === 'double') return json;
      if (type.kind === 'float') return Math.fround(json);
      if (type.kind === 'bigint' && Number.isSafeInteger(json)) return json + 0;
    }
    const text = numberText(json) ?? (typeof json === 'string' && !exact ? json : undefined);
    if (text === undefined || (exact && !isExactly(text))) return undefined;
    return isInteger(type) && /\.\d*[1-9]/.test(text) ? undefined : (parse(text) ?? undefined);
  };
}

function mapConverter(type: MapType, conversion: Conversion): JsonConverter {
  const convertKey = jsonConverter(type.key, { ...conversion, exact: false });
  const convertValue = jsonConverter(type.value, conversion);
  return (json) => {
    if (!isJsonObject(json)) return undefined;
    const keys = ifAllFit(Object.keys(json).map(convertKey));
    const values = ifAllFit(Object.values(json).map(convertValue));
    return keys && values && new Map(keys.map((key, index) => [key, values[index]]));
  };
}

function structConverter(fields: readonly Field[], conversion: Conversion): JsonConverter {
  const converters = fields.map(({ type }) => jsonConverter(type, conversion));
  const pick = memberPicker(fields.map(({ name }) => name));
  return (json) => {
    if (!isJsonObject(json)) return undefined;
    let hasStranger = false;
    const members = pick(json, () => {
      hasStranger = true;
    });
    return hasStranger && conversion.exact
      ? undefined
      : ifAllFit(converters.map((convert, i) => convert(members[i] ?? null)));
  };
}

/** Picks the members with these names, in any letter case. A key that is no name, or names one again, is a stranger. */
export function memberPicker(
  names: readonly string[],
): (object: JsonObject, onStranger: (key: string, isRepeat: boolean) => void) => (Json | undefined)[] {
  const indexes = new Map(
    names.flatMap((name, index) => [[name, index] as const, [name.toLowerCase(), index] as const]),
  );
  return (object, onStranger) => {
    const members = new Array<Json | undefined>(names.length);
    for (const key in object) {
      const index = indexes.get(key) ?? indexes.get(key.toLowerCase());
      if (index === undefined || members[index] !== undefined) onStranger(key, index !== undefined);
      if (index !== undefined) members[index] = object[key];
    }
    return members;
  };
}
