import type { Exact } from '../../types/values';

const HALF = 2 ** 24;
const MULTIPLIER = 0x5_deec_e66d;
const MULTIPLIER_HIGH = Math.floor(MULTIPLIER / HALF);
const MULTIPLIER_LOW = MULTIPLIER % HALF;
const INCREMENT = 11;

/** The doubles of `java.util.Random`. Its 48 bits of state are multiplied in halves, to stay exact. */
export class JavaRandom {
  constructor(public state: number) {}

  static seeded(seed: Exact): JavaRandom {
    return new JavaRandom(Number(BigInt.asUintN(48, BigInt(seed) ^ BigInt(MULTIPLIER))));
  }

  nextDouble(): number {
    return (this.nextBits(26) * 2 ** 27 + this.nextBits(27)) / 2 ** 53;
  }

  private nextBits(count: number): number {
    const low = this.state % HALF;
    const high = (this.state - low) / HALF;
    const carried = (high * MULTIPLIER_LOW + low * MULTIPLIER_HIGH) % HALF;
    this.state = (carried * HALF + low * MULTIPLIER_LOW + INCREMENT) % 2 ** 48;
    return Math.floor(this.state / 2 ** (48 - count));
  }
}
