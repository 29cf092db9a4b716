import { didYouMean, HiveletError } from '../../errors';
import {
  arrayOf,
  BIGINT,
  type DataType,
  INT,
  isInteger,
  isText,
  isUnion,
  STRING,
  sameType,
  typeName,
} from '../../types';
import { implicitlyConvertible } from '../../types/coercion';
import type { Exact, Value } from '../../types/values';
import { type FixedVector, ListVector, type MapVector, type StructVector } from '../../vectors';
import { memberMarker } from '../../vectors/members';
import { valuesAt } from '../../vectors/places';
import type { Argument, ScalarBinding } from '../definition';
import { type CallSite, scalar } from '../signature';
import { placesAtIndexes, placesOfMarked } from './search';

/** A Map tells byte arrays apart by identity, so a binary key has to be searched for. */
function valueOfBinaryKey(map: Map<Value, Value>, wanted: Uint8Array): Value {
  for (const [key, value] of map) if (key !== null && Buffer.compare(key as Uint8Array, wanted) === 0) return value;
  return null;
}

const elementKernel: ScalarBinding['vectorized'] = ([column, indexes], allocator) => {
  const lists = column as ListVector;
  return valuesAt(lists.encodedChildren[0], placesAtIndexes(lists, indexes as FixedVector, allocator), allocator);
};

function entryKernel(keyType: DataType, { type, constant }: Argument): ScalarBinding['vectorized'] {
  const mark =
    constant !== undefined && constant !== null && sameType(type, keyType) && memberMarker(keyType, [constant]);
  if (!mark) return undefined;
  return ([column], allocator) => {
    const maps = column as MapVector;
    return valuesAt(maps.encodedChildren[1], placesOfMarked(maps, mark, allocator), allocator);
  };
}

function bindIndex(site: CallSite): ScalarBinding {
  site.arity(2);
  const [collection, index] = site.types;
  if (collection.kind === 'array') {
    site.expect(1, isInteger, 'an integer');
    return {
      parameters: [collection, index.kind === 'bigint' ? BIGINT : INT],
      result: collection.element,
      call: (elements: Value[], at: Exact): Value => elements[Number(at)] ?? null,
      vectorized: elementKernel,
    };
  }
  if (collection.kind !== 'map') return site.refuseArgument(0, 'an array or a map');
  site.expect(1, (type) => implicitlyConvertible(type, collection.key), `a key of type ${typeName(collection.key)}`);
  const keyType = isText(collection.key) ? STRING : collection.key;
  return {
    parameters: [collection, keyType],
    result: collection.value,
    vectorized: entryKernel(keyType, site.args[1]),
    call:
      collection.key.kind === 'binary'
        ? valueOfBinaryKey
        : (map: Map<Value, Value>, key: Value): Value => map.get(key) ?? null,
  };
}

/** Finds a field by name, in any letter case. */
export function fieldOf(struct: DataType, name: string): { index: number; type: DataType } {
  if (struct.kind !== 'struct' || isUnion(struct)) {
    throw new HiveletError('semantic', `cannot take the field ${name} of a value of type ${typeName(struct)}`);
  }
  const names = struct.fields.map((field) => field.name.toLowerCase());
  const index = names.indexOf(name.toLowerCase());
  if (index >= 0) return { index, type: struct.fields[index].type };
  throw new HiveletError('semantic', `no field named ${name} in ${typeName(struct)}`, {
    hint: didYouMean(name, names),
  });
}

function bindField(site: CallSite): ScalarBinding {
  site.arity(2);
  const [owner] = site.types;
  const { index, type } = fieldOf(owner.kind === 'array' ? owner.element : owner, String(site.constant(1)));
  const parameters = [owner, STRING];
  const pick = (struct: Value[] | null): Value => (struct === null ? null : struct[index]);
  if (owner.kind === 'struct') {
    return {
      parameters,
      result: type,
      call: pick,
      vectorized: ([structs]) => (structs as StructVector).fields.encoded(index),
    };
  }
  return {
    parameters,
    result: arrayOf(type),
    call: (structs: (Value[] | null)[]): Value => structs.map(pick),
    vectorized([lists]) {
      const { elements, starts, ends, nulls } = lists as ListVector;
      return new ListVector(arrayOf(type), (elements as StructVector).fields.encoded(index), starts, ends, nulls);
    },
  };
}

export const accessors = [
  scalar('index', {
    usage: 'array[n], map[key]',
    doc: "The element of an array at n, counting from 0, or a map's value for a key. It is NULL if there is none.",
    examples: [
      ["array('a', 'b')[1]", 'b'],
      ["map('k', 7)['j']", 'NULL'],
    ],
    bind: bindIndex,
  }),
  scalar('getfield', { usage: 'struct.field', bind: bindField }),
];
