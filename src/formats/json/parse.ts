// JSON.parse, but a number too long for a double keeps its digits, and Python's bare NaN and Infinity are numbers.
import { HiveletError } from '../../errors';
import { LIMITS } from '../../errors/limits';

export type Json = null | boolean | number | string | LongNumber | Json[] | JsonObject;

export interface JsonObject {
  readonly [key: string]: Json;
}

class LongNumber {
  constructor(readonly text: string) {}
}

const MAY_HAVE_LONG_NUMBER = /(?:^|[:,[])\s*-?(?:[\d.]{16}|NaN|Infinity)/;
const STRING_OR_LONG_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?(?=[\d.]{16})\d+(?:\.\d+)?(?:[eE][-+]?\d+)?|NaN|-?Infinity/g;
/** Half a surrogate pair, which no text in UTF-8 holds. It marks a string that stands for a number. */
const MARK = '\udc00#';

/** Throws a SyntaxError for what is not JSON. */
export function parseJson(text: string): Json {
  if (!MAY_HAVE_LONG_NUMBER.test(text)) return JSON.parse(text);
  const marked = text.replace(STRING_OR_LONG_NUMBER, (token) => (token[0] === '"' ? token : `"${MARK}${token}"`));
  return JSON.parse(marked, (_, value) =>
    typeof value === 'string' && value.startsWith(MARK) ? new LongNumber(value.slice(MARK.length)) : value,
  );
}

export function tryParseJson(text: string): Json | undefined {
  try {
    return parseJson(text);
  } catch {
    return undefined;
  }
}

export function isJsonObject(json: Json | undefined): json is JsonObject {
  return typeof json === 'object' && json !== null && !Array.isArray(json) && !(json instanceof LongNumber);
}

export function numberText(json: Json): string | undefined {
  return typeof json === 'number' ? String(json) : json instanceof LongNumber ? json.text : undefined;
}

export function jsonText(json: Json, depth = 0): string {
  checkDepth(depth);
  if (Array.isArray(json)) return `[${json.map((item) => jsonText(item, depth + 1)).join(',')}]`;
  if (!isJsonObject(json)) return json instanceof LongNumber ? json.text : JSON.stringify(json);
  const members = Object.entries(json).map(([key, value]) => `${JSON.stringify(key)}:${jsonText(value, depth + 1)}`);
  return `{${members.join(',')}}`;
}

export function checkDepth(depth: number): void {
  if (depth <= LIMITS.nesting) return;
  throw new HiveletError('limit', `JSON is nested more than ${LIMITS.nesting} deep, which is the limit`);
}
