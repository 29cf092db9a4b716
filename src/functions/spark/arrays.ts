import { arrayOf, type DataType, INT, isComplex, STRING, structOf } from '../../types';
import { comparatorFor } from '../../types/compare';
import type { Exact, Value } from '../../types/values';
import { accessors } from '../collections/access';
import type { ScalarBinding, ScalarFunction } from '../definition';
import { accepting, type CallSite, matchParameters, optional, scalar } from '../signature';
import { checkResultSize } from '../text/characters';
import { arrayAt, checkLength, fail, integerAt, widest } from './arguments';

/** Where a position that counts from 1, or back from -1, is among `length` elements. It may be outside them. */
function indexOf(name: string, position: Exact, length: number): number {
  if (position === 0) fail(`${name} counts from 1, or back from -1, so there is no position 0`);
  return position > 0 ? Number(position) - 1 : length + Number(position);
}

function bindElementAt(site: CallSite): ScalarBinding {
  site.arity(2);
  const [subscript] = accessors;
  if (site.types[0].kind === 'map') return subscript.bind(site.args, site.context);
  const list = arrayAt(site, 0);
  const call = (elements: Value[], position: Exact): Value =>
    elements[indexOf(site.name, position, elements.length)] ?? null;
  return { parameters: [list, integerAt(site, 1)], result: list.element, call };
}

function bindSlice(site: CallSite): ScalarBinding {
  site.arity(3);
  const list = arrayAt(site, 0);
  const call = (elements: Value[], position: Exact, length: Exact): Value => {
    const start = indexOf(site.name, position, elements.length);
    if (length < 0) fail(`slice takes a length of 0 or more, not ${length}`);
    return start < 0 ? [] : elements.slice(start, start + Number(length));
  };
  return { parameters: [list, integerAt(site, 1), integerAt(site, 2)], result: list, call };
}

/** For a function of one array. */
function bindWhole(
  site: CallSite,
  call: (elements: Value[]) => Value,
  result: DataType = arrayAt(site, 0),
): ScalarBinding {
  return { parameters: [arrayAt(site, 0)], result, call };
}

function elementOfOnly(site: CallSite): DataType {
  site.arity(1);
  return arrayAt(site, 0).element;
}

const present = (elements: Value[]): Value[] => elements.filter((element) => element !== null);

function bindExtreme(site: CallSite, direction: 1 | -1): ScalarBinding {
  const element = elementOfOnly(site);
  const compare = comparatorFor(element);
  const better = (best: Value, next: Value): Value =>
    best === null || direction * compare(next, best) > 0 ? next : best;
  return bindWhole(site, (elements) => present(elements).reduce(better, null), element);
}

function bindSort(site: CallSite): ScalarBinding {
  const compare = comparatorFor(elementOfOnly(site));
  return bindWhole(site, (elements) => [
    ...present(elements).sort(compare),
    ...elements.filter((element) => element === null),
  ]);
}

function bindFlatten(site: CallSite): ScalarBinding {
  const inner = elementOfOnly(site);
  if (inner.kind !== 'array') site.refuseArgument(0, 'an array of arrays');
  return bindWhole(site, (arrays) => (arrays.includes(null) ? null : (arrays as Value[][]).flat()), inner);
}

function bindJoin(site: CallSite): ScalarBinding {
  // Hive's cast would spell booleans in capitals, so they are left for `join` to print.
  const [list] = site.types;
  const wanted = list?.kind === 'array' && list.element.kind === 'boolean' ? list : arrayOf(STRING);
  const texts = accepting((type) => type.kind === 'array' && !isComplex(type.element), wanted);
  const call = (elements: Value[], separator: string, forNull?: string): Value => {
    const parts = present(elements.map((element) => element ?? forNull ?? null));
    checkResultSize(site.name, parts.length * separator.length);
    return parts.join(separator);
  };
  return { parameters: matchParameters(site, [texts, STRING, optional(STRING)]), result: STRING, call };
}

function bindRepeat(site: CallSite): ScalarBinding {
  site.arity(2);
  const call = (value: Value, count: Exact | null): Value =>
    count === null ? null : Array(checkLength(site.name, Math.max(0, Number(count)))).fill(value);
  return { parameters: [site.types[0], integerAt(site, 1)], result: arrayOf(site.types[0]), acceptsNulls: true, call };
}

/** The last argument is the new element, which may be NULL. Without a `fixed` position, the second argument gives it. */
function bindInsert(site: CallSite, fixed?: number): ScalarBinding {
  site.arity(fixed ? 2 : 3);
  const element = widest(site, [arrayAt(site, 0).element, site.types[site.types.length - 1]]);
  const insert = (elements: Value[] | null, position: Exact | null, value: Value): Value => {
    if (elements === null || position === null) return null;
    const index = indexOf(site.name, position, elements.length + 1);
    const gap = Array(checkLength(site.name, Math.max(0, -index, index - elements.length))).fill(null);
    return index < 0 ? [value, ...gap, ...elements] : elements.concat(gap).toSpliced(index, 0, value);
  };
  return {
    parameters: [arrayOf(element), ...(fixed ? [] : [integerAt(site, 1)]), element],
    result: arrayOf(element),
    acceptsNulls: true,
    call: fixed ? (elements: Value[] | null, value: Value): Value => insert(elements, fixed, value) : insert,
  };
}

