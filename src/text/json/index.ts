// JSON, as tables, bare files and functions all read it. `JSON.parse` will not do for SQL: it rounds a 64-bit id,
// cannot tell 1.0 from 1, and moves keys that look like numbers to the front. So an object here is a Map, which keeps
// the order of its keys, and a number keeps its spelling until a column's type says what to make of it.
// `reader.ts` holds the grammar. `kernel/scan/json.ts` is a shortcut for its commonest cases.
import { JsonReader } from './reader';
import { type Json, JsonNumber } from './values';

export { type Json, JsonNumber, type JsonObject } from './values';

/** A text that is one JSON value and nothing else, as in a file. Python's bare NaN and Infinity are numbers. */
export function parseJson(text: string): Json | undefined {
  const reader = new JsonReader(text, 'file');
  const json = reader.value();
  return reader.isAtEnd() ? json : undefined;
}

/** The value that a text starts with, as Hive's functions read it. They ignore whatever follows. */
export function parseLeadingJson(text: string): Json | undefined {
  return new JsonReader(text, 'function').value();
}

/** JSON with no white space. Numbers are as they were written, unless `spell` says otherwise. */
export function jsonText(json: Json, spell: (numeral: string) => string = String): string {
  if (json instanceof JsonNumber) return spell(json.text);
  if (Array.isArray(json)) return `[${json.map((element) => jsonText(element, spell)).join(',')}]`;
  if (!(json instanceof Map)) return JSON.stringify(json);
  return `{${Array.from(json, ([key, value]) => `${JSON.stringify(key)}:${jsonText(value, spell)}`).join(',')}}`;
}
