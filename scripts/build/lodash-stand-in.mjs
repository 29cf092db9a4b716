// The bundle gives Chevrotain these in place of lodash-es, whose loading and generality double the parser's start-up.
// Each does only what Chevrotain's parser asks of it. tests/parser/grammar.test.ts holds the two to the same trees.

export const { assign, keys } = Object;
export const { isArray } = Array;
export const values = (collection) => (isArray(collection) ? collection : Object.values(collection ?? {}));

export const isFunction = (value) => typeof value === 'function';
export const isObject = (value) => typeof value === 'object' && value !== null;
export const isRegExp = (value) => value instanceof RegExp;
export const isString = (value) => typeof value === 'string';
export const isUndefined = (value) => value === undefined;
export const isEmpty = (collection) => values(collection).length === 0;

export const identity = (value) => value;
export const noop = () => {};
export const upperFirst = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export const clone = (value) => (isArray(value) ? value.slice() : { ...value });
export const has = (object, key) => object !== undefined && Object.hasOwn(object, key);
export const defaults = (object, fallback) => ({ ...fallback, ...pickBy(object, (value) => value !== undefined) });

export function pickBy(object, keep) {
  const kept = {};
  for (const key in object) if (keep(object[key])) kept[key] = object[key];
  return kept;
}

export function forEach(collection, visit) {
  if (isArray(collection)) collection.forEach(visit);
  else for (const key in collection) visit(collection[key], key);
}

export function groupBy(list, keyOf) {
  const groups = {};
  for (const item of list) groups[keyOf(item)] = [...(groups[keyOf(item)] ?? []), item];
  return groups;
}

export const every = (list, test) => values(list).every(test);
export const some = (list, test) => values(list).some(test);
export const find = (list, test) => values(list).find(test);
export const filter = (list, test) => values(list).filter(test);
export const reject = (list, test) => values(list).filter((item) => !test(item));
export const map = (list, transform) => values(list).map(transform);
export const flatMap = (list, transform) => values(list).flatMap(transform);
export const reduce = (list, step, initial) => values(list).reduce(step, initial);
export const includes = (list, item) => values(list).includes(item);
export const indexOf = (list, item) => list.indexOf(item);
export const first = (list) => list[0];
export const last = (list) => list.at(-1);
export const drop = (list, count = 1) => list.slice(count);
export const dropRight = (list) => list.slice(0, -1);
export const compact = (list) => list.filter(Boolean);
export const flatten = (list) => list.flat();
export const uniq = (list) => [...new Set(list)];
export const difference = (list, others) => list.filter((item) => !others.includes(item));
