// MD5, SHA-1 and SHA-256 of four values at once, one in each lane of a vector. The steps of a digest depend on each other,
// so one value alone would leave most of the processor idle.
import { intAt, setLong } from '../arrays';

// The algorithms, numbered as in `../../functions/binary/digest-kernels.ts`.
const MD5 = 0;
const SHA1 = 1;

const LANES = 4;
const BLOCK_BYTES = 64;

// The parts of the scratch memory: the state, each lane's block, and the blocks' words with room to extend them to 80.
const BLOCKS: usize = 8 * 16;
const WORDS: usize = BLOCKS + LANES * BLOCK_BYTES;

function vectorAt(vectors: usize, index: i32): v128 {
  return v128.load(vectors + (index << 4));
}

function setVector(vectors: usize, index: i32, value: v128): void {
  v128.store(vectors + (index << 4), value);
}

function add(a: v128, b: v128): v128 {
  return i32x4.add(a, b);
}

function rotateLeft(words: v128, bits: i32): v128 {
  return v128.or(i32x4.shl(words, bits), i32x4.shr_u(words, 32 - bits));
}

function parity(a: v128, b: v128, c: v128): v128 {
  return v128.xor(a, v128.xor(b, c));
}

function majority(a: v128, b: v128, c: v128): v128 {
  return v128.bitselect(c, b, v128.xor(a, b));
}

function swapBytes(words: v128): v128 {
  return i8x16.shuffle(words, words, 3, 2, 1, 0, 7, 6, 5, 4, 11, 10, 9, 8, 15, 14, 13, 12);
}

/** A lane whose value has run out of blocks is not `active`, and keeps its state. */
function addToState(state: usize, index: i32, words: v128, active: v128): void {
  setVector(state, index, add(vectorAt(state, index), v128.and(words, active)));
}

function md5Step(
  round: i32,
  step: i32,
  bits: i32,
  a: v128,
  b: v128,
  c: v128,
  d: v128,
  words: usize,
  table: usize,
): v128 {
  const word = round === 0 ? step : round === 1 ? 5 * step + 1 : round === 2 ? 3 * step + 5 : 7 * step;
  const input = add(a, add(vectorAt(words, word & 15), v128.load32_splat(table + (step << 2))));
  let mixed = v128.bitselect(c, d, b);
  if (round === 1) mixed = v128.bitselect(b, c, d);
  else if (round === 2) mixed = v128.xor(b, v128.xor(c, d));
  else if (round === 3) mixed = v128.xor(c, v128.or(b, v128.not(d)));
  return add(b, inline.always(rotateLeft(add(input, mixed), bits)));
}

/** Sixteen steps on four vectors in memory. `bits` has the four rotations, one in each byte. */
function md5Round(round: i32, bits: i32, vectors: usize, words: usize, table: usize): void {
  let a = vectorAt(vectors, 0);
  let b = vectorAt(vectors, 1);
  let c = vectorAt(vectors, 2);
  let d = vectorAt(vectors, 3);
  for (let step = 16 * round; step < 16 * round + 16; step += 4) {
    a = inline.always(md5Step(round, step, bits >> 24, a, b, c, d, words, table));
    d = inline.always(md5Step(round, step + 1, (bits >> 16) & 31, d, a, b, c, words, table));
    c = inline.always(md5Step(round, step + 2, (bits >> 8) & 31, c, d, a, b, words, table));
    b = inline.always(md5Step(round, step + 3, bits & 31, b, c, d, a, words, table));
  }
  setVector(vectors, 0, a);
  setVector(vectors, 1, b);
  setVector(vectors, 2, c);
  setVector(vectors, 3, d);
}

function md5Block(state: usize, words: usize, table: usize, active: v128): void {
  const working = state + 4 * 16;
  for (let index = 0; index < 4; index++) setVector(working, index, vectorAt(state, index));
  inline.always(md5Round(0, 0x070c1116, working, words, table));
  inline.always(md5Round(1, 0x05090e14, working, words, table));
  inline.always(md5Round(2, 0x040b1017, working, words, table));
  inline.always(md5Round(3, 0x060a0f15, working, words, table));
  for (let index = 0; index < 4; index++) addToState(state, index, vectorAt(working, index), active);
}

