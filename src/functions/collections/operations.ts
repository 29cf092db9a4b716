import type { Allocator } from '../../memory';
import { inputAddress, outputAddress } from '../../memory/addresses';
import { kernel } from '../../memory/kernel';
import { type ArrayType, arrayOf, BOOLEAN, type DataType, INT, isText, sameType, typeName } from '../../types';
import { unionType } from '../../types/coercion';
import { comparatorFor } from '../../types/compare';
import type { Value } from '../../types/values';
import { Int32Vector, ListVector, type SpanVector } from '../../vectors';
import { memberMarker } from '../../vectors/members';
import type { Argument, ScalarBinding } from '../definition';
import { type CallSite, scalar } from '../signature';
import { fieldOf } from './access';
import { placesOfMarked } from './search';

function arrayArgument(site: CallSite): ArrayType {
  const [type] = site.types;
  return type.kind === 'array' ? type : site.refuseArgument(0, 'an array');
}

const sizeOf = (items: Value): number =>
  items instanceof Map ? items.size : ((items as Value[] | null)?.length ?? -1);

function sizesOf({ starts, ends, nulls, length }: SpanVector, allocator: Allocator): Int32Array {
  const sizes = allocator.int32s(length);
  kernel.measureSpans(inputAddress(starts), inputAddress(ends), inputAddress(nulls), length, outputAddress(sizes));
  return sizes;
}

function containsKernel(type: DataType, wanted: Argument): ScalarBinding['vectorized'] {
  const { constant = null } = wanted;
  const mark = constant !== null && sameType(wanted.type, type) && memberMarker(type, [constant]);
  if (!mark) return undefined;
  return ([lists], allocator) => {
    const places = placesOfMarked(lists as ListVector, mark, allocator);
    kernel.markSomewhere(outputAddress(places), places.length);
    return new Int32Vector(BOOLEAN, places);
  };
}

function bindSize(site: CallSite): ScalarBinding {
  site.arity(1);
  return {
    parameters: [site.expect(0, ({ kind }) => kind === 'array' || kind === 'map', 'an array or a map')],
    result: INT,
    acceptsNulls: true,
    call: sizeOf,
    vectorized: ([column], allocator) => new Int32Vector(INT, sizesOf(column as SpanVector, allocator)),
  };
}

function bindContains(site: CallSite): ScalarBinding {
  site.arity(2);
  const { element } = arrayArgument(site);
  const type = unionType(element, site.types[1]) ?? site.refuseArgument(1, typeName(element));
  const compare = comparatorFor(type);
  return {
    parameters: [arrayOf(type), type],
    result: BOOLEAN,
    acceptsNulls: true,
    call: (elements: Value[] | null, wanted: Value): boolean =>
      elements !== null && wanted !== null && elements.some((candidate) => compare(candidate, wanted) === 0),
    vectorized: containsKernel(type, site.args[1]),
  };
}

function bindMapPart(site: CallSite, part: 'key' | 'value'): ScalarBinding {
  site.arity(1);
  const [type] = site.types;
  if (type.kind !== 'map') return site.refuseArgument(0, 'a map');
  return {
    parameters: [type],
    result: arrayOf(type[part]),
    acceptsNulls: true,
    call: (map: Map<Value, Value> | null): Value => [...((part === 'key' ? map?.keys() : map?.values()) ?? [])],
    vectorized([maps]) {
      const { encodedChildren, starts, ends } = maps as SpanVector;
      return new ListVector(arrayOf(type[part]), encodedChildren[part === 'key' ? 0 : 1], starts, ends);
    },
  };
}

function bindSort(site: CallSite): ScalarBinding {
  site.arity(1);
  const type = arrayArgument(site);
  const compare = comparatorFor(type.element);
  return { parameters: [type], result: type, call: (elements: Value[]): Value => elements.toSorted(compare) };
}

function bindSortBy(site: CallSite): ScalarBinding {
  site.arity(2, Infinity);
  const type = arrayArgument(site);
  if (type.element.kind !== 'struct') site.refuseArgument(0, 'an array of structs');
  const words = site.types.slice(1).map((_, index) => {
    site.expect(index + 1, isText, 'the name of a field');
    return String(site.constant(index + 1)).trim();
  });
  const order = words.length > 1 && /^(asc|desc)$/i.test(words[words.length - 1]) ? words.pop() : undefined;
  const direction = order?.toLowerCase() === 'desc' ? -1 : 1;
  const keys = words
    .map((name) => fieldOf(type.element, name))
    .map((field) => ({ index: field.index, compare: comparatorFor(field.type) }));
  const compareStructs = (a: Value[] | null, b: Value[] | null): number => {
    for (const { index, compare } of keys) {
      const difference = compare(a?.[index] ?? null, b?.[index] ?? null);
      if (difference !== 0) return direction * difference;
    }
    return 0;
  };
  return {
    parameters: site.types,
    result: type,
    call: (structs: (Value[] | null)[]): Value => structs.toSorted(compareStructs),
  };
}

export const collectionOperations = [
  scalar('size', {
    usage: 'size(collection)',
    doc: 'The number of elements in an array or of entries in a map. That of NULL is -1.',
    examples: [['size(array(5, 6))', '2']],
    bind: bindSize,
  }),
  scalar('array_contains', {
    usage: 'array_contains(array, x)',
    doc: 'Whether x is an element of the array. It is false if either is NULL.',
    examples: [['array_contains(array(5, 6), 6)', 'true']],
    bind: bindContains,
  }),
  scalar('map_keys', {
    usage: 'map_keys(map)',
    doc: 'The keys of a map, as an array.',
    examples: [["map_keys(map('a', 1, 'b', 2))", '["a","b"]']],
    bind: (site) => bindMapPart(site, 'key'),
  }),
  scalar('map_values', {
    usage: 'map_values(map)',
    doc: 'The values of a map, as an array.',
    examples: [["map_values(map('a', 1, 'b', 2))", '[1,2]']],
    bind: (site) => bindMapPart(site, 'value'),
  }),
  scalar('sort_array', {
    usage: 'sort_array(array)',
    doc: 'The array in ascending order, with NULLs first.',
    examples: [['sort_array(array(3, null, 1))', '[null,1,3]']],
    bind: bindSort,
  }),
  scalar('sort_array_by', {
    usage: "sort_array_by(array, field, ... [, 'ASC' | 'DESC'])",
    doc: 'An array of structs, sorted by the named fields.',
    examples: [["sort_array_by(array(named_struct('n', 1), named_struct('n', 2)), 'n', 'DESC')", '[{"n":2},{"n":1}]']],
    bind: bindSortBy,
  }),
];
