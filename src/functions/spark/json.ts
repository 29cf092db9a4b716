import { displayFormatter, textParser } from '../../casts/text-forms';
import { type Json, JsonNumber, jsonText, parseLeadingJson } from '../../text/json';
import { formatDouble } from '../../text/numbers';
import { timestampOf } from '../../time';
import { datePrinter } from '../../time/pattern';
import { toWallClock } from '../../time/zone';
import { type DataType, isComplex, isFloating, isInteger, isNumeric, isText, STRING } from '../../types';
import { formatDecimal } from '../../types/decimal';
import type { Exact, Nanos, Value } from '../../types/values';
import type { ScalarBinding, ScalarFunction } from '../definition';
import { type CallSite, scalar } from '../signature';
import { parseSparkDate, parseSparkTimestamp } from './try-cast';

/** It gives `undefined` for JSON of the wrong kind. That spoils a whole array or map, but only one field of a struct. */
type Reader = (json: Json) => Value | undefined;
type Writer = (value: Value) => string;

const isWhole = (numeral: string): boolean => /^-?\d+$/.test(numeral);

function readerFor(type: DataType): Reader {
  const read = isComplex(type) ? collectionReader(type) : primitiveReader(type);
  return (json) => (json === null ? null : read(json));
}

function collectionReader(type: DataType): Reader {
  if (type.kind === 'struct') {
    const fields = type.fields.map(({ name, type }) => ({ name, read: readerFor(type) }));
    return (json) =>
      json instanceof Map ? fields.map(({ name, read }) => read(json.get(name) ?? null) ?? null) : undefined;
  }
  if (type.kind === 'array') {
    const read = readerFor(type.element);
    return (json) => {
      const elements = Array.isArray(json) ? json.map(read) : undefined;
      return elements?.includes(undefined) ? undefined : (elements as Value[] | undefined);
    };
  }
  const { key, value } = type as Extract<DataType, { kind: 'map' }>;
  const [readKey, read] = [textParser(key), readerFor(value)];
  return (json) => {
    if (!(json instanceof Map)) return undefined;
    const entries = Array.from(json, ([name, member]) => [readKey(name) ?? undefined, read(member)] as const);
    return entries.some((entry) => entry.includes(undefined)) ? undefined : new Map(entries as [Value, Value][]);
  };
}

function primitiveReader(type: DataType): Reader {
  const parse = textParser(type);
  if (isText(type)) {
    const respell = (numeral: string): string => (isWhole(numeral) ? numeral : formatDouble(Number(numeral)));
    return (json) => parse(typeof json === 'string' ? json : jsonText(json, respell));
  }
  const fromNumber = (numeral: string): Value => {
    if (type.kind === 'timestamp') return isWhole(numeral) ? toWallClock(timestampOf(Number(numeral))) : null;
    return isNumeric(type) && (!isInteger(type) || isWhole(numeral)) ? parse(numeral) : null;
  };
  const fromString = (text: string): Value => {
    if (type.kind === 'date') return parseSparkDate(text);
    if (type.kind === 'timestamp') return parseSparkTimestamp(text);
    if (type.kind === 'timestamplocaltz') return parse(text);
    if (type.kind === 'binary') return new Uint8Array(Buffer.from(text, 'base64'));
    return type.kind === 'decimal' || (isFloating(type) && /^(NaN|[+-]?Infinity)$/.test(text)) ? parse(text) : null;
  };
  return (json) => {
    if (json instanceof JsonNumber) return fromNumber(json.text) ?? undefined;
    if (typeof json === 'string') return fromString(json) ?? undefined;
    return typeof json === 'boolean' && type.kind === 'boolean' ? json : undefined;
  };
}

/** Spark also reads strings in single quotes, as Python prints them. */
function withDoubleQuotes(text: string): string {
  const requoted = (body: string): string =>
    body.replace(/\\.|"/gs, (token) => (token === '"' ? '\\"' : token === "\\'" ? "'" : token));
  return text.replace(/"(?:[^"\\]|\\.)*"?|'((?:[^'\\]|\\.)*)('?)/gs, (whole, body: string, end?: string) =>
    end ? `"${requoted(body)}"` : whole,
  );
}

function bindFromJson(site: CallSite): ScalarBinding {
  site.arity(2);
  site.expect(0, isText, 'a string');
  const [, result] = site.types;
  const read = readerFor(result);
  const takesLoneObject = result.kind === 'array' && result.element.kind === 'struct';
  const call = (text: string | null): Value => {
    if (text === null || text.trim() === '') return null;
    const json = parseLeadingJson(text) ?? parseLeadingJson(withDoubleQuotes(text));
    const value = json === undefined ? undefined : read(takesLoneObject && json instanceof Map ? [json] : json);
    return value ?? (result.kind === 'struct' ? result.fields.map(() => null) : null);
  };
  return { parameters: [STRING, result], result, acceptsNulls: true, call };
}

function writerFor(type: DataType): Writer {
  const write = presentWriter(type);
  return (value) => (value === null ? 'null' : write(value));
}

function presentWriter(type: DataType): Writer {
  const show = displayFormatter(type);
  switch (type.kind) {
    case 'array': {
      const write = writerFor(type.element);
      return (elements) => `[${(elements as Value[]).map(write)}]`;
    }
    case 'map': {
      const [showKey, write] = [displayFormatter(type.key), writerFor(type.value)];
      return (map) =>
        `{${Array.from(map as Map<Value, Value>, ([key, value]) => `${JSON.stringify(showKey(key))}:${write(value)}`)}}`;
    }
    case 'struct': {
      const fields = type.fields.map(({ name, type }) => ({ key: JSON.stringify(name), write: writerFor(type) }));
      const member = (value: Value, index: number): string[] =>
        value === null ? [] : [`${fields[index].key}:${fields[index].write(value)}`];
      return (values) => `{${(values as Value[]).flatMap(member)}}`;
    }
    case 'decimal':
      return (value) => formatDecimal(value as Exact, type.scale);
    case 'timestamp': {
      const print = datePrinter("yyyy-MM-dd'T'HH:mm:ss.SSSXXX");
      return (time) => `"${print(time as Nanos)}"`;
    }
    case 'binary':
      return (bytes) => `"${Buffer.from(bytes as Uint8Array).toString('base64')}"`;
    default: {
      const isBare = (value: Value): boolean =>
        isFloating(type) ? Number.isFinite(value) : isInteger(type) || type.kind === 'boolean';
      return (value) => (isBare(value) ? show(value) : JSON.stringify(show(value)));
    }
  }
}

function bindToJson(site: CallSite): ScalarBinding {
  site.arity(1);
  return {
    parameters: site.types,
    result: STRING,
    call: writerFor(site.expect(0, isComplex, 'a struct, array or map')),
  };
}

export const jsonConversions: readonly ScalarFunction[] = [
  scalar('from_json', {
    schemaArgument: 1,
    usage: 'from_json(json, schema)',
    doc: 'The JSON as a value of a constant type, which may be written as columns. Keys must match in letter case. A field is NULL if its key is missing or holds the wrong kind of value, and all are if the text is not JSON.',
    examples: [['from_json(\'{"id": 1, "tags": ["a"]}\', \'id int, tags array<string>\')', '{"id":1,"tags":["a"]}']],
    bind: bindFromJson,
  }),
  scalar('to_json', {
    usage: 'to_json(collection)',
    doc: "A struct, array or map as JSON. A struct's NULL fields are left out.",
    examples: [["to_json(named_struct('a', 1, 'b', null))", '{"a":1}']],
    bind: bindToJson,
  }),
];
