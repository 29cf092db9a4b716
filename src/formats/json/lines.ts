// JSON Lines: a bare file, or a table with a JsonSerDe.
import { HiveletError } from '../../errors';
import { typeName } from '../../types';
import type { Value } from '../../types/values';
import type { ReadRequest } from '../format';
import { TypeMisfit } from '../misfit';
import type { FieldColumn, InputFile, JsonSpec } from '../spec';
import { jsonConverter, memberPicker } from './convert';
import { isJsonObject, type Json, type JsonObject, jsonText, tryParseJson } from './parse';

const LONGEST_QUOTED = 60;

/** The object on a line, or nothing if the line is blank. */
export function objectOfLine(line: string): JsonObject | undefined {
  const text = line.trim();
  if (text === '') return undefined;
  const json = tryParseJson(text);
  if (isJsonObject(json)) return json;
  const isDocument = text.startsWith('[') || text === '{';
  throw new HiveletError(
    'data',
    json === undefined && !isDocument ? 'the line is not valid JSON' : 'the line is not one whole JSON object',
    {
      hint: isDocument
        ? "hivelet reads one object a line: convert a document with jq -c . or, for an array, jq -c '.[]'"
        : undefined,
    },
  );
}

/** What a line's members mean for a table's columns, whoever has found them. */
export interface JsonColumns {
  convert(place: number, json: Json): Value;
  /** Hears of a key that names no column that is read, or names one again. */
  onStranger(key: string, isRepeat: boolean): void;
}

export function jsonColumns(
  spec: JsonSpec,
  file: InputFile,
  columns: readonly FieldColumn[],
  notice: ReadRequest['notice'],
): JsonColumns {
  const converters = columns.map(({ name, type }) => {
    const exact = spec.bare && !spec.declared?.has(name.toLowerCase());
    return jsonConverter(type, { exact, timestampFormats: spec.timestampFormats });
  });

  const onStranger = (key: string, isRepeat: boolean): void => {
    if (!spec.keys) return;
    if (isRepeat) throw new HiveletError('data', `the key ${key} is there twice, in different letter cases`);
    if (spec.keys.has(key) || spec.keys.has(key.toLowerCase())) return;
    notice(
      'json key',
      0,
      () => `${file.name}: the key ${key} is not in the first rows, so it is no column; --types can add it`,
    );
  };

  const misfit = ({ name, type }: FieldColumn, json: Json): HiveletError => {
    const text = jsonText(json);
    const quoted = text.length > LONGEST_QUOTED ? `${text.slice(0, LONGEST_QUOTED)}…` : text;
    const message = `${quoted} in ${name} does not fit its type, ${typeName(type)}`;
    return spec.bare
      ? new TypeMisfit({ path: file.path, column: name, text }, message)
      : new HiveletError('data', message);
  };

  const convert = (place: number, json: Json): Value => {
    const value = converters[place](json);
    if (value === undefined) throw misfit(columns[place], json);
    return value;
  };
  return { convert, onStranger };
}

export function jsonLineDecoder(
  spec: JsonSpec,
  columns: readonly FieldColumn[],
  { convert, onStranger }: JsonColumns,
): (line: string) => Value[] | undefined {
  const pick = memberPicker(columns.map(({ name }) => name));
  return (line) => {
    const object = spec.ignoreMalformed && !isJsonObject(tryParseJson(line)) ? {} : objectOfLine(line);
    if (!object) return undefined;
    const members = pick(object, onStranger);
    return columns.map((_, place) => convert(place, members[place] ?? null));
  };
}
