// The schema of JSON Lines files. A string stays a STRING, since JSON has already said what is a number,
// unless it is a time that Hive's functions could not read as text: one in ISO 8601, or in the `--date-format`.

import { HiveletError } from '../../errors';
import { withEndsFetched } from '../../storage';
import { type Json, JsonNumber, type JsonObject, parseJson } from '../../text/json';
import { isIsoTimestamp } from '../../time/iso';
import {
  arrayOf,
  BIGINT,
  BOOLEAN,
  type DataType,
  DOUBLE,
  type Field,
  mapOf,
  STRING,
  structOf,
  TIMESTAMP,
} from '../../types';
import { numeralOf } from '../json/convert';
import { jsonLayoutOf, layoutOfHead } from '../json/document';
import { isComment, objectOfLine } from '../json/lines';
import type { Misfit } from '../misfit';
import type { JsonSpec } from '../spec';
import type { ColumnSample } from './column-sample';
import { declaredTypes, isStubborn, misfitsOf, unionOfNames, unknownTypedColumns } from './columns';
import { looksLikeDate, readMoment } from './dates';
import { guessFormatted } from './guess';
import { jsonSample } from './json-sample';
import { numberType, readNumeral } from './numbers';
import {
  type BareFile,
  type FileSample,
  mixedFormats,
  readSample,
  type SampledFile,
  textKindOf,
  textStreamOf,
} from './sample';
import type { ReadOptions, Schema, Survey } from './table';

/** Larger than a CSV sample, since a key that it lacks is no column. It is shared among the files. */
const SAMPLE_BYTES = 512 * 1024;
const LEAST_SAMPLE_BYTES = 4096;
/** Objects with more keys than this between them are maps. */
const MOST_STRUCT_FIELDS = 100;
/** A column that has been widened this often has keys that keep changing: its objects are maps. */
const MOST_WIDENINGS = 8;
const SHORT_INTEGER = /^-?\d{1,15}$/;

/** Marks the files that are arrays or indented. If the first file is not JSON, the others are not looked at. */
export async function markJsonDocuments(
  files: readonly BareFile[],
  tinyTexts: readonly (Buffer | undefined)[],
): Promise<readonly BareFile[]> {
  const marked: BareFile[] = [];
  for (const [index, file] of files.entries()) {
    const text = tinyTexts[index];
    const layout = text ? layoutOfHead(text.toString().trimStart()) : await layoutOfFile(file);
    if (!layout && marked.length === 0) return files;
    marked.push({ ...file, isJsonDocument: layout === 'document' });
  }
  return marked;
}

function layoutOfFile(file: BareFile): ReturnType<typeof jsonLayoutOf> {
  const stream = textStreamOf(file);
  return jsonLayoutOf(stream).finally(() => stream.close());
}

export async function surveyJson(table: string, files: readonly SampledFile[], options: ReadOptions): Promise<Survey> {
  const bytes = Math.max(LEAST_SAMPLE_BYTES, Math.floor(SAMPLE_BYTES / files.length));
  const samples: JsonObject[][] = [];
  for await (const { file, ...sampling } of withEndsFetched(files)) {
    samples.push(await readSample(file.name, sampling, bytes, (sample) => objectsOf(file.name, sample)));
  }
  const members = membersOf(samples.flat());
  const found = [...members.values()].map(({ name }) => name);
  const names = unionOfNames(table, [found, unknownTypedColumns(options, found)]);
  if (names.length === 0) throw new HiveletError('data', `${table} has no keys, so it has no columns`);
  const declaredType = declaredTypes(options);
  const keys = new Set(names.flatMap((name) => [name, name.toLowerCase()]));
  const declared = new Set(names.filter(declaredType).map((name) => name.toLowerCase()));
  const nullTexts = [options.nullText ?? []].flat();
  const journal = options.rejectJournal;
  const checked = names.flatMap((name, index) => {
    const type = declaredType(name);
    return type ? [{ kind: 'field', name, index, type } as const] : [];
  });
  const spec: JsonSpec = {
    kind: 'json',
    bare: true,
    headerLines: options.skipRows ?? 0,
    footerLines: 0,
    keys,
    declared,
    nullTexts,
    comment: options.comment,
    rejects: journal === undefined ? undefined : { journal, checked },
    timestampFormats: options.dateFormat?.replaceAll(',', '\\,'),
  };

  const sampled = (name: string): Json[] =>
    (members.get(name.toLowerCase())?.values ?? []).filter((value) => !nullTexts.includes(value as string));
  const valuesOf = (name: string, late: readonly string[]): Json[] => [
    ...sampled(name),
    ...late.map((text) => parseJson(text) ?? null),
  ];
  const guess = (name: string, late: readonly string[]): DataType => {
    if (isStubborn(late)) return STRING;
    const values = valuesOf(name, late);
    const strings = stringsOf(values);
    const dates = strings && guessFormatted(strings, options);
    return dates?.type ?? typeOf(values, late.length > MOST_WIDENINGS ? 0 : MOST_STRUCT_FIELDS);
  };
  const unreadDates = (name: string): [string, string][] => {
    const strings = declaredType(name) ? undefined : stringsOf(sampled(name));
    return strings?.every(isForeignDate) && !guessFormatted(strings, options) ? [[name.toLowerCase(), strings[0]]] : [];
  };

  const sampleOf = ({ name, type }: Field, misfits: readonly Misfit[]): [string, ColumnSample][] => {
    const key = name.toLowerCase();
    const sample = jsonSample(valuesOf(name, misfitsOf(name, misfits)), type, declared.has(key), options);
    return sample ? [[key, sample]] : [];
  };

  return (misfits): Schema => {
    const fields = names.map((name) => ({ name, type: declaredType(name) ?? guess(name, misfitsOf(name, misfits)) }));
    return {
      fields,
      formats: files.map(() => spec),
      ambiguousDates: new Map(names.flatMap(unreadDates)),
      samples: new Map(fields.flatMap((field) => sampleOf(field, misfits))),
      fixedTypes: declared,
      notices: [],
      description: [['format', 'jsonl']],
    };
  };

  function objectsOf(file: string, sample: FileSample): JsonObject[] | undefined {
    if (sample.text.length > 0 && textKindOf(file, sample) !== 'json') throw mixedFormats(file, 'JSON Lines');
    const lines = sample.text.toString().split(/\r\n|\n|\r/);
    const objects = lines.flatMap((line, index): JsonObject[] => {
      try {
        const object = index < (options.skipRows ?? 0) || isComment(line, options) ? undefined : objectOfLine(line);
        return object ? [object] : [];
      } catch (error) {
        if (error instanceof HiveletError && options.rejects !== undefined) return [];
        throw error instanceof HiveletError ? error.withDefaults({ position: { file, line: index + 1 } }) : error;
      }
    });
    return objects.length > 0 || sample.whole ? objects : undefined;
  }
}

