import { type Json, jsonText, parseLeadingJson } from '../../text/json';
import { formatDouble } from '../../text/numbers';
import { STRING } from '../../types';
import type { ScalarBinding } from '../definition';
import { rememberLast } from '../remember';
import { scalar, sigWith, table } from '../signature';
import { memberKernel } from './json-member';
import { bindTuple } from './tuple';

type Step = (json: Json) => Json;

/** Shared by all calls, since a query often takes several values from one document. */
const parseDocument = rememberLast(parseLeadingJson);

/** Hive reads a number with a fraction or an exponent as a double, and prints that. An integer may be of any length. */
function respelt(numeral: string): string {
  return /[.eE]/.test(numeral) ? formatDouble(Number(numeral)) : numeral.replace(/^-0$/, '0');
}

/** A JSON value as a SQL STRING: a string without its quotes, and anything else as JSON. */
function jsonToText(json: Json | undefined): string | null {
  if (json === null || json === undefined) return null;
  return typeof json === 'string' ? json : jsonText(json, respelt);
}

/** Of an array, a key takes the member of each element, and flattens those that are arrays. */
function member(json: Json, key: string): Json {
  if (json instanceof Map) return json.get(key) ?? null;
  if (!Array.isArray(json)) return null;
  const members = json.flatMap((element) => (element instanceof Map ? (element.get(key) ?? []) : []));
  return members.length > 0 ? members : null;
}

/** A single match stands alone, and several make an array. */
function elements(json: Json, subscripts: readonly string[]): Json {
  let matches = [json];
  for (const subscript of subscripts) {
    const arrays = matches.filter((match) => Array.isArray(match));
    const index = Number(subscript);
    matches = arrays.flatMap((array) => (subscript === '*' ? array : array.slice(index, index + 1)));
  }
  return matches.length > 1 ? matches : (matches[0] ?? null);
}

function compileStep(step: string, isRootArray: boolean): Step {
  const key = /^[\w\-:\s]+/.exec(step)?.[0];
  const subscripts = Array.from(step.matchAll(/\[(\d+|\*)\]/g), (match) => match[1]);
  if (isRootArray) return (json) => elements(json, subscripts);
  if (key === undefined) return () => null;
  return subscripts.length === 0 ? (json) => member(json, key) : (json) => elements(member(json, key), subscripts);
}

function compilePath(path: string): Step {
  if (path === '$') return (json) => (json instanceof Map || Array.isArray(json) ? json : null);
  if (!/^\$[.[]/.test(path)) return () => null;
  const steps = path.replace(/^\$\.?/, '').split('.');
  const fromArray = steps[0].startsWith('[');
  const compiled = steps.map((step, index) => compileStep(step, fromArray && index === 0));
  return (json) => (Array.isArray(json) === fromArray ? compiled.reduce((found, step) => step(found), json) : null);
}

function topLevelMembers(text: string, keys: readonly (string | null)[]): (string | null)[] {
  const json = parseDocument(text);
  return keys.map((key) => (json instanceof Map && key !== null ? jsonToText(json.get(key)) : null));
}

const respellMember = (member: string): string | null => jsonToText(parseLeadingJson(member));

/** A key with a dot or a bracket would be read as a path. */
function topLevelKernel(key: string): ScalarBinding['vectorized'] {
  if (/[.[]/.test(key)) return undefined;
  return memberKernel(`$.${key}`, (text) => topLevelMembers(text, [key])[0], respellMember);
}

export const jsonFunctions = [
  scalar('get_json_object', {
    usage: 'get_json_object(json, path)',
    doc: 'The part of a JSON text at a path made of `$`, `.key`, `[n]` and `[*]`. It is NULL if there is none, or if the text is not JSON.',
    examples: [
      [`get_json_object('{"hive": {"frames": [8, 10]}}', '$.hive.frames[1]')`, '10'],
      [`get_json_object('[{"n": 1}, {"n": 2.50}]', '$[*].n')`, '[1,2.5]'],
    ],
    signatures: [
      sigWith([STRING, STRING], ({ args }) => {
        const compile = rememberLast(compilePath);
        const call = (text: string, path: string): string | null =>
          jsonToText(compile(path)(parseDocument(text) ?? null));
        const vectorized = memberKernel(args[1].constant, call, respellMember);
        return { result: STRING, call, vectorized };
      }),
    ],
  }),
  table('json_tuple', {
    usage: 'json_tuple(json, key, ...)',
    doc: 'One row with the values of some top-level keys of a JSON object, as strings.',
    examples: [[`select json_tuple('{"a": 1, "b": [true]}', 'b', 'c', 'a')`, '[true]\tNULL\t1']],
    bind: (site) => bindTuple(site, topLevelMembers, topLevelKernel),
  }),
];
