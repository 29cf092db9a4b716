// The commonest frames are aggregated by GROUP BY's own accumulators, with a group for each frame. Rows are added in the
// same order as `./framed-aggregate` adds them, so that a sum of doubles is the same to its last digit.
import type { Accumulator, RowSpans, VectorizedAggregate, WindowBinding, WindowRows } from '../../functions/definition';
import type { Allocator, Reservation } from '../../memory';
import { inputAddress, outputAddress } from '../../memory/addresses';
import { kernel } from '../../memory/kernel';
import type { Frame } from '../../planner/plan';
import { DictionaryVector, type EncodedVector } from '../../vectors';
import { rowRange } from '../../vectors/batch';
import { itemsOfSpans } from '../../vectors/nested';
import { NARROW_FRAME } from './framed-aggregate';

type Strategy = (accumulator: Accumulator, rows: WindowRows, allocator: Allocator) => EncodedVector | undefined;

/** The accumulator takes its memory from the reservation, which may be released once the result has been made. */
export function aggregateKernel(
  aggregate: VectorizedAggregate,
  frame: Frame,
  memory: Reservation,
): WindowBinding['vectorized'] {
  const strategy = strategyFor(frame);
  return strategy && ((rows, allocator) => strategy(aggregate.create(memory), rows, allocator));
}

function strategyFor({ unit, start, end }: Frame): Strategy | undefined {
  if (start === Number.NEGATIVE_INFINITY) {
    if (end === Number.POSITIVE_INFINITY) return overPartitions;
    return end === 0 || (unit === 'rows' && end > 0) ? overPrefixes : undefined;
  }
  return unit === 'rows' && start <= end && end - start < NARROW_FRAME ? overNarrowFrames : undefined;
}

const overPartitions: Strategy = (accumulator, { args, partitions, length }, allocator) => {
  const groups = allocator.int32s(length);
  const count = kernel.numberPartitions(inputAddress(partitions.starts), length, outputAddress(groups));
  accumulator.grow(count);
  accumulator.update(groups, args.vectors(), 0);
  return new DictionaryVector(accumulator.result(rowRange(0, count, allocator), allocator), groups, allocator);
};

/** Each frame starts with its partition and is not empty, so its result is the running total at its last row. */
const overPrefixes: Strategy = (accumulator, rows, allocator) => {
  const frames = rows.frames();
  if (!accumulator.cumulate || !frames) return undefined;
  const { args, length } = rows;
  const { starts, ends } = frames;
  const [groups, lastRows] = [rowRange(0, length, allocator), allocator.int32s(length)];
  accumulator.grow(length);
  accumulator.update(groups, args.vectors(), 0);
  accumulator.cumulate(starts);
  kernel.lastRowsOfSpans(inputAddress(starts), inputAddress(ends), 0, length, outputAddress(lastRows));
  return accumulator.result(lastRows, allocator);
};

/** Each row is added to each of the few frames that it is in. */
const overNarrowFrames: Strategy = (accumulator, rows, allocator) => {
  // Only an accumulator with a small state of one size is cheap enough to have a group for each row.
  if (!accumulator.cumulate) return undefined;
  const { starts, ends } = rows.frames() as RowSpans;
  const members = itemsOfSpans(starts, ends, allocator);
  accumulator.grow(rows.length);
  accumulator.update(members.rows, rows.args.take(members.places, allocator).vectors(), 0);
  return accumulator.result(rowRange(0, rows.length, allocator), allocator);
};
