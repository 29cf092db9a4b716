import { inspect } from 'node:util';
import { textParser } from '../../casts/text-forms';
import { HiveletError } from '../../errors';
import { type DataType, typeName } from '../../types';
import { rangeCheck } from '../../types/exact';
import { exact, type Value } from '../../types/values';

/** Gives `undefined` for what is not of the type. */
type Reader = (given: unknown) => Value | undefined;

/** Checks what a user's function gave back, and turns it into a value of its declared type. */
export function resultReader(name: string, type: DataType): (given: unknown) => Value {
  const read = presentReader(name, type);
  return (given) => {
    if (given === null || given === undefined) return null;
    return read(given) ?? refuseResult(name, given, typeName(type));
  };
}

export function refuseResult(name: string, given: unknown, expected: string): never {
  const shown = inspect(given, { depth: 1, maxArrayLength: 5, maxStringLength: 40, breakLength: Infinity });
  throw new HiveletError('data', `the plugin function ${name} gave ${shown} where ${expected} was expected`, {
    hint: given instanceof Promise ? 'a function cannot be async' : undefined,
  });
}

function presentReader(name: string, type: DataType): Reader {
  switch (type.kind) {
    case 'boolean':
      return (given) => (typeof given === 'boolean' ? given : undefined);
    case 'tinyint':
    case 'smallint':
    case 'int':
    case 'bigint': {
      const inRange = rangeCheck(type);
      return (given) => {
        if (typeof given === 'bigint') return inRange(exact(given));
        return Number.isSafeInteger(given) ? inRange((given as number) + 0) : undefined;
      };
    }
    case 'float':
      return (given) => (typeof given === 'number' ? Math.fround(given) : undefined);
    case 'double':
      return (given) => (typeof given === 'number' ? given : undefined);
    case 'binary':
      return (given) => (given instanceof Uint8Array ? new Uint8Array(given) : undefined);
    case 'decimal': {
      const parse = textParser(type);
      return (given) => (['string', 'number', 'bigint'].includes(typeof given) ? parse(String(given)) : undefined);
    }
    case 'array': {
      const element = resultReader(name, type.element);
      return (given) => (Array.isArray(given) ? Array.from(given, element) : undefined);
    }
    case 'map': {
      const [key, value] = [type.key, type.value].map((part) => resultReader(name, part));
      const entriesOf = (given: unknown): Iterable<[unknown, unknown]> | undefined =>
        given instanceof Map ? given : isRecord(given) ? Object.entries(given) : undefined;
      return (given) => {
        const entries = entriesOf(given);
        return entries && new Map(Array.from(entries, ([k, v]) => [key(k), value(v)]));
      };
    }
    case 'struct': {
      const fields = type.fields.map((field) => ({ key: field.name, read: resultReader(name, field.type) }));
      return (given) =>
        isRecord(given)
          ? fields.map(({ key, read }) => read(Object.hasOwn(given, key) ? given[key] : null))
          : undefined;
    }
    default: {
      const parse = textParser(type);
      return (given) => (typeof given === 'string' ? parse(given) : undefined);
    }
  }
}

export function isRecord(given: unknown): given is Record<string, unknown> {
  return Object.prototype.toString.call(given) === '[object Object]';
}
