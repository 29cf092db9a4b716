// The decoding tables of Zstandard's two entropy codes, in the forms that `kernel/codecs/zstd.ts` reads.
import { damaged } from '../../columnar/errors';

export const corrupt = (what: string): Error => damaged(`a block has ${what}`);

const highestBit = (value: number): number => 31 - Math.clz32(value);

/** Up to 24 bits from a place that is counted in bits, lowest first. Outside the bytes there are zeros. */
function bitsAt(bytes: Uint8Array, position: number, count: number): number {
  const at = position >> 3;
  const word = bytes[at] | (bytes[at + 1] << 8) | (bytes[at + 2] << 16) | (bytes[at + 3] << 24);
  return (word >>> (position & 7)) & ((1 << count) - 1);
}

/** How many of the `2 ** log` states each symbol has. -1 stands for one state of a symbol that is rarer still. */
export interface Distribution {
  readonly log: number;
  readonly counts: readonly number[];
}

/** Gives the distribution, and how many bytes it took. */
export function readDistribution(bytes: Uint8Array, maxLog: number, symbolCount: number): [Distribution, number] {
  const log = bitsAt(bytes, 0, 4) + 5;
  if (log > maxLog) throw corrupt('too large a table');
  const counts: number[] = [];
  let position = 4;
  for (let remaining = 1 << log; remaining > 0 && counts.length <= symbolCount; ) {
    // Not every number of this width can occur, and so the smallest ones are written with a bit less.
    const width = highestBit(remaining + 1) + 1;
    const shortValues = (1 << width) - 2 - remaining;
    let value = bitsAt(bytes, position, width - 1);
    if (value < shortValues) position += width - 1;
    else {
      if (bitsAt(bytes, position + width - 1, 1)) value += (1 << (width - 1)) - shortValues;
      position += width;
    }
    counts.push(value - 1);
    remaining -= Math.abs(value - 1);
    for (let zeros = value === 1 ? 3 : 0; zeros === 3 && counts.length <= symbolCount; position += 2) {
      zeros = bitsAt(bytes, position, 2);
      counts.push(...Array(zeros).fill(0));
    }
  }
  if (counts.length > symbolCount || position > 8 * bytes.length) throw corrupt('a broken table');
  return [{ log, counts }, Math.ceil(position / 8)];
}

/** Finite State Entropy. From its lowest byte, a state has its symbol, a count of bits to read, and what to add to those to get the next state. */
export function fseStates({ log, counts }: Distribution): Int32Array {
  const size = 1 << log;
  const states = new Int32Array(size);
  let last = size - 1;
  for (const [symbol, count] of counts.entries()) if (count < 0) states[last--] = symbol;
  let place = 0;
  for (const [symbol, count] of counts.entries()) {
    for (let placed = 0; placed < count; placed++) {
      states[place] = symbol;
      do place = (place + (size >> 1) + (size >> 3) + 3) & (size - 1);
      while (place > last);
    }
  }
  const nextRanks = counts.map(Math.abs);
  return states.map((symbol) => {
    const rank = nextRanks[symbol]++;
    const bits = log - highestBit(rank);
    return symbol | (bits << 8) | (((rank << bits) - size) << 16);
  });
}

export const MAX_HUFFMAN_BITS = 11;

/** Fills a table that gives, for the next `MAX_HUFFMAN_BITS` bits, a literal and above it its length. Gives the bytes read. */
export function readHuffmanTable(bytes: Uint8Array, table: Int32Array): number {
  const isDirect = bytes[0] >= 128;
  const length = 1 + (isDirect ? (bytes[0] - 126) >> 1 : bytes[0]);
  if (!(length <= bytes.length)) throw corrupt('a broken table');
  const weights = isDirect
    ? Array.from({ length: bytes[0] - 127 }, (_, i) => (bytes[1 + (i >> 1)] >> (i & 1 ? 0 : 4)) & 15)
    : readPackedWeights(bytes.subarray(1, length));
  // The last literal's weight is left out. It is whatever brings the total to a power of two.
  const total = weights.reduce((sum, weight) => sum + ((1 << weight) >> 1), 0);
  const longest = highestBit(total) + 1;
  const rest = (1 << longest) - total;
  if (total === 0 || longest > MAX_HUFFMAN_BITS || rest & (rest - 1)) throw corrupt('a broken table');
  weights.push(highestBit(rest) + 1);
  for (let weight = 1, place = 0; weight <= longest; weight++) {
    const bits = longest + 1 - weight;
    for (let literal = weights.indexOf(weight); literal >= 0; literal = weights.indexOf(weight, literal + 1)) {
      const end = place + (1 << (MAX_HUFFMAN_BITS - bits));
      while (place < end) table[place++] = literal | (bits << 8);
    }
  }
  return length;
}

/** Two states take turns on one stream, which is read backwards until it runs out. */
function readPackedWeights(bytes: Uint8Array): number[] {
  const [distribution, used] = readDistribution(bytes, 6, MAX_HUFFMAN_BITS + 1);
  const states = fseStates(distribution);
  const stream = bytes.subarray(used);
  let position = 8 * (stream.length - 1) + highestBit(stream.at(-1) ?? 0);
  const read = (count: number): number => {
    position -= count;
    return bitsAt(stream, position, count);
  };
  let [current, other] = [states[read(distribution.log)], states[read(distribution.log)]];
  const weights: number[] = [];
  while (position >= 0 && weights.length < 254) {
    weights.push(current & 0xff);
    [current, other] = [other, states[(current >>> 16) + read((current >>> 8) & 0xff)]];
  }
  if (position >= 0 || weights.length === 0) throw corrupt('a broken table');
  return [...weights, current & 0xff];
}
