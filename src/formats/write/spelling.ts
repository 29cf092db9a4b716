// How values are spelt for everyone but Hive, whose own forms are in casts/text-forms.

import { displayFormatter } from '../../casts/text-forms';
import { withoutRawBytes } from '../../memory/raw-bytes';
import { shortestFloat } from '../../text/numbers';
import { alternativesOf, type DataType, isComplex, isFloating, isNumeric, isUnion } from '../../types';
import { unionParts, type Value } from '../../types/values';

export type Spelling = (value: Value) => string;

const shortest = (value: number): string => (Object.is(value, -0) ? '-0' : String(value));

export const base64: Spelling = (value) => Buffer.from(value as Uint8Array).toString('base64');

/** A value that is not NULL: a DOUBLE in its shortest digits, a CHAR without padding, a collection as JSON. */
export function plainSpelling(type: DataType): Spelling {
  if (isComplex(type)) return jsonSpelling(type);
  if (type.kind === 'double') return (value) => shortest(value as number);
  if (type.kind === 'float') return (value) => shortest(shortestFloat(value as number));
  return type.kind === 'char' ? String : displayFormatter(type);
}

/** Any value as JSON. Numbers keep all their digits, and what JSON has no form for is a string. */
export function jsonSpelling(type: DataType): Spelling {
  const spell = presentJsonSpelling(type);
  return (value) => (value === null ? 'null' : spell(value));
}

function presentJsonSpelling(type: DataType): Spelling {
  switch (type.kind) {
    case 'array': {
      const element = jsonSpelling(type.element);
      return (elements) => `[${(elements as Value[]).map(element).join(',')}]`;
    }
    case 'map': {
      const [key, value] = [textSpelling(type.key), jsonSpelling(type.value)];
      const entry = ([k, v]: [Value, Value]): string =>
        `${JSON.stringify(k === null ? 'null' : withoutRawBytes(key(k)))}:${value(v)}`;
      return (map) => `{${Array.from(map as Map<Value, Value>, entry).join(',')}}`;
    }
    case 'struct': {
      if (isUnion(type)) {
        const alternatives = alternativesOf(type).map(jsonSpelling);
        return (union) => {
          const [tag, value] = unionParts(union);
          return `{"${tag}":${alternatives[tag](value)}}`;
        };
      }
      const members = type.fields.map((field) => ({
        name: JSON.stringify(field.name),
        spell: jsonSpelling(field.type),
      }));
      return (values) =>
        `{${members.map(({ name, spell }, i) => `${name}:${spell((values as Value[])[i])}`).join(',')}}`;
    }
    default: {
      const spell = textSpelling(type);
      if (isFloating(type)) return (value) => (Number.isFinite(value) ? spell(value) : `"${spell(value)}"`);
      return isNumeric(type) || type.kind === 'boolean'
        ? spell
        : (value) => JSON.stringify(withoutRawBytes(spell(value)));
    }
  }
}

function textSpelling(type: DataType): Spelling {
  return type.kind === 'binary' ? base64 : plainSpelling(type);
}
