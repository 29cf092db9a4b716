// Window functions on many whole partitions at once. Most only choose a row for each row, whose value is then gathered.
import type { Allocator } from '../../memory';
import { inputAddress, outputAddress } from '../../memory/addresses';
import { kernel } from '../../memory/kernel';
import { INT } from '../../types';
import { Int32Vector } from '../../vectors';
import { builderOf } from '../../vectors/builder';
import { valuesAt } from '../../vectors/places';
import type { WindowBinding, WindowRows } from '../definition';

type WindowKernel = NonNullable<WindowBinding['vectorized']>;

function numbered(
  number: typeof kernel.numberRows,
  runStarts: Int32Array | null,
  { partitions, length }: WindowRows,
  allocator: Allocator,
): Int32Vector {
  const numbers = allocator.int32s(length);
  number(inputAddress(runStarts), inputAddress(partitions.starts), length, outputAddress(numbers));
  return new Int32Vector(INT, numbers);
}

export const rowNumberKernel: WindowKernel = (rows, allocator) => numbered(kernel.numberRows, null, rows, allocator);

export const rankKernel: WindowKernel = (rows, allocator) =>
  numbered(kernel.numberRows, rows.peers().starts, rows, allocator);

export const denseRankKernel: WindowKernel = (rows, allocator) =>
  numbered(kernel.numberRuns, rows.peers().starts, rows, allocator);

/** `lag` or `lead`. */
export const shiftKernel =
  (offset: number, hasDefault: boolean): WindowKernel =>
  ({ args, partitions: { starts, ends }, length }, allocator) => {
    const places = allocator.int32s(length);
    const bounded = Math.max(-length, Math.min(length, offset));
    kernel.rowsAtOffset(bounded, hasDefault, inputAddress(starts), inputAddress(ends), length, outputAddress(places));
    if (!hasDefault) return valuesAt(args.encoded(0), places, allocator);
    const valuesThenDefaults = builderOf(args.encoded(0).type, allocator);
    valuesThenDefaults.append(args.vector(0));
    valuesThenDefaults.append(args.vector(2));
    return valuesAt(valuesThenDefaults.vector(), places, allocator);
  };

/** `first_value` or `last_value`. */
export const frameEdgeKernel =
  (edge: 'first' | 'last', skipsNulls: boolean): WindowKernel =>
  (rows, allocator) => {
    const frames = rows.frames();
    if (!frames) return undefined;
    const [values, places] = [rows.args.vector(0), allocator.int32s(rows.length)];
    const findRows = edge === 'first' ? kernel.firstRowsOfSpans : kernel.lastRowsOfSpans;
    const skipped = inputAddress(skipsNulls ? values.nulls : null);
    findRows(inputAddress(frames.starts), inputAddress(frames.ends), skipped, rows.length, outputAddress(places));
    return valuesAt(values, places, allocator);
  };