function sha1Block(state: usize, words: usize, table: usize, active: v128): void {
  for (let step = 16; step < 80; step++) {
    const earlier = parity(vectorAt(words, step - 8), vectorAt(words, step - 14), vectorAt(words, step - 16));
    setVector(words, step, inline.always(rotateLeft(v128.xor(vectorAt(words, step - 3), earlier), 1)));
  }
  let a = vectorAt(state, 0);
  let b = vectorAt(state, 1);
  let c = vectorAt(state, 2);
  let d = vectorAt(state, 3);
  let e = vectorAt(state, 4);
  for (let step = 0; step < 80; step++) {
    const mixed = step < 20 ? v128.bitselect(c, d, b) : step >= 40 && step < 60 ? majority(b, c, d) : parity(b, c, d);
    const input = add(e, add(vectorAt(words, step), v128.load32_splat(table + (step << 2))));
    e = d;
    d = c;
    c = inline.always(rotateLeft(b, 30));
    b = a;
    a = add(inline.always(rotateLeft(a, 5)), add(input, mixed));
  }
  addToState(state, 0, a, active);
  addToState(state, 1, b, active);
  addToState(state, 2, c, active);
  addToState(state, 3, d, active);
  addToState(state, 4, e, active);
}

/** The standard's four sigma functions: two rotations to the right, and a third that may be a plain shift. */
function sigma(x: v128, first: i32, second: i32, third: i32, isShift: bool): v128 {
  const last = isShift ? i32x4.shr_u(x, third) : inline.always(rotateLeft(x, 32 - third));
  return parity(inline.always(rotateLeft(x, 32 - first)), inline.always(rotateLeft(x, 32 - second)), last);
}

function sha256Block(state: usize, words: usize, table: usize, active: v128): void {
  for (let step = 16; step < 64; step++) {
    const older = add(vectorAt(words, step - 16), inline.always(sigma(vectorAt(words, step - 15), 7, 18, 3, true)));
    const newer = add(vectorAt(words, step - 7), inline.always(sigma(vectorAt(words, step - 2), 17, 19, 10, true)));
    setVector(words, step, add(older, newer));
  }
  let a = vectorAt(state, 0);
  let b = vectorAt(state, 1);
  let c = vectorAt(state, 2);
  let d = vectorAt(state, 3);
  let e = vectorAt(state, 4);
  let f = vectorAt(state, 5);
  let g = vectorAt(state, 6);
  let h = vectorAt(state, 7);
  for (let step = 0; step < 64; step++) {
    const input = add(h, add(vectorAt(words, step), v128.load32_splat(table + (step << 2))));
    const first = add(input, add(inline.always(sigma(e, 6, 11, 25, false)), v128.bitselect(f, g, e)));
    const second = add(inline.always(sigma(a, 2, 13, 22, false)), majority(a, b, c));
    h = g;
    g = f;
    f = e;
    e = add(d, first);
    d = c;
    c = b;
    b = a;
    a = add(first, second);
  }
  addToState(state, 0, a, active);
  addToState(state, 1, b, active);
  addToState(state, 2, c, active);
  addToState(state, 3, d, active);
  addToState(state, 4, e, active);
  addToState(state, 5, f, active);
  addToState(state, 6, g, active);
  addToState(state, 7, h, active);
}

/** Copies the block at an offset of a padded value: its bytes, a single bit, zeros, and its length in bits. */
function copyBlock(block: usize, value: usize, length: i32, offset: i32, isBigEndian: bool): void {
  const places = i8x16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
  for (let at = 0; at < BLOCK_BYTES; at += 16) {
    const left = i8x16.splat(i8(max(-1, min(length - offset - at, 16))));
    const bytes = v128.and(v128.load(value + min(offset + at, length)), i8x16.lt_s(places, left));
    const padded = v128.or(bytes, v128.and(i8x16.eq(places, left), i8x16.splat(-128)));
    v128.store(block + at, isBigEndian ? swapBytes(padded) : padded);
  }
  const bits = u64(length) << 3;
  if (offset + BLOCK_BYTES > length + 8) setLong(block, 7, isBigEndian ? rotl<u64>(bits, 32) : bits);
}

