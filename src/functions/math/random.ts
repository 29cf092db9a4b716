import { BIGINT, DOUBLE } from '../../types';
import type { Exact } from '../../types/values';
import type { ScalarFunction } from '../definition';
import { scalar, sig, sigWith } from '../signature';
import { JavaRandom } from './java-random';

export const rand: ScalarFunction = scalar('rand', {
  usage: 'rand([seed])',
  doc: "A random number from 0 up to 1, new for each row. A seed gives Hive's sequence, which starts again in each thread as it does in each of Hive's tasks.",
  examples: [['rand(1)', '0.7308781907032909']],
  volatile: true,
  signatures: [
    sig([], DOUBLE, Math.random),
    sigWith([BIGINT], () => {
      let random: JavaRandom | undefined;
      const call = (seed: Exact | null): number => {
        random ??= JavaRandom.seeded(seed ?? 0);
        return random.nextDouble();
      };
      return { result: DOUBLE, acceptsNulls: true, isSequence: true, call };
    }),
  ],
});
