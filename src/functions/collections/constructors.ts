import { HiveletError } from '../../errors';
import { LIMITS } from '../../errors/limits';
import type { Allocator } from '../../memory';
import { outputAddress } from '../../memory/addresses';
import { kernel } from '../../memory/kernel';
import { arrayOf, type DataType, isText, mapOf, STRING, structOf, typeName, unionOf, VOID } from '../../types';
import { commonType } from '../../types/coercion';
import { unionValue, type Value } from '../../types/values';
import { DictionaryVector, SpanVector, StructVector, type Vector } from '../../vectors';
import { Batch } from '../../vectors/batch';
import { builderOf } from '../../vectors/builder';
import type { ScalarBinding } from '../definition';
import { type CallSite, scalar } from '../signature';
import { hashOrderedIfConstant } from './hash-order';

const evens = <T>(items: readonly T[]): T[] => items.filter((_, index) => index % 2 === 0);
const odds = <T>(items: readonly T[]): T[] => items.filter((_, index) => index % 2 === 1);

/** With nothing but NULLs to go by, Hive takes STRING. */
function sharedType(site: CallSite, types: readonly DataType[]): DataType {
  const shared = types.reduce(
    (a, b) => commonType(a, b) ?? site.refuse(`cannot hold both ${typeName(a)} and ${typeName(b)}`),
    VOID,
  );
  return shared.kind === 'void' ? STRING : shared;
}

function expectPairs(site: CallSite): void {
  if (site.args.length % 2 !== 0) site.refuse(`takes its arguments in pairs, but was given ${site.args.length}`);
}

/** The arguments are copied one after another, and each list then picks one row from each. */
function arrayKernel(type: DataType, args: readonly Vector[], allocator: Allocator): Vector {
  const [{ length }] = args;
  const values = builderOf(type, allocator);
  for (const arg of args) values.append(arg);
  const [places, offsets] = [allocator.int32s(values.length), allocator.int32s(length + 1)];
  kernel.interleavePlaces(args.length, length, outputAddress(places), outputAddress(offsets));
  return SpanVector.packed(arrayOf(type), [new DictionaryVector(values.vector(), places, allocator)], offsets);
}

function bindArray(site: CallSite): ScalarBinding {
  const element = sharedType(site, site.types);
  return {
    parameters: site.types.map(() => element),
    result: arrayOf(element),
    acceptsNulls: true,
    call: (...elements: Value[]): Value => elements,
    vectorized: (args, allocator) => arrayKernel(element, args, allocator),
  };
}

function bindMap(site: CallSite): ScalarBinding {
  expectPairs(site);
  const keyTypes = evens([...site.types.keys()]).map((index) => site.primitive(index));
  const type = mapOf(sharedType(site, keyTypes), sharedType(site, odds(site.types)));
  return {
    parameters: keyTypes.flatMap(() => [type.key, type.value]),
    result: type,
    acceptsNulls: true,
    call: (...args: Value[]): Value => {
      const map = new Map<Value, Value>();
      for (let i = 0; i < args.length; i += 2) map.set(args[i], args[i + 1]);
      return map;
    },
  };
}

function structKernel(type: DataType, fields: readonly Vector[]): StructVector {
  return new StructVector(type, new Batch(fields[0].length, fields));
}

function bindStruct({ types }: CallSite): ScalarBinding {
  const result = structOf(types.map((type, index) => ({ name: `col${index + 1}`, type })));
  return {
    parameters: types,
    result,
    acceptsNulls: true,
    call: (...values: Value[]): Value => values,
    vectorized: (args) => structKernel(result, args),
  };
}

function bindNamedStruct(site: CallSite): ScalarBinding {
  expectPairs(site);
  const fields = odds(site.types).map((type, index) => {
    site.expect(2 * index, isText, 'the name of a field');
    const name = site.constant(2 * index) ?? site.refuse('cannot name a field NULL');
    return { name: String(name).toLowerCase(), type };
  });
  return {
    parameters: site.types,
    result: structOf(fields),
    acceptsNulls: true,
    call: (...args: Value[]): Value => odds(args),
    vectorized: (args) => structKernel(structOf(fields), odds(args)),
  };
}

function bindUnion(site: CallSite): ScalarBinding {
  site.arity(2, LIMITS.alternatives + 1);
  if (site.types[0].kind !== 'int') site.refuseArgument(0, 'an int');
  const alternatives = site.types.slice(1);
  const call = (tag: number | null, ...values: Value[]): Value => {
    if (tag !== null && tag >= 0 && tag < values.length) return unionValue(values.length, tag, values[tag]);
    throw new HiveletError('data', `create_union takes a tag from 0 to ${values.length - 1}, not ${tag ?? 'NULL'}`);
  };
  return { parameters: site.types, result: unionOf(alternatives), acceptsNulls: true, call };
}

export const constructors = [
  scalar('array', {
    usage: 'array(x, ...)',
    doc: 'An array of the arguments, converted to one type.',
    examples: [["array(1, 'two', null)", '["1","two",null]']],
    bind: (site) => hashOrderedIfConstant(site, bindArray(site)),
  }),
  scalar('map', {
    usage: 'map(key, value, ...)',
    doc: 'A map of the given keys and values. Where a key repeats, its last value counts.',
    examples: [["map('a', 1, 'b', 2)", '{"a":1,"b":2}']],
    bind: bindMap,
  }),
  scalar('struct', {
    usage: 'struct(x, ...)',
    doc: 'A struct of the arguments, in fields named col1, col2 and so on.',
    examples: [["struct(1, 'a')", '{"col1":1,"col2":"a"}']],
    bind: (site) => hashOrderedIfConstant(site, bindStruct(site)),
  }),
  scalar('named_struct', {
    usage: 'named_struct(name, value, ...)',
    doc: 'A struct with the given fields, whose names must be constants.',
    examples: [["named_struct('x', 3, 'y', 4)", '{"x":3,"y":4}']],
    bind: (site) => hashOrderedIfConstant(site, bindNamedStruct(site)),
  }),
  scalar('create_union', {
    usage: 'create_union(tag, x, ...)',
    doc: 'A UNIONTYPE with an alternative for each x. It holds the one that the tag chooses, counting from 0.',
    examples: [["create_union(1, 5, 'a')", '{1:"a"}']],
    bind: bindUnion,
  }),
];