/** Turns the rows of a square of four by four words into its columns. The strides are between rows. */
function transpose(from: usize, fromStride: usize, to: usize, toStride: usize): void {
  const firstLow = v128.shuffle<i32>(v128.load(from), v128.load(from + fromStride), 0, 4, 1, 5);
  const firstHigh = v128.shuffle<i32>(v128.load(from), v128.load(from + fromStride), 2, 6, 3, 7);
  const lastLow = v128.shuffle<i32>(v128.load(from + 2 * fromStride), v128.load(from + 3 * fromStride), 0, 4, 1, 5);
  const lastHigh = v128.shuffle<i32>(v128.load(from + 2 * fromStride), v128.load(from + 3 * fromStride), 2, 6, 3, 7);
  v128.store(to, v128.shuffle<i64>(firstLow, lastLow, 0, 2));
  v128.store(to + toStride, v128.shuffle<i64>(firstLow, lastLow, 1, 3));
  v128.store(to + 2 * toStride, v128.shuffle<i64>(firstHigh, lastHigh, 0, 2));
  v128.store(to + 3 * toStride, v128.shuffle<i64>(firstHigh, lastHigh, 1, 3));
}

function writeHex(to: usize, bytes: v128): void {
  const digits = i8x16(48, 49, 50, 51, 52, 53, 54, 55, 56, 57, 97, 98, 99, 100, 101, 102);
  const high = i8x16.swizzle(digits, i8x16.shr_u(bytes, 4));
  const low = i8x16.swizzle(digits, v128.and(bytes, i8x16.splat(15)));
  v128.store(to, i8x16.shuffle(high, low, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23));
  v128.store(to, i8x16.shuffle(high, low, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31), 16);
}

/**
 * Writes each value's whole state in hexadecimal, in `room` bytes: 32 or 64. There must be room for three rows more.
 * The constants are eight words of initial state, and then one for each step.
 */
export function digestTexts(
  algorithm: i32,
  text: usize,
  starts: usize,
  ends: usize,
  count: i32,
  constants: usize,
  scratch: usize,
  room: i32,
  out: usize,
): void {
  const blocks = scratch + BLOCKS;
  const words = scratch + WORDS;
  for (let first = 0; first < count; first += LANES) {
    for (let index = 0; index < 8; index++) setVector(scratch, index, v128.load32_splat(constants + (index << 2)));
    const isRow = i32x4.lt_s(i32x4(0, 1, 2, 3), i32x4.splat(count - first));
    const lengths = v128.and(i32x4.sub(v128.load(ends + (first << 2)), v128.load(starts + (first << 2))), isRow);
    for (let offset = 0; ; offset += BLOCK_BYTES) {
      const active = i32x4.ge_s(lengths, i32x4.splat(offset - 8));
      if (!v128.any_true(active)) break;
      for (let row = first; row < min(count, first + LANES); row++) {
        const start = intAt(starts, row);
        copyBlock(
          blocks + (row - first) * BLOCK_BYTES,
          text + start,
          intAt(ends, row) - start,
          offset,
          algorithm !== MD5,
        );
      }
      for (let at = 0; at < BLOCK_BYTES; at += 16) transpose(blocks + at, BLOCK_BYTES, words + LANES * at, 16);
      if (algorithm === MD5) md5Block(scratch, words, constants + 32, active);
      else if (algorithm === SHA1) sha1Block(scratch, words, constants + 32, active);
      else sha256Block(scratch, words, constants + 32, active);
    }
    for (let at = 0; at < room; at += 32) {
      transpose(scratch + 2 * at, 16, blocks, 16);
      for (let lane = 0; lane < LANES; lane++) {
        const state = vectorAt(blocks, lane);
        writeHex(out + (first + lane) * room + at, algorithm === MD5 ? state : swapBytes(state));
      }
    }
  }
}
