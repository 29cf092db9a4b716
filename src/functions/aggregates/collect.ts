import { displayFormatter } from '../../casts/text-forms';
import { arrayOf, type DataType, isComplex } from '../../types';
import type { Value } from '../../types/values';
import { hashOrder } from '../collections/hash-order';
import type { AggregateBinding, Fold } from '../definition';
import { aggregate, type CallSite } from '../signature';

const listFold: Fold<Value[]> = {
  start: () => [],
  add(list, [value]) {
    if (value !== null) list.push(value);
    return list;
  },
  merge(list, later) {
    for (const value of later) list.push(value);
    return list;
  },
  finish: (list) => [...list],
};

/** What a Map can tell equal values by. It would tell arrays and bytes apart by identity. */
function keyFunction(type: DataType): (value: Value) => Value {
  if (type.kind === 'binary') return (bytes) => Buffer.from(bytes as Uint8Array).toString('latin1');
  return isComplex(type) ? displayFormatter(type) : (value) => value;
}

function setFold(type: DataType): Fold<Map<Value, Value>> {
  const keyOf = keyFunction(type);
  return {
    start: () => new Map(),
    add: (set, [value]) => (value === null ? set : set.set(keyOf(value), value)),
    merge(set, later) {
      for (const [key, value] of later) set.set(key, value);
      return set;
    },
    finish: (set) => [...set.values()],
  };
}

function bindCollect(site: CallSite, kind: 'list' | 'set'): AggregateBinding {
  site.arity(1);
  const [type] = site.types;
  const [plain, reorder] = [(kind === 'list' ? listFold : setFold(type)) as Fold, hashOrder(type)];
  const fold: Fold = reorder ? { ...plain, add: (state, [value]) => plain.add(state, [reorder(value)]) } : plain;
  return {
    parameters: [type],
    result: arrayOf(type),
    fold,
    ...(reorder ? { ordered: true } : { collects: kind }),
  };
}

export const collectingAggregates = [
  aggregate('collect_list', {
    usage: 'collect_list(x)',
    doc: 'An array of the values that are not NULL, in the order of their rows.',
    examples: [['select collect_list(x) from (select explode(array(2, null, 1, 2)) as x) t', '[2,1,2]']],
    bind: (site) => bindCollect(site, 'list'),
  }),
  aggregate('collect_set', {
    usage: 'collect_set(x)',
    doc: 'An array of the different values that are not NULL, in the order in which they first come.',
    examples: [['select collect_set(x) from (select explode(array(2, null, 1, 2)) as x) t', '[2,1]']],
    bind: (site) => bindCollect(site, 'set'),
  }),
];
