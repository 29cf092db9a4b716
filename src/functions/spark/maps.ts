import { displayFormatter } from '../../casts/text-forms';
import { arrayOf, BOOLEAN, type DataType, isComplex, mapOf, structOf } from '../../types';
import type { Value } from '../../types/values';
import type { ScalarBinding, ScalarFunction } from '../definition';
import { type CallSite, scalar } from '../signature';
import { arrayAt, fail, identityFor, mapAt, widest } from './arguments';

type Entries = Iterable<readonly Value[]>;

/** Unlike Hive's `map`, Spark's functions refuse a key that is NULL or that comes twice. */
function mapMaker(site: CallSite, keyType: DataType): (entries: Entries) => Value {
  if (isComplex(keyType)) site.refuse('needs keys of a primitive type');
  const [identityOf, show] = [identityFor(keyType), displayFormatter(keyType)];
  return (entries) => {
    const [map, seen] = [new Map<Value, Value>(), new Set<Value>()];
    for (const [key, value] of entries) {
      if (key === null) fail(`${site.name} cannot make a NULL key`);
      if (seen.has(identityOf(key))) fail(`${site.name} was given the key ${show(key)} twice`);
      seen.add(identityOf(key));
      map.set(key, value);
    }
    return map;
  };
}

function bindEntries(site: CallSite): ScalarBinding {
  site.arity(1);
  const { key, value } = mapAt(site, 0);
  const entry = structOf([
    { name: 'key', type: key },
    { name: 'value', type: value },
  ]);
  return { parameters: site.types, result: arrayOf(entry), call: (map: Map<Value, Value>): Value => [...map] };
}

function bindFromArrays(site: CallSite): ScalarBinding {
  site.arity(2);
  const lists = [arrayAt(site, 0), arrayAt(site, 1)];
  const make = mapMaker(site, lists[0].element);
  const call = (keys: Value[], values: Value[]): Value =>
    keys.length === values.length
      ? make(keys.map((key, index) => [key, values[index]]))
      : fail(`map_from_arrays needs arrays of one length, not of ${keys.length} and ${values.length}`);
  return { parameters: lists, result: mapOf(lists[0].element, lists[1].element), call };
}

function bindFromEntries(site: CallSite): ScalarBinding {
  site.arity(1);
  const { element } = arrayAt(site, 0);
  if (element.kind !== 'struct' || element.fields.length !== 2)
    return site.refuseArgument(0, 'an array of structs of two fields');
  const [key, value] = element.fields.map(({ type }) => type);
  const make = mapMaker(site, key);
  const call = (entries: Value[]): Value => (entries.includes(null) ? null : make(entries as Value[][]));
  return { parameters: site.types, result: mapOf(key, value), call };
}

function bindConcat(site: CallSite): ScalarBinding {
  site.arity(1, Infinity);
  const types = site.types.map((_, index) => mapAt(site, index));
  const result = mapOf(
    widest(
      site,
      types.map(({ key }) => key),
    ),
    widest(
      site,
      types.map(({ value }) => value),
    ),
  );
  const make = mapMaker(site, result.key);
  return {
    parameters: types.map(() => result),
    result,
    call: (...maps: Map<Value, Value>[]) => make(maps.flatMap((map) => [...map])),
  };
}

function bindContainsKey(site: CallSite): ScalarBinding {
  site.arity(2);
  const { key: own, value } = mapAt(site, 0);
  const key = widest(site, [own, site.types[1]]);
  const identityOf = identityFor(key);
  const call = (map: Map<Value, Value>, wanted: Value): Value =>
    Array.from(map.keys(), identityOf).includes(identityOf(wanted));
  return { parameters: [mapOf(key, value), key], result: BOOLEAN, call };
}

export const mapFunctions: readonly ScalarFunction[] = [
  scalar('map_entries', {
    usage: 'map_entries(map)',
    doc: 'The entries of a map, as structs of key and value.',
    examples: [["map_entries(map('a', 1))", '[{"key":"a","value":1}]']],
    bind: bindEntries,
  }),
  scalar('map_from_arrays', {
    usage: 'map_from_arrays(keys, values)',
    doc: 'The map that pairs two arrays of one length. A NULL or repeated key is an error.',
    examples: [["map_from_arrays(array('a'), array(1))", '{"a":1}']],
    bind: bindFromArrays,
  }),
  scalar('map_from_entries', {
    usage: 'map_from_entries(entries)',
    doc: 'The map of an array of structs of two fields. A NULL or repeated key is an error.',
    examples: [["map_from_entries(array(struct('a', 1)))", '{"a":1}']],
    bind: bindFromEntries,
  }),
  scalar('map_concat', {
    usage: 'map_concat(map, ...)',
    doc: 'The entries of all the maps. A repeated key is an error.',
    examples: [["map_concat(map('a', 1), map('b', 2))", '{"a":1,"b":2}']],
    bind: bindConcat,
  }),
  scalar('map_contains_key', {
    usage: 'map_contains_key(map, key)',
    doc: 'Whether the map has the key.',
    examples: [["map_contains_key(map('a', 1), 'a')", 'true']],
    bind: bindContainsKey,
  }),
];
