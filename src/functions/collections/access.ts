import { didYouMean, HiveletError } from '../../errors';
import { arrayOf, BIGINT, type DataType, INT, isInteger, isText, STRING, typeName } from '../../types';
import { implicitlyConvertible } from '../../types/coercion';
import type { Exact, Value } from '../../types/values';
import { type ObjectVector, TextVector } from '../../vectors';
import { ArrayVector } from '../../vectors/array-vector';
import { vectorOf } from '../../vectors/builder';
import type { ScalarBinding } from '../definition';
import { type CallSite, scalar } from '../signature';

/** A Map tells byte arrays apart by identity, so a binary key has to be searched for. */
function valueOfBinaryKey(map: Map<Value, Value>, wanted: Uint8Array): Value {
  for (const [key, value] of map) if (key !== null && Buffer.compare(key as Uint8Array, wanted) === 0) return value;
  return null;
}

/** An element of arrays that are held by column stays a slice of their bytes. */
function textAt(index: number, type: DataType): ScalarBinding['vectorized'] {
  return ([arrays], allocator) => {
    if (!(arrays instanceof ArrayVector)) {
      const values = (arrays as ObjectVector).values.map((array) => (array as Value[] | null)?.[index] ?? null);
      return vectorOf(type, values, allocator);
    }
    const { length } = arrays;
    const text = arrays.elements as TextVector;
    const [starts, ends, nulls] = [allocator.int32s(length), allocator.int32s(length), allocator.bytes(length)];
    for (let row = 0; row < length; row++) {
      const place = arrays.starts[row] + index;
      const exists = index >= 0 && place < arrays.ends[row];
      starts[row] = exists ? text.starts[place] : 0;
      ends[row] = exists ? text.ends[place] : 0;
      nulls[row] = exists ? 0 : 1;
    }
    return new TextVector(type, text.bytes, starts, ends, nulls.includes(1) ? nulls : null, text.view);
  };
}

function bindIndex(site: CallSite): ScalarBinding {
  site.arity(2);
  const [collection, index] = site.types;
  if (collection.kind === 'array') {
    site.expect(1, isInteger, 'an integer');
    const { constant } = site.args[1];
    return {
      parameters: [collection, index.kind === 'bigint' ? BIGINT : INT],
      result: collection.element,
      call: (elements: Value[], at: Exact): Value => elements[Number(at)] ?? null,
      vectorized:
        isText(collection.element) && typeof constant === 'number' ? textAt(constant, collection.element) : undefined,
    };
  }
  if (collection.kind !== 'map') return site.refuseArgument(0, 'an array or a map');
  site.expect(1, (type) => implicitlyConvertible(type, collection.key), `a key of type ${typeName(collection.key)}`);
  return {
    parameters: [collection, isText(collection.key) ? STRING : collection.key],
    result: collection.value,
    call:
      collection.key.kind === 'binary'
        ? valueOfBinaryKey
        : (map: Map<Value, Value>, key: Value): Value => map.get(key) ?? null,
  };
}

/** Finds a field by name, in any letter case. */
export function fieldOf(struct: DataType, name: string): { index: number; type: DataType } {
  if (struct.kind !== 'struct') {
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
  if (owner.kind === 'struct') return { parameters, result: type, call: pick };
  return { parameters, result: arrayOf(type), call: (structs: (Value[] | null)[]): Value => structs.map(pick) };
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
