import { functionsOf } from '../../functions/registry';
import type { CheckRule } from '../rule';

export const foreignFunction: CheckRule = {
  name: 'foreign-function',
  group: 'refused',
  dialects: ['hive2', 'hive3'],
  reason:
    'hivelet has functions from later Hive and from Spark, which the cluster lacks unless a script declares them.',
  examples: {
    wrong: ['select sinh(total) from orders'],
    right: ['create temporary macro sinh(x double) (exp(x) - exp(-x)) / 2; select sinh(total) from orders'],
  },
  *check({ nodes, session, dialect, cluster, textOf }) {
    const { state, catalog, host } = session;
    for (const { name } of nodes('call')) {
      const word = name.name.text.toLowerCase();
      const origin = functionsOf(host).find(word)?.dialect;
      if (!origin || origin === dialect || name.database || textOf(name.span).toLowerCase() !== word) continue;
      if (state.macros.has(word) || state.functionClasses.has(word) || catalog.functionClass(state.database, word))
        continue;
      yield { span: name.span, message: `${cluster} has no function named ${word}` };
    }
  },
};
