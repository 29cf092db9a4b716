import { BIGINT, DOUBLE } from '../../core/types';
import type { Exact } from '../../core/values';
import type { ScalarFunction } from '../definition';
import { scalar, sig, sigWith } from '../signature';

const HALF = 2 ** 24;
const MULTIPLIER = 0x5_deec_e66d;
const MULTIPLIER_HIGH = Math.floor(MULTIPLIER / HALF);
const MULTIPLIER_LOW = MULTIPLIER % HALF;
const INCREMENT = 11;

/** The doubles of `java.util.Random`. Its 48 bits of state are multiplied in halves, to stay exact. */
function javaRandom(seed: Exact): () => number {
  let state = Number(BigInt.asUintN(48, BigInt(seed) ^ BigInt(MULTIPLIER)));
  const nextBits = (count: number): number => {
    const low = state % HALF;
    const high = (state - low) / HALF;
    const carried = (high * MULTIPLIER_LOW + low * MULTIPLIER_HIGH) % HALF;
    state = (carried * HALF + low * MULTIPLIER_LOW + INCREMENT) % 2 ** 48;
    return Math.floor(state / 2 ** (48 - count));
  };
  return () => (nextBits(26) * 2 ** 27 + nextBits(27)) / 2 ** 53;
}

export const rand: ScalarFunction = scalar('rand', {
  usage: 'rand([seed])',
  doc: "A random number from 0 up to 1, new for each row. A seed gives Hive's sequence, which starts again in each thread as it does in each of Hive's tasks.",
  examples: [['rand(1)', '0.7308781907032909']],
  volatile: true,
  signatures: [
    sig([], DOUBLE, Math.random),
    sigWith([BIGINT], () => {
      let next: (() => number) | undefined;
      const call = (seed: Exact | null): number => {
        next ??= javaRandom(seed ?? 0);
        return next();
      };
      return { result: DOUBLE, acceptsNulls: true, call };
    }),
  ],
});
