// The digests that the kernel computes, with the constants that their standards derive from sines and roots.
import { inputAddress, outputAddress } from '../../memory/addresses';
import { SLACK } from '../../memory/bytes';
import { kernel } from '../../memory/kernel';
import type { TextVector } from '../../vectors';
import { allocateSlices, sliceAddresses, textWithNulls } from '../../vectors/text-results';
import type { ScalarBinding } from '../definition';

interface Algorithm {
  /** As `kernel/functions/digests.ts` numbers them. */
  readonly number: number;
  readonly hexDigits: number;
  /** Eight words of initial state, and then one for each step. */
  constants(): number[];
}

const SCRATCH_BYTES = 2048;
const LANES = 4;
/** MD5 starts from the first four of these, and SHA-1 from five. */
const COUNTING_STATE = [0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476, 0xc3d2e1f0, 0, 0, 0];

const firstFractionBits = (value: number): number => (value % 1) * 2 ** 32;
const steps = (count: number, constantOf: (step: number) => number): number[] =>
  Array.from({ length: count }, (_, step) => constantOf(step));

function firstPrimes(count: number): number[] {
  const primes: number[] = [];
  for (let next = 2; primes.length < count; next++) if (primes.every((prime) => next % prime !== 0)) primes.push(next);
  return primes;
}

const ALGORITHMS: Partial<Record<string, Algorithm>> = {
  md5: {
    number: 0,
    hexDigits: 32,
    constants: () => [...COUNTING_STATE, ...steps(64, (step) => firstFractionBits(Math.abs(Math.sin(step + 1))))],
  },
  sha1: {
    number: 1,
    hexDigits: 40,
    constants: () => [
      ...COUNTING_STATE,
      ...steps(80, (step) => 2 ** 30 * Math.sqrt([2, 3, 5, 10][Math.floor(step / 20)])),
    ],
  },
  sha256: {
    number: 2,
    hexDigits: 64,
    constants: () => [...firstPrimes(8).map(Math.sqrt), ...firstPrimes(64).map(Math.cbrt)].map(firstFractionBits),
  },
};

/** The kernel for an algorithm, by Node's name for it, if there is one. */
export function digestKernel(name: string): ScalarBinding['vectorized'] {
  const algorithm = ALGORITHMS[name];
  if (!algorithm) return undefined;
  const { number, hexDigits } = algorithm;
  const room = hexDigits > 32 ? 64 : 32;
  let constants: Int32Array | undefined;
  return ([argument], allocator) => {
    const data = argument as TextVector;
    const { length } = data;
    constants ??= Int32Array.from(algorithm.constants());
    const digests = allocateSlices(allocator.bytes((length + LANES) * room + SLACK), length, allocator);
    const [scratch, output] = [allocator.bytes(SCRATCH_BYTES), digests.bytes].map(outputAddress);
    kernel.digestTexts(number, ...data.addresses(), length, inputAddress(constants), scratch, room, output);
    kernel.spaceSlices(room, hexDigits, length, ...sliceAddresses(digests));
    return textWithNulls(digests, data.nulls);
  };
}
