import type { Allocator } from '../../core/memory';
import { Float64Vector, Int32Vector, ObjectVector, type TextVector, type Vector } from '../../core/vector';
import { flatten } from '../../spill/sort-key';

const GOLDEN = 0x9e3779b1 | 0;
const NULL_SALT = 0x5bd1e995;

const float = new Float64Array(1);
const floatWords = new Int32Array(float.buffer);

/** A bijection of `word` for any one `hash`, so different 32-bit keys never collide. All its bits are usable. */
function mix(hash: number, word: number): number {
  const product = Math.imul(hash ^ word, GOLDEN);
  const mixed = Math.imul(product ^ (product >>> 15), 0x85ebca6b | 0);
  return mixed ^ (mixed >>> 13);
}

/** One hash for each row of the key columns. */
export function hashRows(keys: readonly Vector[], rows: number, allocator: Allocator): Int32Array {
  const hashes = allocator.int32s(rows).fill(0);
  for (const key of keys) {
    if (key instanceof Int32Vector) mixInt32s(key.values, hashes);
    else if (key instanceof Float64Vector) mixFloat64s(key, hashes);
    else mixText(key instanceof ObjectVector ? flatten(key, allocator) : key, hashes);
    if (key.nulls) mixNulls(key.nulls, hashes);
  }
  return hashes;
}

function mixInt32s(values: Int32Array, hashes: Int32Array): void {
  for (let row = 0; row < hashes.length; row++) hashes[row] = mix(hashes[row], values[row]);
}

function mixFloat64s({ values, wide }: Float64Vector, hashes: Int32Array): void {
  for (let row = 0; row < hashes.length; row++) {
    const value = values[row];
    let word = value | 0;
    if (Number.isNaN(value)) {
      const big = wide?.[row] ?? 0n;
      word = Number(BigInt.asIntN(32, big ^ (big >> 32n) ^ (big >> 64n)));
    } else if (word !== value) {
      float[0] = value;
      word = mix(floatWords[0], 0) ^ floatWords[1];
    }
    hashes[row] = mix(hashes[row], word);
  }
}

function mixText({ view, starts, ends }: TextVector, hashes: Int32Array): void {
  for (let row = 0; row < hashes.length; row++) {
    const end = ends[row];
    let at = starts[row];
    let hash = hashes[row];
    for (; at + 4 <= end; at += 4) {
      hash = Math.imul(hash ^ view.getInt32(at, true), GOLDEN);
      hash ^= hash >>> 15;
    }
    // The bit above the last bytes stands for their count.
    const top = 1 << ((end - at) << 3);
    hashes[row] = mix(hash, (view.getInt32(at, true) & (top - 1)) | top);
  }
}

function mixNulls(nulls: Uint8Array, hashes: Int32Array): void {
  for (let row = 0; row < hashes.length; row++) hashes[row] ^= -nulls[row] & NULL_SALT;
}
