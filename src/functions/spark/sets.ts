// The functions that compare the elements of arrays. Where they treat an array as a set, NULL is an element like any other.
import { arrayOf, BIGINT, BOOLEAN, type DataType } from '../../types';
import type { Value } from '../../types/values';
import type { ScalarBinding, ScalarFunction } from '../definition';
import { type CallSite, scalar } from '../signature';
import { arrayAt, identityFor, widest } from './arguments';

class Sets {
  readonly identityOf: (value: Value) => Value;

  constructor(element: DataType) {
    this.identityOf = identityFor(element);
  }

  distinct(elements: Value[]): Value[] {
    return [...new Map(elements.map((element) => [this.identityOf(element), element])).values()];
  }

  /** The elements of `a` that are in `b`, or that are not. */
  select(a: Value[], b: Value[], inBoth: boolean): Value[] {
    const members = new Set(b.map(this.identityOf));
    return a.filter((element) => members.has(this.identityOf(element)) === inBoth);
  }
}

type Operation = (sets: Sets, ...arrays: Value[][]) => Value;

function bindArrays(site: CallSite, count: number, operate: Operation, result?: DataType): ScalarBinding {
  site.arity(count);
  const element = widest(
    site,
    site.types.map((_, index) => arrayAt(site, index).element),
  );
  const [sets, list] = [new Sets(element), arrayOf(element)];
  return {
    parameters: site.types.map(() => list),
    result: result ?? list,
    call: (...arrays: Value[][]) => operate(sets, ...arrays),
  };
}

/** For a function of an array and one value, which `operate` is given as an array of one. */
function bindSearch(site: CallSite, operate: Operation, result?: DataType): ScalarBinding {
  site.arity(2);
  const element = widest(site, [arrayAt(site, 0).element, site.types[1]]);
  const [sets, list] = [new Sets(element), arrayOf(element)];
  return {
    parameters: [list, element],
    result: result ?? list,
    call: (elements: Value[], value: Value) => operate(sets, elements, [value]),
  };
}

const overlap: Operation = (sets, a, b) => {
  if (sets.select(a, b, true).some((element) => element !== null)) return true;
  return a.length > 0 && b.length > 0 && (a.includes(null) || b.includes(null)) ? null : false;
};

const position: Operation = ({ identityOf }, elements, [value]) =>
  elements.map(identityOf).indexOf(identityOf(value)) + 1;

export const setFunctions: readonly ScalarFunction[] = [
  scalar('array_distinct', {
    usage: 'array_distinct(array)',
    doc: 'The array without repeats, in the order in which its elements first come.',
    examples: [['array_distinct(array(2, 1, 2))', '[2,1]']],
    bind: (site) => bindArrays(site, 1, (sets, a) => sets.distinct(a)),
  }),
  scalar('array_union', {
    usage: 'array_union(a, b)',
    doc: 'The elements of either array, without repeats.',
    examples: [['array_union(array(1, 2), array(2, 3))', '[1,2,3]']],
    bind: (site) => bindArrays(site, 2, (sets, a, b) => sets.distinct([...a, ...b])),
  }),
  scalar('array_intersect', {
    usage: 'array_intersect(a, b)',
    doc: 'The elements of both arrays, without repeats.',
    examples: [['array_intersect(array(1, 2), array(2, 3))', '[2]']],
    bind: (site) => bindArrays(site, 2, (sets, a, b) => sets.distinct(sets.select(a, b, true))),
  }),
  scalar('array_except', {
    usage: 'array_except(a, b)',
    doc: 'The elements of a that are not in b, without repeats.',
    examples: [['array_except(array(1, 2), array(2, 3))', '[1]']],
    bind: (site) => bindArrays(site, 2, (sets, a, b) => sets.distinct(sets.select(a, b, false))),
  }),
  scalar('arrays_overlap', {
    usage: 'arrays_overlap(a, b)',
    doc: 'Whether the arrays share an element. It is NULL if only a NULL element could make them.',
    examples: [['arrays_overlap(array(1, 2), array(2, 3))', 'true']],
    bind: (site) => bindArrays(site, 2, overlap, BOOLEAN),
  }),
  scalar('array_position', {
    usage: 'array_position(array, x)',
    doc: 'Where x first is in the array, counting from 1, or 0 if it is not there.',
    examples: [['array_position(array(5, 6), 6)', '2']],
    bind: (site) => bindSearch(site, position, BIGINT),
  }),
  scalar('array_remove', {
    usage: 'array_remove(array, x)',
    doc: 'The elements that do not equal x.',
    examples: [['array_remove(array(1, 2, 1), 1)', '[2]']],
    bind: (site) => bindSearch(site, (sets, a, b) => sets.select(a, b, false)),
  }),
];
