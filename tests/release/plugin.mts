import type { Hook, PluginAggregate, PluginFunctions, PluginScalar, PluginTable } from 'hivelet';

const twice: PluginScalar = { parameters: ['bigint'], returns: 'bigint', call: (n: bigint) => 2n * n };

const longest: PluginAggregate<number> = {
  parameters: ['string'],
  returns: 'int',
  start: () => 0,
  add: (state, text: string) => Math.max(state, text.length),
  merge: (state, later) => Math.max(state, later),
  finish: (state) => state,
};

const letters: PluginTable = {
  parameters: ['string'],
  columns: { letter: 'string' },
  rows: (text: string) => [...text].map((letter) => [letter]),
};

export const functions: PluginFunctions = { twice, longest, letters };
export const hooks: Hook[] = [];
