import { functionsOf } from '../../src/functions/registry';
import { threadMemory } from '../../src/memory/addresses';

const context = { now: 0, database: 'default', user: 'test', settings: new Map(), plugins: [] };

export const bind = (name, args) => functionsOf(context).find(name).bind(args, context);

export const valuesOf = (vector) => Array.from({ length: vector.length }, (_, row) => vector.get(row));

/** Like recycled pages, it is full of what came before. */
export const dirtyMemory = {
  bytes: (length) => threadMemory.bytes(length).fill(0xab),
  int32s: (length) => threadMemory.int32s(length).fill(-77),
  int64s: (length) => threadMemory.int64s(length).fill(-77n),
  float64s: (length) => threadMemory.float64s(length).fill(7.5),
  free: () => undefined,
  charge: () => undefined,
};
