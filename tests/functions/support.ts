import fc from 'fast-check';
import { expect } from 'vitest';
import { functionsOf } from '../../src/functions/registry';
import { threadMemory } from '../../src/memory/addresses';
import { vectorOf } from '../../src/vectors/builder';
import { flatten } from '../../src/vectors/encoded';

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

/** Holds the kernel of a binding to its plain definition, on rows that it must not decline as a whole. */
export function expectKernelAgrees({ call, vectorized, acceptsNulls }, types, rows) {
  const column = (index) => rows.map((values) => values[index]);
  const vectors = types.map((type, index) => vectorOf(type, column(index), dirtyMemory));
  const results = valuesOf(flatten(vectorized(vectors, dirtyMemory)));
  const expected = rows.map((values) => (!acceptsNulls && values.includes(null) ? null : call(...values)));
  const wrong = rows.findIndex((_, row) => !Object.is(results[row], expected[row]));
  expect([rows[wrong], results[wrong]]).toEqual([rows[wrong], expected[wrong]]);
  expect(results.length).toBe(rows.length);
}

/** The same for a function, each of whose arguments is a type and either a constant or an arbitrary. */
export function expectFunctionAgrees(name, args, numRuns = 1000) {
  const isConstant = (values) => !(values instanceof fc.Arbitrary);
  const binding = bind(
    name,
    args.map(([type, values]) => (isConstant(values) ? { type, constant: values } : { type })),
  );
  const row = fc.tuple(
    ...args.map(([, values]) => (isConstant(values) ? fc.constant(values) : fc.option(values, { freq: 20 }))),
  );
  expectKernelAgrees(binding, binding.parameters, fc.sample(row, { seed: 1, numRuns }));
}