/** The values that are not NULL, if there are some and all are strings. */
function stringsOf(values: readonly Json[]): string[] | undefined {
  const present = values.filter((value) => value !== null);
  return present.length > 0 && present.every((value) => typeof value === 'string') ? present : undefined;
}

/** Times that are all in Hive's own spelling can stay text, as its functions read that. */
function areIsoTimes(strings: readonly string[]): boolean {
  const isHiveSpelling = (text: string): boolean => /^\S+ \d\d:\d\d:[\d.]+$/.test(text);
  return !strings.every(isHiveSpelling) && strings.every(isIsoTimestamp);
}

/** A date that Hive's functions would take for NULL. */
function isForeignDate(text: string): boolean {
  return looksLikeDate(text) || (!/^\d{4}-/.test(text) && readMoment(text, undefined) !== undefined);
}

/** The values under each key, by the key in lower case. */
function membersOf(objects: readonly JsonObject[]): Map<string, { name: string; values: Json[] }> {
  const members = new Map<string, { name: string; values: Json[] }>();
  for (const object of objects) {
    for (const [name, value] of object) {
      const member = members.get(name.toLowerCase());
      if (member) member.values.push(value);
      else members.set(name.toLowerCase(), { name, values: [value] });
    }
  }
  return members;
}

/** Values of mixed kinds are a STRING, which holds those that are not strings as JSON. */
function typeOf(all: readonly Json[], mostFields: number): DataType {
  const values = all.filter((value) => value !== null);
  if (values.length === 0) return STRING;
  if (values.every((value) => typeof value === 'boolean')) return BOOLEAN;
  if (values.every((value) => Array.isArray(value))) return arrayOf(typeOf(values.flat(), mostFields));
  if (values.every((value) => value instanceof Map)) {
    const members = [...membersOf(values).values()];
    if (members.length === 0 || members.length > mostFields) {
      const all = members.flatMap((member) => member.values);
      return mapOf(STRING, typeOf(all, mostFields));
    }
    return structOf(members.map(({ name, values }) => ({ name, type: typeOf(values, mostFields) })));
  }
  if (values.every((value) => typeof value === 'string')) return areIsoTimes(values) ? TIMESTAMP : STRING;
  if (!values.every((value) => value instanceof JsonNumber)) return STRING;
  return typeOfNumbers(values);
}

function typeOfNumbers(values: readonly JsonNumber[]): DataType {
  // Most numbers are short, or were printed from a double, and then their digits need no closer look.
  if (values.every(({ text }) => SHORT_INTEGER.test(text))) return BIGINT;
  const isPrintedDouble = ({ text }: JsonNumber): boolean => String(Number(text)) === text;
  if (values.every(isPrintedDouble) && values.some(({ text }) => text.includes('.'))) return DOUBLE;
  const numerals = Array.from(new Set(values.map(numeralOf)), (text) => readNumeral(text, '.'));
  return (numerals.every((numeral) => numeral !== undefined) && numberType(numerals, false)) || STRING;
}