function bindZip(site: CallSite): ScalarBinding {
  site.arity(1, Infinity);
  const lists = site.types.map((_, index) => arrayAt(site, index));
  const call = (...arrays: Value[][]): Value =>
    Array.from({ length: Math.max(...arrays.map(({ length }) => length)) }, (_, index) =>
      arrays.map((array) => array[index] ?? null),
    );
  return {
    parameters: lists,
    result: arrayOf(structOf(lists.map(({ element }, index) => ({ name: `${index}`, type: element })))),
    call,
  };
}

function bindOnly(site: CallSite, call: (elements: Value[]) => Value, result?: DataType): ScalarBinding {
  site.arity(1);
  return bindWhole(site, call, result);
}

export const arrayFunctions: readonly ScalarFunction[] = [
  scalar('element_at', {
    usage: 'element_at(array, n) or element_at(map, key)',
    doc: "The nth element, counting from 1, or from the end if n is negative; or a map's value for a key. It is NULL if there is none.",
    examples: [["element_at(array('a', 'b'), -1)", 'b']],
    bind: bindElementAt,
  }),
  scalar('slice', {
    usage: 'slice(array, start, length)',
    doc: 'That many elements from a position that counts from 1, or from the end if it is negative.',
    examples: [['slice(array(1, 2, 3), 2, 5)', '[2,3]']],
    bind: bindSlice,
  }),
  scalar('array_size', {
    usage: 'array_size(array)',
    doc: 'The number of elements. Unlike `size`, it is NULL for NULL.',
    examples: [['array_size(array(5, 6))', '2']],
    bind: (site) => bindOnly(site, ({ length }) => length, INT),
  }),
  scalar('array_compact', {
    usage: 'array_compact(array)',
    doc: 'The elements that are not NULL.',
    examples: [['array_compact(array(1, null))', '[1]']],
    bind: (site) => bindOnly(site, present),
  }),
  scalar('array_max', {
    usage: 'array_max(array)',
    doc: 'The greatest element that is not NULL.',
    examples: [['array_max(array(1, null, 3))', '3']],
    bind: (site) => bindExtreme(site, 1),
  }),
  scalar('array_min', {
    usage: 'array_min(array)',
    doc: 'The least element that is not NULL.',
    examples: [['array_min(array(1, null, 3))', '1']],
    bind: (site) => bindExtreme(site, -1),
  }),
  scalar('array_sort', {
    usage: 'array_sort(array)',
    doc: 'The array in ascending order, with NULLs last.',
    examples: [['array_sort(array(3, null, 1))', '[1,3,null]']],
    bind: bindSort,
  }),
  scalar('flatten', {
    usage: 'flatten(arrays)',
    doc: 'The elements of an array of arrays, in one array. It is NULL if any of them is.',
    examples: [['flatten(array(array(1), array(2, 3)))', '[1,2,3]']],
    bind: bindFlatten,
  }),
  scalar('array_join', {
    usage: 'array_join(array, separator [, for_null])',
    doc: 'The elements as one string. NULLs are left out, unless there is text for them.',
    examples: [["array_join(array('a', null, 'b'), '-')", 'a-b']],
    bind: bindJoin,
  }),
  scalar('array_repeat', {
    usage: 'array_repeat(x, n)',
    doc: 'An array of n copies of x, which may be NULL.',
    examples: [['array_repeat(7, 2)', '[7,7]']],
    bind: bindRepeat,
  }),
  scalar('array_append', {
    usage: 'array_append(array, x)',
    doc: 'The array with x, which may be NULL, at its end.',
    examples: [['array_append(array(1), 2)', '[1,2]']],
    bind: (site) => bindInsert(site, -1),
  }),
  scalar('array_prepend', {
    usage: 'array_prepend(array, x)',
    doc: 'The array with x, which may be NULL, at its start.',
    examples: [['array_prepend(array(1), 2)', '[2,1]']],
    bind: (site) => bindInsert(site, 1),
  }),
  scalar('array_insert', {
    usage: 'array_insert(array, n, x)',
    doc: 'The array with x as its nth element, counting from 1, or from the end if n is negative. NULLs fill any gap.',
    examples: [['array_insert(array(1), 3, 9)', '[1,null,9]']],
    bind: (site) => bindInsert(site),
  }),
  scalar('arrays_zip', {
    usage: 'arrays_zip(array, ...)',
    doc: "A struct for each position, of the arrays' elements there. Its fields are named 0, 1 and so on.",
    examples: [["arrays_zip(array(1, 2), array('a'))", '[{"0":1,"1":"a"},{"0":2,"1":null}]']],
    bind: bindZip,
  }),
];
