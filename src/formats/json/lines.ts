// JSON Lines: a bare file, or a table with a JsonSerDe.
import { HiveletError } from '../../errors';
import { type Json, type JsonObject, jsonText, parseJson } from '../../text/json';
import { typeName } from '../../types';
import type { Value } from '../../types/values';
import type { ReadRequest } from '../format';
import { TypeMisfit } from '../misfit';
import type { FieldColumn, InputFile, JsonSpec } from '../spec';
import { jsonConverter } from './convert';
import { KeyMatcher, type UnusedKeyListener } from './keys';

const LONGEST_QUOTED = 60;

const abridged = (text: string): string => (text.length > LONGEST_QUOTED ? `${text.slice(0, LONGEST_QUOTED)}…` : text);

export function isComment(line: string, { comment }: Pick<JsonSpec, 'comment'>): boolean {
  return comment !== undefined && line.trimStart().startsWith(comment);
}

/** The object on a line, or nothing if the line is blank. */
export function objectOfLine(line: string): JsonObject | undefined {
  const text = line.trim();
  if (text === '') return undefined;
  const json = parseJson(text);
  if (json instanceof Map) return json;
  throw notAnObject(text);
}

function notAnObject(line: string): HiveletError {
  const text = line.trim();
  const isDocument = text.startsWith('[') || text === '{';
  const problem = parseJson(text) === undefined && !isDocument ? 'is not valid JSON' : 'is not one whole JSON object';
  const hint = isDocument
    ? "here each line must be one object; a file that is all one array, or indented, can be read by its path: FROM 'file.json'"
    : `it is ${abridged(text)}`;
  return new HiveletError('data', `the line ${problem}`, { hint });
}

/** What a line's members mean for a table's columns, whoever has found them. */
export interface JsonColumns {
  readonly keys: KeyMatcher;
  convert(place: number, json: Json): Value;
  readonly onUnusedKey: UnusedKeyListener;
}

export function jsonColumns(
  spec: JsonSpec,
  file: InputFile,
  columns: readonly FieldColumn[],
  notice: ReadRequest['notice'],
): JsonColumns {
  const converters = columns.map(({ name, type }) => {
    const exact = spec.bare && !spec.declared?.has(name.toLowerCase());
    return jsonConverter(type, { exact, timestampFormats: spec.timestampFormats, openx: spec.openx });
  });

  const onUnusedKey: UnusedKeyListener = (key, isRepeat) => {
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
    const message = `${abridged(text)} in ${name} does not fit its type, ${typeName(type)}`;
    return spec.bare
      ? new TypeMisfit({ path: file.path, column: name, text }, message)
      : new HiveletError('data', message);
  };

  const convert = (place: number, json: Json): Value => {
    if (typeof json === 'string' && spec.nullTexts?.includes(json)) return null;
    const value = converters[place](json);
    if (value === undefined) throw misfit(columns[place], json);
    return value;
  };
  const keys = new KeyMatcher(
    columns.map(({ name }) => name),
    spec.openx,
  );
  // Hive's own JsonSerDe writes such keys in INSERT OVERWRITE DIRECTORY, and reads them by position.
  if (!spec.bare && !spec.openx) keys.addInternalNames(columns.map(({ index }) => index));
  return { keys, convert, onUnusedKey };
}

export function jsonLineDecoder(
  spec: JsonSpec,
  columns: readonly FieldColumn[],
  { keys, convert, onUnusedKey }: JsonColumns,
): (line: string) => Value[] | undefined {
  const membersOf = (line: string): readonly (Json | undefined)[] | undefined => {
    if (isComment(line, spec)) return undefined;
    const json = parseJson(line.trim());
    if (json instanceof Map) return keys.pick(json, onUnusedKey);
    // OpenX takes an array for the columns in order, and a blank line for a row of NULLs.
    if (spec.openx && Array.isArray(json)) return columns.map(({ index }) => json[index]);
    if (line.trim() === '') return spec.openx || spec.ignoreMalformed ? [] : undefined;
    if (spec.ignoreMalformed) return [];
    throw notAnObject(line);
  };
  return (line) => {
    const members = membersOf(line);
    return members && columns.map((_, place) => convert(place, members[place] ?? null));
  };
}
