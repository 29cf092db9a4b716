// Chooses the Huffman code that spells symbols with given counts in the fewest bits.
import { intAt, setInt } from '../../arrays';
import { nextReversedCode } from './alphabets';

const MAX_SYMBOLS: usize = 288;
const SYMBOL_BITS = 9;

// The scratch space holds the symbols in use, each below its count, and then the tree's nodes, leaves first.
const WEIGHTS: usize = 4 * MAX_SYMBOLS;
const PARENTS: usize = WEIGHTS + 8 * MAX_SYMBOLS;
export const HUFFMAN_SCRATCH_BYTES: usize = PARENTS + 8 * MAX_SYMBOLS;

function shellSort(keys: usize, count: i32): void {
  for (let gap = 40; gap > 0; gap /= 3) {
    for (let i = gap; i < count; i++) {
      const key = intAt(keys, i);
      let place = i;
      for (; place >= gap && intAt(keys, place - gap) > key; place -= gap)
        setInt(keys, place, intAt(keys, place - gap));
      setInt(keys, place, key);
    }
  }
}

/**
 * Joins the two lightest nodes until one is left, and then replaces each node's parent by its depth. The leaves are sorted
 * and the joined nodes come out sorted, so the lightest is always at the head of one of those two lists.
 */
function findDepths(weights: usize, leaves: i32, parents: usize): void {
  const root = 2 * leaves - 2;
  for (let node = leaves, leaf = 0, joined = leaves; node <= root; node++) {
    let weight = 0;
    for (let side = 0; side < 2; side++) {
      const takesLeaf = leaf < leaves && (joined === node || intAt(weights, leaf) <= intAt(weights, joined));
      const child = takesLeaf ? leaf++ : joined++;
      weight += intAt(weights, child);
      setInt(parents, child, node);
    }
    setInt(weights, node, weight);
  }
  setInt(parents, root, 0);
  for (let node = root - 1; node >= 0; node--) setInt(parents, node, intAt(parents, intAt(parents, node)) + 1);
}

/** Writes each symbol's code, with its length above the low 16 bits, or 0 for a symbol that has none. */
export function chooseCodes(counts: usize, symbols: i32, maxBits: i32, codes: usize, scratch: usize): void {
  let leaves = 0;
  for (let symbol = 0; symbol < symbols; symbol++) {
    setInt(codes, symbol, 0);
    // A tree needs two leaves, so the last symbols are given codes if too few are in use.
    const count = intAt(counts, symbol);
    if (count > 0 || leaves + symbols - symbol <= 2) setInt(scratch, leaves++, (count << SYMBOL_BITS) | symbol);
  }
  shellSort(scratch, leaves);
  // The lightest leaf is the deepest. While it is too deep, the counts are halved, which evens them out.
  let shift = SYMBOL_BITS;
  do {
    for (let leaf = 0; leaf < leaves; leaf++) setInt(scratch + WEIGHTS, leaf, max(1, intAt(scratch, leaf) >> shift));
    findDepths(scratch + WEIGHTS, leaves, scratch + PARENTS);
    shift++;
  } while (intAt(scratch + PARENTS, 0) > maxBits);
  for (let leaf = 0; leaf < leaves; leaf++) {
    setInt(codes, intAt(scratch, leaf) & ((1 << SYMBOL_BITS) - 1), intAt(scratch + PARENTS, leaf) << 16);
  }
  numberCodes(codes, symbols, intAt(scratch + PARENTS, 0));
}

/** Shorter codes come first, and codes of one length are in the order of their symbols. */
function numberCodes(codes: usize, symbols: i32, longest: i32): void {
  let code: u32 = 0;
  for (let bits = 1; bits <= longest; bits++) {
    for (let symbol = 0; symbol < symbols; symbol++) {
      if (intAt(codes, symbol) !== bits << 16) continue;
      setInt(codes, symbol, (bits << 16) | code);
      code = nextReversedCode(code, bits);
    }
  }
}
