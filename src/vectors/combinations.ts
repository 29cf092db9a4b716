// Where some columns are all dictionaries or constants, their codes tell rows apart, with no look at the values. Whatever
// depends on those columns alone is then worked out once for each combination of entries that occurs.
import type { Allocator, Arena } from '../memory';
import { inputAddress, outputAddress, zeroed } from '../memory/addresses';
import { kernel } from '../memory/kernel';
import type { Vector } from '.';
import { ConstantVector, DictionaryVector } from './encoded';
import { gatherInt32s } from './gather';
import { setFlags } from './kernels';

type CodedVector = ConstantVector | DictionaryVector;

const isCoded = (column: unknown): column is CodedVector =>
  column instanceof DictionaryVector || column instanceof ConstantVector;

/** A table of all the possible combinations pays only if each could occur this often. */
const MIN_REPEATS = 2;
/** A larger table would be as slow to reach as a hash table. */
const MAX_COMBINATIONS = 2 ** 20;

const countCombinations = (columns: readonly CodedVector[]): number =>
  columns.reduce((product, column) => product * (column instanceof DictionaryVector ? column.entries.length : 1), 1);

function combinationsOf(columns: readonly CodedVector[], length: number, allocator: Allocator): Int32Array {
  const [first, ...others] = columns.filter((column) => column instanceof DictionaryVector);
  if (!first) return zeroed(allocator.int32s(length));
  return others.reduce((before, { codes, entries }) => {
    const combined = allocator.int32s(length);
    kernel.combineCodes(inputAddress(before), inputAddress(codes), entries.length, length, outputAddress(combined));
    return combined;
  }, first.codes);
}

function allUnknown(count: number, allocator: Allocator): Int32Array {
  const known = allocator.int32s(count);
  kernel.fillMemory(outputAddress(known), 0xff, known.byteLength);
  return known;
}

/** Which rows of some columns are alike. */
export interface DistinctRows {
  /** The first row of each kind, in order. */
  readonly firstRows: Int32Array;
  /** For each row, the place of its kind in `firstRows`. */
  readonly codes: Int32Array;
}

function recall(combinations: Int32Array, known: Int32Array, allocator: Allocator): DistinctRows {
  const { length } = combinations;
  const [firstRows, codes] = [allocator.int32s(Math.min(length, known.length)), allocator.int32s(length)];
  const outputs = [outputAddress(known), outputAddress(firstRows), outputAddress(codes)] as const;
  const count = kernel.recallCombinations(inputAddress(combinations), length, ...outputs);
  return { firstRows: firstRows.subarray(0, count), codes };
}

/** Tells the rows of one batch apart, if the columns are coded and so few entries must repeat often. */
export function distinctRows(
  columns: readonly unknown[],
  length: number,
  allocator: Allocator,
): DistinctRows | undefined {
  if (!columns.every(isCoded)) return undefined;
  const count = countCombinations(columns);
  if (MIN_REPEATS * count > length) return undefined;
  return recall(combinationsOf(columns, length, allocator), allUnknown(count, allocator), allocator);
}

/** Follows a stream of batches, which often share their dictionaries: a row group's, or a join's table. */
class DictionaryWatch {
  private sources: readonly unknown[] = [];
  private rows = 0;

  /** Gives how many rows have had these dictionaries and constants, this batch's included. */
  rowsWith(columns: readonly CodedVector[], length: number): number {
    const sources = columns.map((column) => (column instanceof DictionaryVector ? column.entries : column.value));
    const areSame = sources.every((source, index) => Object.is(source, this.sources[index]));
    this.sources = sources;
    this.rows = areSame ? this.rows + length : length;
    return this.rows;
  }
}

/** Remembers a number, which is not negative, for each combination, for as long as the dictionaries stay the same. */
export class CombinationMemo {
  private readonly watch = new DictionaryWatch();
  private known: Int32Array | undefined = undefined;

  constructor(private readonly arena: Arena) {}

  /** Gives each row's number, unless the columns do not suit. `compute` gets the first row of each new combination. */
  numbersOf(
    columns: readonly unknown[],
    length: number,
    scratch: Allocator,
    compute: (rows: Int32Array) => Int32Array,
  ): Int32Array | undefined {
    if (!columns.every(isCoded)) return undefined;
    const [count, rows] = [countCombinations(columns), this.watch.rowsWith(columns, length)];
    if (rows === length) this.known = undefined;
    if (MIN_REPEATS * count > rows || count > MAX_COMBINATIONS) return undefined;
    this.known ??= allUnknown(count, this.arena.reset());
    const combinations = combinationsOf(columns, length, scratch);
    const { firstRows, codes } = recall(combinations, this.known, scratch);
    if (firstRows.length === 0) return codes;
    const numbers = compute(firstRows);
    const learnt = [inputAddress(firstRows), inputAddress(numbers), numbers.length] as const;
    kernel.learnCombinations(inputAddress(combinations), ...learnt, outputAddress(this.known));
    return gatherInt32s(this.known, combinations, scratch);
  }
}

/** Selects the rows of a dictionary column by a test of its entries, which is made once for as long as they stay the same. */
export class EntryFilter {
  private readonly watch = new DictionaryWatch();
  private passing: { readonly flags: Uint8Array; readonly count: number } | undefined = undefined;

  constructor(
    private readonly arena: Arena,
    /** Gives the entries that pass. It sees those that no row uses too, so it must not be able to fail. */
    private readonly test: (entries: Vector, allocator: Allocator) => Int32Array,
  ) {}

  /** Gives nothing for a column that is better tested row by row. */
  select(column: unknown, scratch: Allocator): Int32Array | undefined {
    if (!(column instanceof DictionaryVector)) return undefined;
    const { entries, codes, length } = column;
    const rows = this.watch.rowsWith([column], length);
    if (rows === length) this.passing = undefined;
    if (entries.length > Math.min(rows, MAX_COMBINATIONS)) return undefined;
    this.passing ??= this.passingOf(entries, scratch);
    if (this.passing.count === 0) return scratch.int32s(0);
    const kept = scratch.int32s(length);
    const flags = inputAddress(this.passing.flags);
    return kept.subarray(0, kernel.selectByCodes(inputAddress(codes), length, flags, outputAddress(kept)));
  }

  private passingOf(entries: Vector, scratch: Allocator): { flags: Uint8Array; count: number } {
    const passed = this.test(entries, scratch);
    const flags = zeroed(this.arena.reset().bytes(entries.length));
    setFlags(flags, passed);
    return { flags, count: passed.length };
  }
}
