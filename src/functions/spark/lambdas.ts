// The manual's entries for the functions that take lambdas. The planner binds a call that has one, and
// `expr/evaluate/lambdas.ts` runs it, so only a call without one comes here.
import type { ScalarFunction } from '../definition';
import { type CallSite, scalar } from '../signature';

const needsLambda = (site: CallSite): never => site.refuse('takes a lambda');

export const lambdaFunctions: readonly ScalarFunction[] = [
  scalar('transform', {
    usage: 'transform(array, x -> result)',
    doc: "The result for each element. With `(x, i) ->`, i is its index from 0. Any lambda may also read the row's columns.",
    examples: [['transform(array(1, 2), x -> x * 10)', '[10,20]']],
    bind: needsLambda,
  }),
  scalar('filter', {
    usage: 'filter(array, x -> condition)',
    doc: 'The elements for which the condition is TRUE. With `(x, i) ->`, i is the index from 0.',
    examples: [['filter(array(1, 2, 3), x -> x > 1)', '[2,3]']],
    bind: needsLambda,
  }),
  scalar('exists', {
    usage: 'exists(array, x -> condition)',
    doc: 'The OR of the condition over the elements.',
    examples: [['exists(array(1, 2), x -> x > 1)', 'true']],
    bind: needsLambda,
  }),
  scalar('forall', {
    usage: 'forall(array, x -> condition)',
    doc: 'The AND of the condition over the elements.',
    examples: [['forall(array(1, 2), x -> x > 1)', 'false']],
    bind: needsLambda,
  }),
  scalar('aggregate', {
    aliases: ['reduce'],
    usage: 'aggregate(array, start, (state, x) -> state [, state -> result])',
    doc: "Folds the elements into a state, from the first to the last. The state's type widens to hold what the lambda gives.",
    examples: [['aggregate(array(1, 2, 3), 0, (total, x) -> total + x)', '6']],
    bind: needsLambda,
  }),
  scalar('map_filter', {
    usage: 'map_filter(map, (key, value) -> condition)',
    doc: 'The entries for which the condition is TRUE.',
    examples: [["map_filter(map('a', 1, 'b', 2), (k, v) -> v > 1)", '{"b":2}']],
    bind: needsLambda,
  }),
  scalar('transform_keys', {
    usage: 'transform_keys(map, (key, value) -> key)',
    doc: 'The map with new keys. A NULL or repeated key is an error.',
    examples: [["transform_keys(map('a', 1), (k, v) -> upper(k))", '{"A":1}']],
    bind: needsLambda,
  }),
  scalar('transform_values', {
    usage: 'transform_values(map, (key, value) -> value)',
    doc: 'The map with new values.',
    examples: [["transform_values(map('a', 1), (k, v) -> v + 1)", '{"a":2}']],
    bind: needsLambda,
  }),
];
